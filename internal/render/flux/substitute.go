package flux

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"github.com/fluxcd/pkg/envsubst/parse"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

const (
	optOut = "kustomize.toolkit.fluxcd.io/substitute"
	// MaxGrowth is how many bytes substitution may add to one bundle.
	MaxGrowth = 32 << 20
	// maxDepth and maxOperand keep nested defaults and pattern matching cheap. A field past either
	// is left unjudged.
	maxDepth, maxOperand = 16, 1 << 10
)

var (
	errUnknown   = errors.New("a value cannot be known offline")
	errMalformed = errors.New("bad substitution")
	errTooLarge  = errors.New("the text grows too much")
)

// unsetError names a variable that has no value and no default.
type unsetError string

func (e unsetError) Error() string { return "variable " + string(e) + " is not set" }

// substitution fills in the variables of one bundle.
type substitution struct {
	*variables
	// room is how many bytes one object may still grow by.
	room int
	// faults are those of one object, by the path of the field.
	faults map[string]fault
}

type fault struct {
	at  manifest.Path
	err error
}

func (v *variables) substituteAll(result *render.Result) {
	s := &substitution{variables: v, room: MaxGrowth}
	result.Edit(func(object *manifest.Object) *manifest.Object {
		if object.Annotation(optOut) == "disabled" || object.Get("metadata", "labels").Key(optOut).Text() == "disabled" {
			return object
		}
		if s.room < 0 {
			return render.WithPlaceholdersUnknown(object)
		}
		s.faults = map[string]fault{}
		substituted := render.Rewrite(object, s.edit)
		if s.room < 0 {
			// Which fields came first is chance, so none of them counts.
			substituted, s.faults = render.WithPlaceholdersUnknown(object), map[string]fault{"": {err: errTooLarge}}
		}
		for _, field := range slices.Sorted(maps.Keys(s.faults)) {
			if found, ok := s.faults[field].finding(substituted); ok {
				result.Findings = append(result.Findings, found)
			}
		}
		return substituted
	})
}

func (s *substitution) edit(at manifest.Path, text string, isKey bool) (any, render.Change) {
	if !strings.Contains(text, "${") && !strings.Contains(text, "$$") {
		return nil, render.Kept
	}
	value, err := s.substitute(text, isKey)
	if err == nil {
		return value, render.Replaced
	}
	if !isKey {
		s.faults[at.String()] = fault{slices.Clone(at), err}
	}
	return nil, render.Unknown
}

// substitute works as Flux does, on the YAML of a value and not on the value. So "${PORT}" loses
// the quotes that it does not need before it is filled in, and ends up a number.
func (s *substitution) substitute(text string, isKey bool) (any, error) {
	if isKey {
		return s.expand(text)
	}
	written, err := yaml.Marshal(map[string]string{"v": text})
	if err != nil {
		return nil, errUnknown
	}
	expanded, err := s.expand(string(written))
	if err != nil {
		return nil, err
	}
	var holder map[string]any
	// A value that brings YAML of its own depends on the indentation around it.
	if data, err := yaml.YAMLToJSON([]byte(expanded)); err != nil || json.Unmarshal(data, &holder) != nil || len(holder) != 1 {
		return nil, errUnknown
	}
	return holder["v"], nil
}

func (s *substitution) expand(text string) (expanded string, err error) {
	defer func() {
		// The library indexes past the end of a value for some substrings.
		if recover() != nil {
			err = errUnknown
		}
	}()
	tree, err := parse.Parse(text)
	if err != nil {
		return "", errMalformed
	}
	size, err := s.measure(tree.Root, 0)
	if err != nil {
		return "", err
	}
	if s.room -= max(0, size-len(text)); s.room < 0 {
		return "", errTooLarge
	}
	return envsubst.Eval(text, func(name string) (string, bool) { return s.byName[name].value, true })
}

// measure returns the most bytes that a template can give, or why it cannot be filled in.
func (s *substitution) measure(node parse.Node, depth int) (int, error) {
	total := 0
	// The parser nests a sequence to the right, as deep as it is long.
	for pending := []parse.Node{node}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		switch next := next.(type) {
		case *parse.TextNode:
			total += len(next.Value)
		case *parse.ListNode:
			for _, inner := range slices.Backward(next.Nodes) {
				pending = append(pending, inner)
			}
		case *parse.FuncNode:
			size, err := s.measureCall(next, depth)
			if err != nil {
				return 0, err
			}
			total += size
		}
	}
	return total, nil
}

func (s *substitution) measureCall(call *parse.FuncNode, depth int) (int, error) {
	found, isSet := s.byName[call.Param]
	hasDefault := call.Name != ":" && slices.Contains([]string{"-", "=", "+", "?"}, strings.TrimPrefix(call.Name, ":"))
	switch {
	case depth > maxDepth, isSet && !found.isKnown, !isSet && s.areOpen:
		return 0, errUnknown
	case !isSet && !hasDefault:
		return 0, unsetError(call.Param)
	}
	arguments, err := s.measure(&parse.ListNode{Nodes: call.Args}, depth+1)
	switch {
	case err != nil:
		return 0, err
	case hasDefault || len(call.Args) == 0:
		return len(found.value) + arguments, nil
	case len(found.value) > maxOperand || arguments > maxOperand:
		return 0, errUnknown
	}
	return (len(found.value) + 1) * (arguments + 1), nil
}

func (f fault) finding(object *manifest.Object) (finding.Finding, bool) {
	const escape = "Write $${...} where the text is not meant for Flux, or annotate the object with " + optOut + ": disabled."
	found := finding.Finding{Rule: ruleid.RenderFailed, Effect: finding.Refused, Cure: finding.CureEdit, Remedy: escape}
	var unset unsetError
	switch {
	case errors.Is(f.err, errTooLarge):
		found.Rule, found.Effect, found.Remedy = ruleid.LimitExceeded, finding.Aborted, "Use shorter values, or fewer of them."
		found.Message = fmt.Sprintf("Flux's variables add more than the limit of %d MiB to this bundle, so they are not filled in from here on", MaxGrowth>>20)
	case errors.Is(f.err, errMalformed):
		found.Message = "Flux cannot parse a ${...} in this value, so its substitution fails and nothing is applied"
	case errors.As(f.err, &unset) && object.Kind() != "Secret":
		// In a Secret, the name of a variable is part of the value.
		found.Cure, found.Subject = "", "variable "+string(unset)
		found.Doubts = found.Doubts.With(finding.Inferred, "the version of Flux is not known")
		found.Message = fmt.Sprintf("the Kustomization sets no variable %q: Flux puts nothing in its place, and from 1.9 refuses the build", string(unset))
		found.Remedy = "Set it under postBuild, or give it a default. " + escape
	default:
		return found, false
	}
	return found.On(object, f.at), true
}
