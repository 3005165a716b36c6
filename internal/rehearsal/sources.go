package rehearsal

import (
	"iter"
	"slices"

	"github.com/slipway-lint/slipway/internal/cluster"
)

// Timing is when an item comes to exist, as one run sees it.
type Timing int

// An item is held by the cluster, is the run's own, or is that of a run before it, after it or
// in no known order with it.
const (
	Held Timing = iota
	Own
	Before
	After
	Unordered
)

// Source is one way that an object comes to exist, and when.
type Source struct {
	cluster.Supply
	// Step is nil for what the cluster holds.
	Step   *Step
	Timing Timing
}

func (r *Run) sourceOf(supply cluster.Supply) Source {
	source := Source{Supply: supply, Step: r.StepOf(supply.Item), Timing: Unordered}
	switch {
	case source.Step == nil:
		source.Timing = Held
	case source.Step.Run == r:
		source.Timing = Own
	case r.Follows(source.Step.Run):
		source.Timing = Before
	case source.Step.Run.Follows(r):
		source.Timing = After
	}
	return source
}

// sources yields the ways that an object comes to exist, the run's own first.
func (r *Run) sources(id cluster.ID) iter.Seq[Source] {
	return func(yield func(Source) bool) {
		for _, index := range r.Indexes() {
			for supply := range index.Supplies(id) {
				if source := r.sourceOf(supply); (source.Timing != Own || index == r.index) && !yield(source) {
					return
				}
			}
		}
	}
}

// Standing is how a need stands at some step.
type Standing int

// The standings, from the best to the worst.
const (
	Met Standing = iota
	// Blocked means that what provides it comes first, but fails or may fail.
	Blocked
	// Racing means that what provides it comes first, and may not have taken effect.
	Racing
	// Late means that what provides it comes after.
	Late
	// InOtherBundle means that a bundle in no known order provides it.
	InOtherBundle
	Missing
)

// Answer is how a need stands, and the source that decides it.
type Answer struct {
	Standing Standing
	Source   Source
	// Elsewhere is true when a bundle in no known order may meet the need.
	Elsewhere bool
}

// find says how a need stands just before the step at index at. accept may narrow the sources.
func (r *Run) find(at int, id cluster.ID, accept func(Source) bool) Answer {
	best := Answer{Standing: Missing}
	if accept == nil && r.presumes(id) {
		return Answer{}
	}
	elsewhere := false
	for source := range r.sources(id) {
		if accept != nil && (!accept(source) || r.isOutdated(source)) {
			continue
		}
		standing := source.standingAt(at)
		if standing == Met || source.isThereAlready(accept) {
			return Answer{Source: source}
		}
		elsewhere = elsewhere || standing == InOtherBundle
		if standing < best.Standing || standing == InOtherBundle && best.Standing == Late && best.Source.Timing == After {
			best = Answer{Standing: standing, Source: source}
		}
	}
	best.Elsewhere = elsewhere
	return best
}

func (s Source) standingAt(at int) Standing {
	switch {
	case s.Timing == Held:
		return Met
	case s.Timing == Unordered:
		return InOtherBundle
	case s.Timing == After || s.Timing == Own && s.Step.Index >= at:
		return Late
	case s.Step.Outcome != Applied:
		return Blocked
	}
	return Met
}

// presumes reports whether an object is there although no manifest shows it.
func (r *Run) presumes(id cluster.ID) bool {
	return id.Kind == cluster.KindNamespace && r.createsNamespace(id.Name) || r.state.Presumes(id)
}

// mayBeNamed reports whether an object in the input has a name or a namespace that is filled in only
// later, and may turn out to be id's.
func (r *Run) mayBeNamed(id cluster.ID) bool {
	for source := range r.sources(id) {
		if source.Made == nil && source.Item.ID != id {
			return true
		}
	}
	return false
}

// createsNamespace reports whether the applier of this run, or of one in the input, creates a namespace.
func (r *Run) createsNamespace(name string) bool {
	return slices.ContainsFunc(r.rehearsal.namespaceCreators[name], func(other *Run) bool { return r.sees(other) && !other.Follows(r) })
}

// inForce returns the items of a kind that are the run's own or are there before it. Of those
// with one name, it returns the one applied last.
func (r *Run) inForce(kind cluster.ID) []Source {
	var found []Source
	for _, index := range r.Indexes() {
		for _, item := range index.OfKind(kind.GroupKind(), kind.Namespace) {
			source := r.sourceOf(cluster.Supply{Item: item})
			if source.Timing > Before || source.Step != nil && (source.Step.Skipped || source.Step.Outcome == Refused) {
				continue
			}
			same := slices.IndexFunc(found, func(other Source) bool { return other.Item.ID == item.ID })
			switch {
			case same < 0:
				found = append(found, source)
			case source.Step != nil && (found[same].Step == nil || found[same].Step.Precedes(source.Step)):
				found[same] = source
			}
		}
	}
	return found
}
