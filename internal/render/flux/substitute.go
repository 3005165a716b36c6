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
	annotationPrefix = "kustomize.toolkit.fluxcd.io/"
	optOut           = annotationPrefix + "substitute"
	// MaxGrowth is how many bytes substitution may add to one bundle.
	MaxGrowth = 32 << 20
	// maxDepth and maxOperand keep nested defaults and pattern matching cheap. A field past either
	// is left unjudged.
	maxDepth, maxOperand = 16, 1 << 10
)

var (
	errUnknown   = errors.New("a value cannot be known offline")
	errMalformed = errors.New("bad substitution")
	errNotYAML   = errors.New("the result is not YAML")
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
	// text is the value that is being filled in.
	text string
	// faults are those of one object, by the path of the field.
	faults map[string]fault
}

type fault struct {
	at  manifest.Path
	err error
}

func (v *variables) substituteAll(result *render.Result) {
	s := &substitution{variables: v, room: MaxGrowth}
	misnamed := v.misnamed
	result.Edit(func(object *manifest.Object) *manifest.Object {
		if isOptedOut(object) {
			return object
		}
		result.Findings, misnamed = append(result.Findings, misnamed...), nil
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
			if found, ok := v.explain(s.faults[field], substituted); ok {
				result.Findings = append(result.Findings, found)
			}
		}
		return substituted
	})
}

func isOptedOut(object *manifest.Object) bool {
	return object.Annotation(optOut) == "disabled" || object.Get("metadata", "labels").Key(optOut).Text() == "disabled"
}

func (s *substitution) edit(at manifest.Path, text string, isKey bool) (any, render.Change) {
	if !strings.Contains(text, "${") && !strings.Contains(text, "$$") {
		return nil, render.Kept
	}
	s.text = text
	value, err := s.substitute(at, text, isKey)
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
func (s *substitution) substitute(at manifest.Path, text string, isKey bool) (any, error) {
	if isKey {
		return s.expand(text)
	}
	// What YAML takes after a dash differs from what it takes after a key.
	var holder any = map[string]string{"v": text}
	step := manifest.Segment{Key: "v"}
	if at[len(at)-1].IsIndex {
		holder, step = []string{text}, manifest.Segment{IsIndex: true}
	}
	written, err := yaml.Marshal(holder)
	if err != nil {
		return nil, errUnknown
	}
	expanded, err := s.expand(string(written))
	if err != nil {
		return nil, err
	}
	data, err := yaml.YAMLToJSON([]byte(expanded))
	if err != nil && strings.Count(expanded, "\n") == 1 && !strings.ContainsAny(expanded, `"'[{`) {
		return nil, errNotYAML
	}
	// A value that opens a quote or takes several lines depends on the text around it.
	var filled any
	if err != nil || json.Unmarshal(data, &filled) != nil {
		return nil, errUnknown
	}
	parsed := manifest.NewValue(filled)
	if len(parsed.Map())+len(parsed.Items()) != 1 {
		return nil, errUnknown
	}
	return parsed.At(manifest.Path{step}).Data(), nil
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
	case depth > maxDepth, isSet && !found.isKnown, !isSet && s.areOpen && (hasDefault || !s.belongsToText(call.Param, s.text)):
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

func (v *variables) explain(f fault, object *manifest.Object) (finding.Finding, bool) {
	const escape = "Write $${...} where the text is not meant for Flux, or annotate the object with " + optOut + ": disabled."
	found := finding.Finding{Rule: ruleid.RenderFailed, Effect: finding.Refused, Cure: finding.CureEdit, Remedy: escape}
	var unset unsetError
	switch {
	case errors.Is(f.err, errTooLarge):
		found.Rule, found.Effect, found.Remedy = ruleid.LimitExceeded, finding.Aborted, "Use shorter values, or fewer of them."
		found.Message = fmt.Sprintf("Flux's variables add more than the limit of %d MiB to this bundle, so they are not filled in from here on", MaxGrowth>>20)
	case errors.Is(f.err, errMalformed):
		found.Message = "Flux cannot parse a ${...} in this value, so its substitution fails and nothing is applied"
	case errors.Is(f.err, errNotYAML):
		found.Message = "once Flux has filled in its variables, this value is not valid YAML, so nothing is applied"
		found.Remedy = "Flux substitutes in the YAML text, after dropping the quotes that it did not need. Put quotes inside the variable's value."
	case errors.As(f.err, &unset):
		v.explainUnset(&found, string(unset), object)
		found.Remedy = "Set it under postBuild, or give it a default. " + escape
	default:
		return found, false
	}
	if !v.areSure && found.Effect == finding.Refused {
		found.Doubts = found.Doubts.With(finding.UnknownValue, "Flux substitutes nothing unless an optional source sets a variable")
	}
	return found.On(object, f.at), true
}

func (v *variables) explainUnset(found *finding.Finding, name string, object *manifest.Object) {
	found.Subject, found.Message = "variable "+name, fmt.Sprintf("the Kustomization sets no variable %q", name)
	if object.Kind() == "Secret" {
		// In a Secret, the name of a variable is part of the value.
		found.Subject, found.Message = "", "this value has a variable that the Kustomization does not set"
	}
	switch v.strictness {
	case refusesUnset:
		found.Message += ", so Flux refuses the build and applies nothing"
	case emptiesUnset:
		found.Effect, found.Cure = finding.DoesNothing, ""
		found.Message += ", so Flux puts nothing in its place; from 2.9 it refuses the build by default"
	case strictnessUnknown:
		found.Doubts, found.Cure = found.Doubts.With(finding.Inferred, "the version of Flux is not known; flux-version in the settings gives it"), ""
		found.Message += ": Flux puts nothing in its place, and from 2.9 refuses the build"
	}
	if v.areOpen && variableName.MatchString(name) {
		found.Doubts = found.Doubts.With(finding.UnknownValue, "a source of variables outside the input may set it")
	}
}
