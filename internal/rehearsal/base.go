package rehearsal

import (
	"cmp"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/applier"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// history is what the clusters hold before the runs. What the base revision applied is not put into
// their states: an object that stays is marked on its step, and one that goes is a Departure. So
// no old copy of an object can meet a need that the new one does not.
type history struct {
	// base is empty for a rehearsal without one.
	base        bundle.Base
	definitions map[schema.GroupKind]*manifest.Object
	runOf       map[*bundle.Bundle]*Run
	departures  []*Departure
	// departed finds them by their ID, and by what they provide.
	departed map[cluster.ID][]*Departure
	// presumed are the runs whose earlier objects show that a namespace or a kind is there.
	presumed map[presumption][]*Run
}

func newHistory(base *bundle.Base) history {
	if base == nil {
		return history{}
	}
	var objects []*manifest.Object
	for _, b := range base.Bundles {
		objects = append(objects, b.Objects...)
	}
	return history{base: *base, definitions: cluster.DefinitionsByKind(objects)}
}

// hasFailed reports whether a fault may have kept some of a bundle's objects from being read.
func hasFailed(b *bundle.Bundle) bool {
	return slices.ContainsFunc(b.Findings, func(found finding.Finding) bool {
		return found.Effect == finding.Refused || found.Effect == finding.Aborted || found.Effect == finding.Obstructed
	})
}

// showsAllOf reports whether b lacks for sure an object that only other, its self at another revision, has.
// What neither renders, for the same reason, hides no difference.
func showsAllOf(b, other *bundle.Bundle) bool {
	return !hasFailed(b) && (!b.Incomplete || len(b.Objects) > 0 && other.Incomplete && !hasFailed(other) && slices.Equal(b.Remotes, other.Remotes))
}

// knowsPastOf is false where the base could not render the bundle, or the one that now declares it.
func (h *history) knowsPastOf(b *bundle.Bundle) bool {
	for ; b != nil; b = b.Parent() {
		if old := h.base.Previous[b]; old != nil {
			return showsAllOf(old, b)
		}
	}
	return true
}

// targetOf takes a cluster for unknown where the base may have put anything into it.
func (h *history) targetOf(b *bundle.Bundle, target *Target, opened map[*Target]*Target) *Target {
	if !target.Complete || h.knowsPastOf(b) {
		return target
	}
	if opened[target] == nil {
		opened[target] = new(*target)
		opened[target].Complete = false
	}
	return opened[target]
}

// KnowsCreations reports whether an object that has no earlier self is new for sure.
func (r *Run) KnowsCreations() bool { return r.rehearsal.knowsPastOf(r.Bundle) }

// KnowsDeletions reports whether all that has left the bundle is known.
func (r *Run) KnowsDeletions() bool {
	return showsAllOf(r.Bundle, cmp.Or(r.Previous, &bundle.Bundle{}))
}

// recall gives the run an applier that knows its past, and returns the objects that it applied before.
func (r *Run) recall(now []*cluster.Item) (before []*cluster.Item) {
	past := applier.Past{Bundle: r.Previous, Objects: map[cluster.ID]applier.Earlier{}}
	owned := r.ownedInSnapshot(now, &past)
	if r.Previous == nil {
		before = owned
	} else {
		earlier, items := applier.For(r.Previous, r.state), r.placeEarlier(now)
		for _, item := range items {
			if past.Objects[item.ID] = (applier.Earlier{Item: item, Lasts: earlier.Leaves(item)}); earlier.Leaves(item) {
				before = append(before, item)
			}
		}
		r.findStaleRecord(items, now, true)
	}
	for id, taken := range r.adopted {
		past.Objects[id] = taken
	}
	if r.applier = applier.After(past, r.Bundle, r.state); !r.KnowsDeletions() {
		return nil
	}
	return before
}

// placeEarlier gives each object of the base the scope that its kind has today, so that it keeps its ID.
func (r *Run) placeEarlier(now []*cluster.Item) []*cluster.Item {
	same, scopes := make(map[*manifest.Object]*cluster.Item, len(now)), map[schema.GroupKind]*cluster.Item{}
	for _, item := range now {
		same[item.Object], scopes[item.GroupKind()] = item, item
	}
	items := make([]*cluster.Item, len(r.Previous.Objects))
	for i, object := range r.Previous.Objects {
		if items[i] = same[object]; items[i] != nil && r.Previous.Namespace == r.Bundle.Namespace {
			continue
		}
		items[i] = r.rehearsal.placeInBase(object, r.Previous, r.Target)
		if like := scopes[items[i].GroupKind()]; like != nil && like.Namespace == "" {
			items[i].Namespace = ""
		} else if like != nil {
			items[i].Namespace = cmp.Or(object.Namespace(), r.Previous.Namespace, "default")
		}
	}
	return items
}

func (h *history) placeInBase(object *manifest.Object, b *bundle.Bundle, target *Target) *cluster.Item {
	return cluster.NewItem(object, cmp.Or(b.Namespace, "default"), target.Version, h.definitions[object.GVK().GroupKind()]).Under(target.Kinds)
}

// IsChanged reports whether the run differs from what the base revision applied.
func (r *Run) IsChanged() bool { return r.isChanged }

func (r *Run) differsFromBase() bool {
	return r.Previous == nil || len(r.Previous.Objects) != len(r.Bundle.Objects) || !slices.Equal(r.Previous.Remotes, r.Bundle.Remotes) ||
		hasFailed(r.Previous) != hasFailed(r.Bundle) || r.Previous.Incomplete != r.Bundle.Incomplete ||
		slices.ContainsFunc(r.Steps, func(s *Step) bool { return !s.IsUnchanged }) || len(r.adopted) > 0 ||
		r.Bundle.Incomplete && r.Bundle.Sync != nil && r.Previous.Sync != nil && !reflect.DeepEqual(r.Bundle.Sync.Declaration.Content, r.Previous.Sync.Declaration.Content)
}

// anchor returns the earlier self of the run's bundle, or of the nearest above it that has one.
func (r *Run) anchor() *bundle.Bundle {
	for b := r.Bundle; b != nil; b = b.Parent() {
		if old := r.rehearsal.base.Previous[b]; old != nil {
			return old
		}
	}
	return nil
}

// isThereAlready reports whether the base has left what a source provides, in a form that will do.
func (s Source) isThereAlready(accept func(Source) bool) bool {
	if s.Step == nil || !s.Step.Stands() {
		return false
	}
	old := s
	if old.Item = s.Step.Previous; s.Made != nil && !s.Step.IsUnchanged {
		made := cluster.Provisions(old.Item)
		at := slices.IndexFunc(made, func(provision cluster.Provision) bool { return provision.ID == s.Made.ID })
		if at < 0 {
			return false
		}
		old.Made = &made[at]
	}
	return accept == nil || accept(old)
}

// isOutdated reports whether a source is the snapshot's copy of an object that the base and this change both write.
func (r *Run) isOutdated(source Source) bool {
	if source.Timing != Held || r.rehearsal.base.Previous == nil {
		return false
	}
	now := r.peers.Last(source.Item.ID)
	return now != nil && r.StepOf(now).Stands() && !r.StepOf(now).SkipsExisting
}
