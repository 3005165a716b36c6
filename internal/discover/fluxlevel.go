package discover

import (
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/flux"
)

// checkFluxLevel reports what shows only once all the Kustomizations of a level are built.
func (f *follower) checkFluxLevel(level []*syncNode) {
	withoutVariables := map[*syncNode][]*render.Result{}
	for _, node := range level {
		if node.Tool != declared.FluxKustomization {
			continue
		}
		if parent := node.parent; parent != nil && parent.Tool == node.Tool && !node.Object.Get("spec", "postBuild").Exists() {
			withoutVariables[parent] = append(withoutVariables[parent], &node.Result)
		}
		for _, object := range node.Objects {
			if copies := flux.Copies(object, node.Namespace, node.view); len(copies) > 0 {
				generated := &target{Source: declared.Source{Copies: copies}}
				f.checkCopies(node.entry, generated)
				node.Findings = append(node.Findings, generated.known.Findings...)
			}
		}
	}
	for parent, builds := range withoutVariables {
		flux.InheritedLosses(parent.Object, parent.namespace, parent.view, builds)
	}
}
