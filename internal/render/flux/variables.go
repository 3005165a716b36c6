package flux

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// variable is a name that is set. One from a Secret is never known, so no finding can quote it.
type variable struct {
	value   string
	isKnown bool
}

// strictness is what Flux does with a variable that has no value and no default.
type strictness int

const (
	strictnessUnknown strictness = iota
	refusesUnset
	emptiesUnset
)

// variables are those of one Kustomization's postBuild.
type variables struct {
	byName map[string]variable
	// areOpen is true when a source is outside the input, and may set any name.
	areOpen bool
	// areSure is true when Flux surely substitutes: a variable is set, or it does so with none.
	areSure bool
	// hasLowerCase is true when a name in sight is not in capitals.
	hasLowerCase bool
	strictness   strictness
	// misnamed reports the names that Flux refuses, whether or not anything uses them.
	misnamed []finding.Finding
}

var variableName = regexp.MustCompile(`^[_a-zA-Z][_a-zA-Z0-9]*$`)

func (v *variables) areInUse() bool { return v.areOpen || v.areSure }

// variables reads the sources in order, each over the last, and the inline ones over all.
func (r reader) variables() *variables {
	postBuild := r.spec.Get("postBuild")
	v := &variables{byName: map[string]variable{}, areSure: postBuild.Get("substituteStrategy").Text() == "Always"}
	for _, from := range postBuild.Get("substituteFrom").Items() {
		object := r.view.Find(from.Get("kind").Text(), r.namespace, from.Get("name").Text())
		if object == nil || object.IsUnknown(manifest.NewPath("data")) || object.IsUnknown(manifest.NewPath("stringData")) {
			v.areOpen, v.areSure = true, v.areSure || !from.Get("optional").Bool()
			for name := range v.byName {
				v.byName[name] = variable{}
			}
			continue
		}
		for _, field := range []string{"data", "stringData"} {
			v.set(object, object.Get(field))
		}
	}
	v.set(r.object, postBuild.Get("substitute"))
	// What is unknown in the Kustomization itself reaches the build as a variable, as in a targetNamespace.
	for _, name := range declared.UnknownNames(r.object) {
		if _, isSet := v.byName[name]; !isSet {
			v.byName[name] = variable{}
		}
	}
	if v.areInUse() {
		v.strictness = r.strictness()
	}
	return v
}

func (r reader) strictness() strictness {
	const strictSince = 9
	gate, version := r.view.FluxFlag(declared.KustomizeController, "StrictPostBuildSubstitutions"), r.view.FluxVersion()
	switch {
	case gate == "true", gate == "" && version.AtLeast(strictSince):
		return refusesUnset
	case gate == "false", version.Before(strictSince):
		return emptiesUnset
	}
	return strictnessUnknown
}

func (v *variables) set(object *manifest.Object, mapping manifest.Value) {
	for _, name := range mapping.Keys() {
		field := mapping.Key(name)
		v.areSure, v.hasLowerCase = true, v.hasLowerCase || name != strings.ToUpper(name)
		if !variableName.MatchString(name) && !strings.Contains(name, "${") {
			v.misnamed = append(v.misnamed, finding.Finding{
				Rule: ruleid.RenderFailed, Effect: finding.Refused, Cure: finding.CureEdit,
				Message: fmt.Sprintf("%q is no name for a variable, so Flux fails each Kustomization that takes its variables from here, and applies nothing", name),
				Remedy:  "Use only letters, digits and underscores, and start with no digit. Flux checks every key, used or not.",
			}.OnKey(object, field.Path()))
		}
		text, isText := field.Data().(string)
		if !isText || object.Kind() == "Secret" || !declared.IsKnown(object, field) {
			v.byName[name] = variable{}
			continue
		}
		v.byName[name] = variable{value: strings.ReplaceAll(text, "\n", ""), isKnown: true}
	}
}

// belongsToText reports whether a variable is plainly that of a script or a dashboard, which a
// source outside the input hardly sets.
func (v *variables) belongsToText(name, text string) bool {
	if !variableName.MatchString(name) {
		return true
	}
	if !v.hasLowerCase && len(v.byName) > 0 && name == strings.ToLower(name) && strings.Contains(text, "\n") {
		return true
	}
	return assigns(text, name)
}

// assigns reports whether a script gives one of its variables a value.
func assigns(text, name string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		value, isSet := strings.CutPrefix(strings.TrimPrefix(strings.TrimPrefix(line, "export "), "local "), name+"=")
		if isSet && !strings.Contains(value, "${"+name) || strings.HasPrefix(line, "for "+name+" in ") {
			return true
		}
	}
	return false
}
