package rehearsal

import (
	"slices"

	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/suggest"
)

// supplierDoubts says what may well supply a missing thing to a cluster that is unknown. A near miss rules that out.
func (s *Step) supplierDoubts(gap Gap) finding.Doubts {
	r := s.Run
	if gap.Standing != Missing || gap.Holder != nil || r.state.Lookup(gap.ID).Presence != cluster.Unknown {
		return nil
	}
	var supplier string
	switch platform := r.platformWith(gap.ID); {
	case platform != nil:
		supplier = platform.Title
	case gap.Creator != nil && (gap.Creator.Likely || gap.Creator.isOperator) && !r.hasNearMiss(gap.ID):
		supplier = gap.Creator.Name
	case r.Bundle.ScriptsCreate != nil && r.Bundle.ScriptsCreate(gap.Kind, gap.Name):
		supplier = "a command in the repository's scripts or instructions"
	default:
		return nil
	}
	return finding.Doubts{{Kind: finding.UnseenSupplier, Reason: supplier + " may well supply it"}}
}

// leastShare is the part of all objects that must show a platform for it to be that of every bundle.
const leastShare = 0.02

// platformWith returns the platform that the run is meant for, if that brings a thing, or nil.
func (r *Run) platformWith(id cluster.ID) *cluster.Platform {
	for _, platform := range cluster.Platforms {
		if r.Target.KnowsPlatform || !platform.Provides(id) {
			continue
		}
		shows := func(index *cluster.Index, share float64) bool {
			return r.rehearsal.platforms.Get(platformQuestion{index, platform}, func() bool {
				items, showing := index.Items(), 0
				for _, item := range items {
					if platform.IsShownBy(item) {
						showing++
					}
				}
				return float64(showing) > share*float64(len(items))
			})
		}
		if shows(r.index, 0) || shows(r.rehearsal.index, leastShare) {
			return platform
		}
	}
	return nil
}

type platformQuestion struct {
	index    *cluster.Index
	platform *cluster.Platform
}

// mostCompared bounds the names that a near miss is looked for among.
const mostCompared = 100

// hasNearMiss reports whether the input has a similar name, or the same in another kind, namespace or environment.
func (r *Run) hasNearMiss(id cluster.ID) bool {
	if cluster.IsKindID(id) {
		return len(suggest.Nearest(id.Name, r.peers.DefinedKinds(id.Group))) > 0
	}
	for range r.rehearsal.index.Supplies(id) {
		return true
	}
	otherKind := id
	otherKind.Kind = map[string]string{cluster.KindSecret: cluster.KindConfigMap, cluster.KindConfigMap: cluster.KindSecret}[id.Kind]
	return slices.ContainsFunc(r.Indexes()[:2], func(index *cluster.Index) bool {
		var names []string
		items := index.OfKind(id.GroupKind(), id.Namespace)
		for _, item := range items[:min(len(items), mostCompared)] {
			names = append(names, item.Name)
		}
		return index.Last(otherKind) != nil || index.Namesake(id) != nil || len(suggest.Nearest(id.Name, names)) > 0
	})
}
