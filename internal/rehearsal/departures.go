package rehearsal

import (
	"context"
	"fmt"
	"slices"

	"github.com/slipway-lint/slipway/internal/applier"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/internal/render/argocd"
)

// Departure is an object that was applied before, and that its bundle no longer holds.
type Departure struct {
	// Op deletes or orphans it.
	*applier.Op
	// From applied it. It is a bundle of the base if IsInBase, and else the snapshot shows the object.
	From     *bundle.Bundle
	IsInBase bool
	// Run is the apply that lets it go. It is nil where a whole root is gone, which nobody applies any more.
	Run *Run
	// With is the declaration, Namespace or CRD that takes it along, if one does.
	With *Departure
	// MovedTo is the step by which another bundle takes it over.
	MovedTo *Step
	Doubts  finding.Doubts
}

// IsDeleted reports whether the object is gone in the end.
func (d *Departure) IsDeleted() bool { return d.Action == applier.Delete && d.MovedTo == nil }

// MayBeRecreated reports whether an object that has moved is deleted, if its earlier owner comes first.
func (d *Departure) MayBeRecreated() bool {
	// Flux and Argo CD leave what another has marked as its own. Helm does not look.
	return d.Action == applier.Delete && d.MovedTo != nil && (d.From.IsByHelm() || !d.Run.Follows(d.MovedTo.Run))
}

// IsReinstalled reports whether Flux uninstalls the object's release, and then installs it under another name.
func (d *Departure) IsReinstalled() bool {
	return d.Action == applier.Delete && d.MovedTo != nil && d.MovedTo.Run.rehearsal.base.Reinstalled[d.From] == d.MovedTo.Run.Bundle
}

// leave notes an operation on an object that the run's bundle no longer holds.
func (r *Run) leave(op *applier.Op) {
	d := &Departure{Op: op, From: r.Bundle, Run: r, Doubts: r.Bundle.Doubts().And(r.Bundle.ObjectDoubts)}
	if old := r.Previous; old != nil {
		d.From, d.IsInBase = old, true
		if r.IsHelmRelease() && old.Release != nil && !r.Bundle.Release.Named && old.Release.Name != r.Bundle.Release.Name {
			d.Doubts = d.Doubts.With(finding.GuessedRelease, "the chart's new name stands in for that of the release")
		}
	}
	if op.Item.Object.Provisional || r.Bundle.Release != nil && r.Bundle.Release.ValuesUnknown {
		d.Doubts = d.Doubts.And(finding.ProvisionalDoubts)
	}
	if slices.ContainsFunc(r.Steps, func(s *Step) bool { return s.Previous == nil && s.Item.Kind == op.Item.Kind && s.Item.HasUnknownName() }) {
		d.Doubts = d.Doubts.With(finding.UnknownValue, "an object whose name holds a variable may be the same one")
	}
	r.Departures = append(r.Departures, d)
}

// followDepartures works out what becomes of all that the change takes away, once each run is planned.
func (h *shared) followDepartures(ctx context.Context, request Request, replan func(*Run)) {
	h.runOf = make(map[*bundle.Bundle]*Run, len(h.runs))
	for _, run := range h.runs {
		h.runOf[run.Bundle], h.departures = run, append(h.departures, run.Departures...)
	}
	done := map[*bundle.Bundle]bool{}
	for _, old := range h.base.Bundles {
		h.remove(old, request, done)
	}
	if len(h.departures) == 0 {
		return
	}
	takers := h.findTakers()
	parallel.Each(ctx, takers, func(run *Run) {
		departures := run.Departures
		run.Steps = nil
		replan(run)
		run.Departures = departures
	})
	h.noteMoves()
	h.indexDepartures()
}

// remove gives the objects of a bundle that is gone their departures, after those of its parent.
func (h *shared) remove(old *bundle.Bundle, request Request, done map[*bundle.Bundle]bool) {
	if old == nil || done[old] || h.base.Next[old] != nil {
		return
	}
	done[old] = true
	h.remove(old.Parent(), request, done)
	var run *Run
	for above := old.Parent(); above != nil && run == nil; above = above.Parent() {
		run = h.runOf[h.base.Next[above]]
	}
	if run != nil && !run.KnowsDeletions() {
		return
	}
	target := request.TargetOf(old)
	by := applier.For(old, cluster.NewState(cluster.Contents{Version: target.Version}))
	var items []*cluster.Item
	for _, object := range old.Objects {
		if item := h.placeInBase(object, old, target); by.Leaves(item) {
			items = append(items, item)
		}
	}
	cause, isUninstalled := h.causeOfRemoval(old)
	isUninstalled = isUninstalled && run != nil && by.Cascades()
	for _, op := range by.Plan(items, nil) {
		d := &Departure{Op: op, From: old, IsInBase: true, Run: run, Doubts: old.Doubts().And(old.ObjectDoubts)}
		if !isUninstalled {
			op.Action = applier.Orphan
		} else if op.Action == applier.Delete && cause != nil {
			d.With, d.Doubts = cause, d.Doubts.And(cause.Doubts)
		}
		if op.Item.Object.Provisional {
			d.Doubts = d.Doubts.And(finding.ProvisionalDoubts)
		}
		if h.departures = append(h.departures, d); run != nil {
			run.Departures = append(run.Departures, d)
		}
	}
}

// causeOfRemoval reports whether the declaration of a bundle that is gone is deleted, and by which departure.
func (h *shared) causeOfRemoval(old *bundle.Bundle) (cause *Departure, isDeleted bool) {
	if old.Parent() == nil {
		return nil, false
	}
	if h.base.Reinstalled[old] != nil {
		return nil, true
	}
	written, set := old.Sync.Declaration, argocd.Application{Object: old.Sync.Declaration}.Set()
	if set != nil {
		written = set
	}
	for _, d := range h.departures {
		if object := d.Item.Object; d.From == old.Parent() && object.Kind() == written.Kind() && object.Name() == written.Name() && object.Namespace() == written.Namespace() {
			return d, d.Action == applier.Delete
		}
	}
	if set == nil {
		return nil, false
	}
	// The set stays. If it still generates that name, the Application has only got another destination.
	parent := h.base.Next[old.Parent()]
	return nil, argocd.DeletesApplications(set) && !slices.ContainsFunc(h.runs, func(run *Run) bool {
		return run.Bundle.Parent() == parent && run.Bundle.Sync != nil && run.Bundle.Sync.Declaration.Name() == old.Sync.Declaration.Name()
	})
}

// witnesses reports whether an object departs from what may be the run's cluster.
func (r *Run) witnesses(d *Departure) bool {
	h := r.rehearsal
	switch next := h.runOf[h.base.Next[d.From]]; {
	case !d.IsInBase:
		return r.sees(d.Run)
	case next != nil:
		return r.sees(next)
	case !r.Bundle.Cluster.MayBe(d.From.Cluster):
		return false
	case r.anchor() != nil:
		// A parent may be in another cluster than what it declares, so only its choice counts.
		return (&bundle.Bundle{Choice: r.anchor().Choice}).SharesClusterWith(&bundle.Bundle{Choice: d.From.Choice})
	}
	return r.Bundle.Choice == nil
}

// surelyWitnesses is for a run that witnesses a departure. That nothing tells two clusters apart is not enough.
func (r *Run) surelyWitnesses(d *Departure) bool {
	b, from := r.Bundle, d.From
	switch {
	case from == b || from == r.Previous:
		return true
	case b.Sync == nil || from.Sync == nil:
		return b.Sync == from.Sync && b.Stage != from.Stage
	case b.IsByHelmfile() || from.IsByHelmfile():
		return b.Sync.Helmfile == from.Sync.Helmfile && b.Cluster == from.Cluster
	}
	isSameDestination := b.Cluster.Name != "" && b.Cluster.Name == from.Cluster.Name || b.Cluster.Server != "" && b.Cluster.Server == from.Cluster.Server
	return isSameDestination && (b.Top() == from.Top() || r.rehearsal.base.Previous[b.Top()] == from.Top() || b.Cluster.Folder != "" && b.Cluster.Folder == from.Cluster.Folder)
}

// isLeftBehindBy reports whether the run holds an object only because its files stay, when no declaration reaches them any more.
func (r *Run) isLeftBehindBy(d *Departure) bool {
	base := r.rehearsal.base
	return !r.Bundle.IsDeployed() || d.IsInBase && d.From.Sync != nil && (r.Bundle.Sync == nil || r.anchor() == nil && base.Next[d.From.Top()] != nil)
}

// findTakers returns the runs that take over what another bundle has let go, and tells them of it.
func (h *shared) findTakers() (takers []*Run) {
	leaving := map[cluster.ID][]*Departure{}
	for _, d := range h.departures {
		leaving[d.Item.ID] = append(leaving[d.Item.ID], d)
	}
	for _, run := range h.runs {
		for _, step := range run.Steps {
			for _, d := range leaving[step.Item.ID] {
				switch {
				case d.From == run.Previous || d.From == run.Bundle || !run.witnesses(d):
				case run.isLeftBehindBy(d):
					step.IsLeftBehind, run.leavesBehind = step.Previous == nil, true
				case step.Previous != nil && (d.Action == applier.Orphan || !run.surelyWitnesses(d)) && d.From.Sync != nil:
				default:
					d.MovedTo = step
					run.adopt(d, step)
				}
			}
		}
		if len(run.adopted) > 0 {
			takers = append(takers, run)
		}
	}
	return takers
}

// adopt notes that a step updates the object of another bundle, unless that is gone by then or was never applied.
func (r *Run) adopt(d *Departure, step *Step) {
	isNewlyDeclared := d.From.Sync == nil && r.Bundle.Sync != nil
	if !d.IsInBase || step.Previous != nil || isNewlyDeclared || r.rehearsal.base.Reinstalled[d.From] == r.Bundle && d.Action == applier.Delete {
		return
	}
	earlier := applier.Earlier{Item: d.Item, Lasts: true, Owner: d.From, Doubts: d.Doubts}
	switch {
	case d.Action == applier.Delete:
		earlier.Doubts = earlier.Doubts.With(finding.Race, d.From.Name+" may delete it first")
	case !r.surelyWitnesses(d) && (r.Previous == nil || r.rehearsal.base.Next[d.From] == nil):
		earlier.Doubts = earlier.Doubts.With(finding.UnorderedBundle, d.From.Name+" may have gone to another cluster")
	}
	if r.adopted == nil {
		r.adopted = map[cluster.ID]applier.Earlier{}
	}
	r.adopted[step.Item.ID] = earlier
}

// noteMoves points each move at its step as it was planned anew.
func (h *shared) noteMoves() {
	for _, d := range h.departures {
		if d.MovedTo == nil {
			continue
		}
		steps := d.MovedTo.Run.Steps
		if at := slices.IndexFunc(steps, func(s *Step) bool { return s.Object == d.MovedTo.Object }); at >= 0 {
			d.MovedTo = steps[at]
		}
		d.MovedTo.IsReinstalled = d.MovedTo.IsReinstalled || d.IsReinstalled()
	}
}

// indexDepartures also lets a deleted Namespace or CRD take the orphans in it along.
func (h *shared) indexDepartures() {
	h.departed = map[cluster.ID][]*Departure{}
	for _, d := range h.departures {
		if h.base.IsPartial && d.IsInBase {
			d.Doubts = d.Doubts.With(finding.UnrenderedPart, "a changed file outside the PATHs may take it over")
		}
		if d.MovedTo != nil || d.Item.HasUnknownName() {
			continue
		}
		h.departed[d.Item.ID] = append(h.departed[d.Item.ID], d)
		for _, made := range cluster.Provisions(d.Item) {
			h.departed[made.ID] = append(h.departed[made.ID], d)
		}
	}
	for _, d := range h.departures {
		if d.Action != applier.Orphan || d.MovedTo != nil {
			continue
		}
		for _, holder := range slices.Concat(h.departed[cluster.NamespaceID(d.Item.Namespace)], h.departed[cluster.KindID(d.Item.GroupKind())]) {
			if holder.IsDeleted() && (holder.From == d.From || holder.From.Top() == d.From.Top() && holder.From.Cluster == d.From.Cluster) {
				d.Action, d.With, d.Doubts = applier.Delete, holder, holder.Doubts
			}
		}
	}
}

// stateOf returns the run's cluster without what is surely deleted from it. Runs that lose the same share one.
func (h *shared) stateOf(run *Run, states map[string]*cluster.State) *cluster.State {
	var deleted []cluster.ID
	key := fmt.Appendf(nil, "%p", run.state)
	for i, d := range h.departures {
		if d.IsDeleted() && len(d.Doubts) == 0 && !cluster.IsInEveryNamespace(d.Item.ID) && run.witnesses(d) && run.surelyWitnesses(d) && !run.isLeftBehindBy(d) {
			deleted, key = append(deleted, d.Item.ID), fmt.Append(key, " ", i)
		}
	}
	if states[string(key)] == nil {
		states[string(key)] = run.state.Without(deleted...)
	}
	return states[string(key)]
}

// Contents returns what is known to be in a Namespace or of a CRD's kind, and so goes with it.
func (d *Departure) Contents() (contents []*cluster.Item) {
	r, seen := d.Run, map[cluster.ID]bool{}
	items := slices.Concat(r.start.Held.Items(), r.peers.Items())
	for _, other := range r.rehearsal.departures {
		if r.witnesses(other) {
			items = append(items, other.Item)
		}
	}
	for _, item := range items {
		isInside := d.Item.Is(cluster.KindNamespace) && item.Namespace == d.Item.Name ||
			d.Item.Is(cluster.KindDefinition) && item.GroupKind() == cluster.DefinedKind(d.Item.Object)
		if isInside && !seen[item.ID] {
			seen[item.ID], contents = true, append(contents, item)
		}
	}
	return contents
}
