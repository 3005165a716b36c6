package rehearsal

import (
	"cmp"
	"slices"

	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/suggest"
)

// withSupplier adds to the doubts of a gap what may well supply the missing thing to a cluster that is unknown.
func (s *Step) withSupplier(gap Gap, doubts finding.Doubts) finding.Doubts {
	if gap.Standing != Missing || gap.Holder != nil || s.Run.state.Lookup(gap.ID).Presence != cluster.Unknown {
		return doubts
	}
	supplier := s.supplierOf(gap)
	if supplier == "" {
		return doubts
	}
	doubts = slices.DeleteFunc(slices.Clone(doubts), func(doubt finding.Doubt) bool { return slices.Contains(gap.Creator.Doubts(), doubt) })
	return doubts.With(finding.UnseenSupplier, supplier+" may well supply it")
}

// supplierOf returns "" for a near miss, unless the evidence points at this very object.
func (s *Step) supplierOf(gap Gap) string {
	r := s.Run
	if platform := r.platformWith(gap.ID); platform != nil {
		return platform.Title
	}
	operator := r.operatorCreator(gap.ID, s)
	switch {
	case operator != nil && operator.Likely:
		return operator.Name
	case r.Bundle.ScriptsCreate != nil && r.Bundle.ScriptsCreate(gap.Kind, gap.Name):
		return "a command in the repository's scripts or instructions"
	}
	supplier := operator
	if gap.Creator != nil && gap.Creator.Likely {
		supplier = gap.Creator
	} else if cluster.IsKindID(gap.ID) {
		supplier = cmp.Or(operator, s.installerOf(gap))
	}
	if supplier == nil || r.hasNearMiss(gap.ID) {
		return ""
	}
	return supplier.Name
}

// installerOf returns what may bring a kind, whatever it goes with: an unrendered part, or an
// operator's subscription that the step is written to wait for.
func (s *Step) installerOf(gap Gap) *PossibleCreator {
	if installers := s.Run.index.Installers(); s.ExpectsKind && len(installers) > 0 {
		return &PossibleCreator{Name: "the operator of " + installers[0].String()}
	}
	if part := s.Run.unrenderedCreator(gap.Need, s); part != nil && !part.isLate {
		return part
	}
	return nil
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
	for range r.rehearsal.index.Supplies(id) {
		return true
	}
	if cluster.IsKindID(id) {
		return len(suggest.Nearest(id.Name, r.peers.DefinedKinds(id.Group))) > 0
	}
	if r.NearProduct(id).Item != nil {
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
