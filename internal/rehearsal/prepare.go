package rehearsal

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/applier"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/parallel"
)

// prepare makes the runs, has their appliers plan, and indexes what they apply.
func (h *shared) prepare(ctx context.Context, request Request) {
	h.addRuns(request)
	definitions := h.definitions()
	plan := func(run *Run) { run.plan(ctx, definitions) }
	if parallel.Each(ctx, h.runs, plan); ctx.Err() == nil {
		h.followDepartures(ctx, request, plan)
	}
	if ctx.Err() != nil {
		h.runs = nil
		return
	}
	h.indexRuns()
	h.notePresumptions()
	states := map[string]*cluster.State{}
	for _, run := range h.runs {
		run.look(h.stateOf(run, states))
	}
}

func (h *shared) addRuns(request Request) {
	var namespaces, groups []string
	for _, b := range request.Bundles {
		if needed, served := applier.Prerequisites(b); len(needed) > 0 && !slices.Contains(namespaces, needed[0]) {
			namespaces, groups = append(namespaces, needed...), append(groups, served...)
		}
	}
	states, opened := map[*Target]*cluster.State{}, map[*Target]*Target{}
	h.unrendered, h.namespaceCreators = map[string][]*Run{}, map[string][]*Run{}
	for _, b := range request.Bundles {
		target := h.targetOf(b, request.TargetOf(b), opened)
		if states[target] == nil {
			contents := target.Contents
			contents.Assumed = contents.Assumed.With(namespaces, groups)
			states[target] = cluster.NewState(contents)
		}
		run := &Run{Bundle: b, Previous: h.base.Previous[b], Target: target, rehearsal: h, state: states[target], applier: applier.For(b, states[target])}
		h.runs = append(h.runs, run)
		if b.CreatesNamespace {
			h.namespaceCreators[b.Namespace] = append(h.namespaceCreators[b.Namespace], run)
		}
		h.noteUnrendered(run)
	}
	h.runs = inOrder(h.runs)
}

func (h *shared) indexRuns() {
	var items []*cluster.Item
	h.steps = map[*cluster.Item]*Step{}
	for i, run := range h.runs {
		for _, step := range run.Steps {
			h.steps[step.Item], step.Item.Owner = step, i
		}
		items = append(items, run.index.Items()...)
		if slices.ContainsFunc(run.index.Items(), configuresAdmission) {
			h.admitting = append(h.admitting, run)
		}
	}
	if len(h.runs) == 1 {
		h.index = h.runs[0].index
	} else {
		h.index = cluster.NewIndex(items)
	}
}

// viewpoint is all that decides which bundles share a cluster with one.
type viewpoint struct {
	cluster bundle.Cluster
	choice  *bundle.Choice
}

// look gives the run its view of the cluster. A need lasts, so what is deleted at any time in
// this change meets none.
func (r *Run) look(state *cluster.State) {
	r.start, r.state, r.peers, r.isChanged = r.state, state, r.index, r.differsFromBase()
	r.indexes = []*cluster.Index{r.index, r.state.Held}
	if h := r.rehearsal; h.index != r.index {
		r.peers = h.views.Get(viewpoint{r.Bundle.Cluster, r.Bundle.Choice}, func() *cluster.Index { return h.index.Where(r.seesItem) })
		r.indexes = append(r.indexes, r.peers)
	}
}

// plan places the bundle's objects in the cluster, and makes a step of each apply.
func (r *Run) plan(ctx context.Context, catalog definitionCatalog) {
	definitions := map[schema.GroupVersionKind]*cluster.Item{}
	if len(catalog.byKind) > 0 || len(r.state.Held.Items()) > 0 {
		for _, object := range r.Bundle.Objects {
			gvk := object.GVK()
			if _, ok := definitions[gvk]; !ok {
				definitions[gvk] = catalog.definitionFor(r, gvk)
			}
		}
	}
	supplied := cluster.DefinitionsByKind(r.Target.Schemas.Definitions())
	definitionOf := func(object *manifest.Object) (*manifest.Object, *cluster.Item) {
		gvk := object.GVK()
		if item := definitions[gvk]; item != nil {
			return item.Object, item
		}
		return supplied[gvk.GroupKind()], nil
	}
	items := parallel.Map(ctx, r.Bundle.Objects, func(object *manifest.Object) *cluster.Item {
		if item := catalog.byObject[r][object]; item != nil {
			return item
		}
		definition, _ := definitionOf(object)
		return cluster.NewItem(object, cmp.Or(r.Bundle.Namespace, "default"), r.Target.Version, definition).Under(r.Target.Kinds)
	})
	if ctx.Err() != nil {
		return
	}
	before := r.recall(items)
	for i, op := range r.applier.Plan(before, items) {
		if op.Action != applier.Apply {
			r.leave(op)
			continue
		}
		step := &Step{Op: op, Object: op.Item.Object, Namespace: op.Item.Namespace, Run: r, Index: i, Outcome: Applied}
		if op.Item.Custom {
			step.Definition, step.definition = definitionOf(step.Object)
		}
		r.Steps, items[i] = append(r.Steps, step), op.Item
	}
	r.index = cluster.NewIndex(items)
}
