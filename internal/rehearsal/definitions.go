package rehearsal

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// ownedDefinition is a CRD of some bundle.
type ownedDefinition struct {
	item *cluster.Item
	run  *Run
}

// definitionCatalog finds the CRDs of every bundle before the other objects are placed, since a
// custom resource's scope depends on them.
type definitionCatalog struct {
	byKind   map[schema.GroupKind][]ownedDefinition
	byObject map[*Run]map[*manifest.Object]*cluster.Item
}

func (h *shared) definitions() definitionCatalog {
	catalog := definitionCatalog{map[schema.GroupKind][]ownedDefinition{}, map[*Run]map[*manifest.Object]*cluster.Item{}}
	for _, run := range h.runs {
		catalog.byObject[run] = map[*manifest.Object]*cluster.Item{}
		for _, object := range run.Bundle.Objects {
			if cluster.IsDefinition(object) {
				item, kind := cluster.NewItem(object, "", run.Target.Version, nil), cluster.DefinedKind(object)
				catalog.byKind[kind], catalog.byObject[run][object] = append(catalog.byKind[kind], ownedDefinition{item, run}), item
			}
		}
	}
	return catalog
}

// definitionFor returns the CRD that a kind is judged by in a run: of those that serve its
// version, the nearest.
func (c definitionCatalog) definitionFor(run *Run, gvk schema.GroupVersionKind) *cluster.Item {
	const own, earlier, held, peer, unserved = 1 << 20, 1 << 19, 1 << 18, 1 << 17, 1 << 21
	var best *cluster.Item
	bestRank := 0
	consider := func(item *cluster.Item, rank int) {
		if !cluster.Serves(item.Object, gvk.Version) {
			rank -= unserved
		}
		if best == nil || rank >= bestRank {
			best, bestRank = item, rank
		}
	}
	for supply := range run.state.Held.Supplies(cluster.KindID(gvk.GroupKind())) {
		if !supply.IsOperatorsKind() {
			consider(supply.Item, held)
		}
	}
	for _, candidate := range c.byKind[gvk.GroupKind()] {
		switch {
		case candidate.run == run:
			consider(candidate.item, own)
		case run.Follows(candidate.run):
			consider(candidate.item, earlier)
		case run.sees(candidate.run):
			consider(candidate.item, peer+sharedPrefix(run.Bundle.Path, candidate.run.Bundle.Path))
		default:
			// Another cluster's CRD does not serve the kind here, but is the best guess at its schema.
			consider(candidate.item, sharedPrefix(run.Bundle.Path, candidate.run.Bundle.Path))
		}
	}
	return best
}

func sharedPrefix(a, b string) int {
	length := 0
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}
