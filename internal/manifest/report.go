package manifest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/ruleid"
)

func (r *reader) report(problem Problem) {
	count, kind := &r.warnings, "warnings"
	if problem.Refused {
		count, kind = &r.errors, "errors"
	}
	if problem.Rule != ruleid.LimitExceeded {
		if *count++; *count > maxProblems+1 {
			return
		} else if *count > maxProblems {
			problem = Problem{
				Rule: ruleid.LimitExceeded, Refused: problem.Refused, At: problem.At, Remedy: "Mend those above, and run again.",
				Message: fmt.Sprintf("the file's text is past the limit of %d %s, so those from here on are not listed", maxProblems, kind),
			}
		}
	}
	r.problems = append(r.problems, problem)
}

// stop reports a problem after which the applier reads no more of the file.
func (r *reader) stop(problem Problem) {
	if r.stoppedBy.IsZero() {
		r.stoppedBy = problem.Rule
	}
	problem.Refused = true
	r.unparsed = r.unparsed || problem.Rule == ruleid.YAMLSyntax
	switch {
	case problem.Rule == ruleid.LimitExceeded:
		r.overLimit = true
		problem.Message += "; the rest of the file is not checked"
	case r.doubtful:
		return
	default:
		problem.Message += "; " + [...]string{
			Kubectl:   "kubectl applies nothing from this document on",
			Kustomize: "the kustomization cannot be applied",
			Helm:      "the release cannot be installed",
		}[r.dialect]
	}
	r.report(problem)
}

func (r *reader) refuse(w *written, f *fault) {
	r.stop(Problem{Rule: f.rule, Message: f.message, Remedy: f.remedy, At: w.position(f.start, f.end)})
}

func (r *reader) refuseBinary() {
	problem := Problem{
		Rule: ruleid.YAMLSyntax, At: r.file.Position(0, 0),
		Message: "this is a binary file, not YAML or JSON", Remedy: "If it is no manifest, exclude it.",
	}
	if start := r.file.String(); len(start) >= 8 && strings.Count(start[:8], "\x00") == 4 && !strings.Contains(start[:8], "\x00\x00") {
		problem.Message, problem.Remedy = "this looks like UTF-16 without a byte order mark, which cannot be read", "Save the file as UTF-8."
	}
	r.stop(problem)
}

func (r *reader) reportDuplicates(w *written, b *builder) {
	atTop := func(name string) func(duplicate) bool {
		return func(d duplicate) bool { return d.within == "" && (name == "" || d.name == name) }
	}
	joined := slices.ContainsFunc(b.duplicates, atTop("kind")) && slices.ContainsFunc(b.duplicates, atTop("metadata"))
	firstAtTop := slices.IndexFunc(b.duplicates, atTop(""))
	for i, d := range b.duplicates {
		problem := Problem{
			Rule: ruleid.DuplicateKey, At: w.positionOf(b.tree[d.second]),
			Other: w.positionOf(b.tree[d.first]), OtherMessage: "it is also given here",
			Message: fmt.Sprintf("the key %s is given twice", quote(d.name)), Remedy: "Remove one of the two, or join their values.",
		}
		switch first, second := b.tree[b.tree.follow(d.first)].text, b.tree[b.tree.follow(d.second)].text; {
		case joined && d.within == "" && i != firstAtTop:
			continue
		case joined && d.within == "":
			problem.Message += ", as two objects have no --- between them"
			problem.Remedy = "Put a line with --- before this one."
		case first != second:
			problem.Message = fmt.Sprintf("the keys %s and %s are both read as %s", quote(first), quote(second), quote(d.name))
			problem.Remedy = "Put the keys in quotes."
		}
		if r.dialect == Kustomize && !isAnnotations(strings.Split(d.within, ".")) {
			r.stop(problem)
			continue
		}
		problem.Message += "; the last one wins, and the other is dropped without a word"
		r.report(problem)
	}
}

func (r *reader) reportUnread(w *written, t tree) {
	text := w.text()
	at := indexUnread(text, t)
	if at < 0 {
		return
	}
	problem := Problem{
		Rule: ruleid.ObjectDropped, At: w.position(at, len(text)),
		Message: "the document ends above this line and no --- follows; what stands here is dropped without a word",
		Remedy:  "Put a line with --- before it. If it belongs to the object above, indent it as that object's other keys.",
	}
	if r.isUnsplit() {
		problem.Message = "kustomize reads only the first document of a UTF-16 file; the rest is dropped without a word"
		problem.Remedy = "Save the file as UTF-8."
	} else if strings.Contains(text[:at], "\r"+separator) {
		problem.Message = "lines end in a lone carriage return, so --- is not seen; all but the first document is dropped without a word"
		problem.Remedy = "Save the file with LF or CRLF line ends."
	}
	r.report(problem)
}
