package rehearsal

import (
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/suggest"
)

// NearProduct returns what an operator makes for the bundle under nearly a missing object's name, or for a
// custom resource of that very name, as an ExternalSecret does that has another target. Its Item is nil if there is none.
func (r *Run) NearProduct(id cluster.ID) cluster.Supply {
	candidates := r.index.CustomResources(id.Namespace)
	for _, item := range candidates[:min(len(candidates), mostCompared)] {
		for _, made := range cluster.Provisions(item) {
			if made.GroupKind() == id.GroupKind() && made.Namespace == id.Namespace && made.Name != id.Name &&
				(item.Name == id.Name || len(suggest.Nearest(id.Name, []string{made.Name})) > 0) {
				return cluster.Supply{Item: item, Made: &made}
			}
		}
	}
	return cluster.Supply{}
}
