package apiserver

import (
	"fmt"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// outcome is what a fault does to the apply.
type outcome int

const (
	refused outcome = iota
	// barren is for an object that is accepted, while all that its controller makes of it is refused.
	barren
	// unjudged is for an object that is past one of this program's own limits.
	unjudged
	doubtful
	harmless
	// unverified is for what the schema at hand is too old to judge.
	unverified
)

// fault is a finding that has no place in a file yet, and so holds for any equal object.
type fault struct {
	rule    ruleid.ID
	outcome outcome
	path    manifest.Path
	// onKey points at the field's key, not its value.
	onKey bool
	// problem says what is wrong. For a refusal, what will happen is added to it.
	problem, remedy string
	repair          *finding.Repair
	// conflicting are the fields that the one at path conflicts with.
	conflicting []manifest.Path
	// subject is set where many objects share the cause, and should get one finding.
	subject string
	// doubts are why a doubtful fault may not refuse the object. With none, it never does on this release.
	doubts finding.Doubts
	// cause is the type of the server's error, and isMisplaced true for a field that belongs at another depth.
	cause       field.ErrorType
	isMisplaced bool
}

// doubted returns a refusal that rests on a guess.
func (f fault) doubted(kind finding.DoubtKind, reason string) fault {
	f.outcome, f.doubts = doubtful, f.doubts.With(kind, reason)
	return f
}

func (f fault) effect() finding.Effect {
	switch {
	case f.outcome == refused || len(f.doubts) > 0:
		return finding.Refused
	case f.outcome == barren:
		return finding.NeverRuns
	case f.outcome == unjudged:
		return finding.Aborted
	case f.outcome == harmless:
		return finding.Advice
	case f.outcome == unverified:
		return finding.Unchecked
	case f.rule == ruleid.RefusedAfterUpgrade:
		return finding.FailsLater
	}
	return finding.DoesNothing
}

func (f fault) finding(request Request) finding.Finding {
	found := finding.Finding{
		Rule: f.rule, Effect: f.effect(), Doubts: f.doubts, Message: f.problem, Remedy: f.remedy, Namespace: request.Namespace, Subject: f.subject,
	}
	if f.repair != nil {
		found.Repair = new(*f.repair)
	}
	switch f.outcome {
	case refused:
		found.Message += fmt.Sprintf("; the server refuses this %s", request.Object.Kind())
	case barren:
		found.Message += fmt.Sprintf("; the server accepts this %s, but it can never create a pod", request.Object.Kind())
	case unjudged, doubtful, harmless, unverified:
	}
	if f.outcome < doubtful {
		found.Cure = finding.CureEdit
	}
	found.Inside = f.inExpression(request.Object)
	return f.place(found, request.Object)
}

// inExpression returns the place that the CEL compiler names in a fault's words, or nil.
func (f fault) inExpression(object *manifest.Object) *finding.Inside {
	_, place, isNamed := strings.Cut(f.problem, "<input>:")
	var line, column int
	if _, err := fmt.Sscanf(place, "%d:%d", &line, &column); !isNamed || err != nil {
		return nil
	}
	text := object.Root().At(f.path).Text()
	// The server compiles a policy's expression without its outer white space.
	trimmed := strings.TrimLeftFunc(text, unicode.IsSpace)
	return &finding.Inside{Text: text, Offset: len(text) - len(trimmed) + finding.OffsetOf(trimmed, line, column)}
}

func (f fault) unlessDefaultedBy(webhook string) fault {
	if webhook != "" && f.rule == ruleid.MissingField && f.outcome == refused && !f.path.HasPrefix(manifest.NewPath("metadata")) {
		f = f.doubted(finding.MutatingWebhook, fmt.Sprintf("webhook %q may change it first", webhook))
		f.problem = fmt.Sprintf("%s; the server refuses the object unless webhook %q fills that in", f.problem, webhook)
	}
	return f
}

// place puts a finding on whichever of the conflicting fields was set last, and relates the other.
func (f fault) place(found finding.Finding, object *manifest.Object) finding.Finding {
	last, other := f.path, manifest.Path(nil)
	if len(f.conflicting) > 0 {
		layer := object.Locate(f.path).Layer
		for _, conflict := range f.conflicting {
			switch at := object.Locate(conflict); {
			case at.Exact && at.Layer > layer:
				last, layer, other = conflict, at.Layer, f.path
				found.Repair = nil
			case at.Exact && other == nil:
				other = conflict
			}
		}
	}
	if f.onKey {
		found = found.OnKey(object, last)
	} else {
		found = found.On(object, last)
	}
	if other != nil {
		found.Related = []finding.Related{{At: object.Locate(other).Key, Message: nameOf(other) + " is set here"}}
	}
	return found
}

// nameOf returns the end of a path, which is enough to tell the field in a message.
func nameOf(path manifest.Path) string {
	const keysShown = 2
	keys := 0
	for i := len(path) - 1; i >= 0; i-- {
		if !path[i].IsIndex && !path[i].InMap {
			if keys++; keys == keysShown {
				return path[i:].String()
			}
		}
	}
	if len(path) == 0 {
		return "the object"
	}
	return path.String()
}

func parentOf(path manifest.Path) manifest.Path {
	end := max(len(path)-1, 0)
	return path[:end:end]
}

func lastKey(path manifest.Path) string {
	if len(path) == 0 {
		return ""
	}
	return path[len(path)-1].Key
}

func samePath(a, b manifest.Path) bool { return len(a) == len(b) && a.HasPrefix(b) }

// overlap reports whether one of two paths lies at or below the other.
func overlap(a, b manifest.Path) bool { return a.HasPrefix(b) || b.HasPrefix(a) }
