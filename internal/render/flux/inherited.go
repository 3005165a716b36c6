package flux

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/declared"
)

// leastReliant is how many Kustomizations must use variables that they are not given, before that is taken for a design.
const leastReliant = 3

var plainVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(\w+)`) })

// InheritedLosses takes the builds of those children of a Kustomization that have no postBuild. Where several
// use their parent's variables all the same, something in the cluster hands these on, such as a mutating
// webhook. Each build then gets a finding for the variables of its scripts, which Flux would empty.
func InheritedLosses(parent *manifest.Object, namespace string, view *declared.View, builds []*render.Result) {
	if len(builds) < leastReliant || !parent.Get("spec", "postBuild").Exists() {
		return
	}
	v := reader{object: parent, spec: parent.Get("spec"), namespace: namespace, view: view}.variables()
	losses, reliant := make([][]finding.Finding, len(builds)), 0
	for i, build := range builds {
		relies := false
		for _, object := range build.Objects {
			lost, usesParents := v.usesIn(object)
			losses[i], relies = append(losses[i], lost...), relies || usesParents
		}
		if relies {
			reliant++
		}
	}
	if reliant < leastReliant {
		return
	}
	for i, build := range builds {
		build.Findings = append(build.Findings, losses[i]...)
	}
}

// usesIn returns the findings on the variables of an object's scripts, and whether it uses one that is set.
func (v *variables) usesIn(object *manifest.Object) (lost []finding.Finding, usesSet bool) {
	if isOptedOut(object) || object.Kind() == "Secret" || object.Kind() == "CustomResourceDefinition" {
		return nil, false
	}
	faults := map[string]fault{}
	render.Rewrite(object, func(at manifest.Path, text string, isKey bool) (any, render.Change) {
		if isKey || !strings.Contains(text, "${") {
			return nil, render.Kept
		}
		for _, use := range plainVariable().FindAllStringSubmatch(strings.ReplaceAll(text, "$$", ""), -1) {
			if _, isSet := v.byName[use[1]]; isSet {
				usesSet = true
			} else if known, isFound := faults[use[1]]; assigns(text, use[1]) && (!isFound || at.String() < known.at.String()) {
				faults[use[1]] = fault{slices.Clone(at), unsetError(use[1])}
			}
		}
		return nil, render.Kept
	})
	for _, name := range slices.Sorted(maps.Keys(faults)) {
		found, _ := v.explain(faults[name], object)
		found.Message = fmt.Sprintf("the script's own variable %q is lost if Flux substitutes here, as other Kustomizations with no postBuild count on it to do", name)
		found.Subject, found.Cure = "the variables of the script at "+found.At.String(), ""
		found.Doubts = found.Doubts.With(finding.MutatingWebhook, "something in the cluster seems to give each Kustomization the postBuild of its parent")
		lost = append(lost, found)
	}
	return lost, usesSet
}
