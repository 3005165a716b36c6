package kustomize

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// culprit is a resource that the library cannot get past, though no one step is at fault.
type culprit struct {
	kind, name string
	fault      finding.Finding
}

// crashed starts the error for a build that ended its worker.
const crashed = "kustomize crashes on it: "

// findCulprit looks for the resource behind an error of the library's.
func (p *plan) findCulprit(message string) (found culprit, ok bool) {
	named := regexp.MustCompile(`considering field '([^']*)' of object ([^.]+)\.[^/]*/(\S+)\.[^.\s]+: `).FindStringSubmatch(message)
	for _, s := range p.steps {
		if s.resource == nil || s.dropped {
			continue
		}
		for _, object := range s.resource.input.manifests().Objects {
			c := culprit{kind: object.Kind(), name: object.Name()}
			switch {
			case p.takenOut[[2]string{c.kind, c.name}] || len(c.name) <= len(found.name):
			case named != nil && c.kind == named[2] && strings.Contains(named[3], c.name):
				c.fault = p.unwalkable(object, named[1])
			case strings.Contains(message, "missing metadata.name") && strings.HasPrefix(c.name, "$("):
				c.fault = failed(spotOf(object).key("metadata").key("name"),
					fmt.Sprintf("the var in the name %q is empty", c.name), "Give the var a value.")
			case strings.HasPrefix(message, crashed) && c.kind == "RoleBinding":
				c.fault = malformedSubject(object)
			}
			if !c.fault.Rule.IsZero() {
				found, ok = c, true
			}
		}
	}
	return found, ok
}

func (p *plan) unwalkable(object *manifest.Object, spec string) finding.Finding {
	at := descend(spotOf(object), strings.Split(strings.ReplaceAll(spec, "[]", ""), "/"))
	if regexp.MustCompile(`/\d+(/|$)`).MatchString(spec) {
		for _, in := range p.inputs {
			if before, _, found := strings.Cut(string(in.data), "path: "+spec); found && in.name != "" {
				return failed(lineOf(in.name, strings.Count(before, "\n")+1),
					fmt.Sprintf("the field spec %q holds a list index, which kustomize 5 does not take", spec),
					"Remove the numbers from the path. It then applies to each item of the list.")
			}
		}
	}
	return failed(at, fmt.Sprintf("%s of %s %q does not have the form that kustomize needs to follow %s", at.value.Path(), object.Kind(), object.Name(), spec),
		"Give the field the form that Kubernetes defines for it, here and in its patches.")
}

func malformedSubject(binding *manifest.Object) finding.Finding {
	for _, subject := range binding.Get("subjects").Items() {
		if subject.Map() == nil {
			return failed(spot{binding.Origin, subject}, "this subject is not a mapping, and kustomize crashes on it", "Give it a kind and a name.")
		}
	}
	return finding.Finding{}
}

// descend follows a field spec as far as it leads. A spec passes through lists without naming an item.
func descend(at spot, parts []string) spot {
	if len(parts) == 0 {
		return at
	}
	items := at.value.Items()
	if index, err := strconv.Atoi(parts[0]); err == nil && index >= 0 && index < len(items) {
		return descend(at.item(index), parts[1:])
	}
	if next := at.key(parts[0]); next.value.Exists() {
		return descend(next, parts[1:])
	}
	deepest := at
	for i := range items {
		if reached := descend(at.item(i), parts); isScalar(reached.value.Data()) || deepest.value.Items() != nil {
			deepest = reached
		}
	}
	return deepest
}

// takeOut deletes an object from the root, so that the passes that end a build get past it.
func (p *plan) takeOut(c culprit) {
	deletion := map[string]any{"$patch": "delete", "kind": c.kind, "metadata": map[string]any{"name": c.name}}
	entry := types.Patch{
		Patch:  jsonText(deletion),
		Target: &types.Selector{ResId: resid.ResId{Gvk: resid.Gvk{Kind: regexp.QuoteMeta(c.kind)}, Name: regexp.QuoteMeta(c.name)}},
	}
	p.add(p.layers[0], &step{missing: true, write: func(k *types.Kustomization) { k.Patches = append(k.Patches, entry) }})
	p.result.Incomplete, p.takenOut[[2]string{c.kind, c.name}] = true, true
}
