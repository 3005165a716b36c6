package kustomize

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/slipway-lint/slipway/internal/finding"
)

// culprit is the field of a resource that a transformer could not walk through.
type culprit struct {
	kind, name string
	at         spot
}

// findCulprit reads the object and the field out of an error of the library's.
func (p *plan) findCulprit(message string) (culprit, bool) {
	named := regexp.MustCompile(`considering field '([^']*)' of object ([^.]+)\.[^/]*/(\S+)\.[^.\s]+: `).FindStringSubmatch(message)
	if named == nil {
		return culprit{}, false
	}
	found := culprit{kind: named[2]}
	for _, s := range p.steps {
		if s.resource == nil || s.dropped {
			continue
		}
		for _, object := range s.resource.input.manifests().Objects {
			if name := object.Name(); object.Kind() == found.kind && strings.Contains(named[3], name) && len(name) > len(found.name) {
				found.name, found.at = name, descend(spotOf(object), strings.Split(strings.ReplaceAll(named[1], "[]", ""), "/"))
			}
		}
	}
	return found, found.name != ""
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
	p.add(p.layers[0], &step{at: c.at, missing: true, write: func(k *types.Kustomization) { k.Patches = append(k.Patches, entry) }})
	p.result.Incomplete = true
}

func (c culprit) finding(message string) finding.Finding {
	detail := safeReason(message[strings.LastIndex(message, ": ")+1:])
	return failed(c.at, fmt.Sprintf("kustomize cannot rewrite %s of %s %q: %s", c.at.value.Path(), c.kind, c.name, detail),
		"Give the field the form that Kubernetes defines for it, here and in its patches. If it holds a var, give the var a value.")
}
