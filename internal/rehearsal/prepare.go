package rehearsal

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/applier"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/parallel"
)

// prepare makes the runs, has their appliers plan, and indexes what they apply.
func (h *shared) prepare(ctx context.Context, request Request) {
	h.addRuns(request)
	definitions := h.definitions()
	parallel.Each(ctx, h.runs, func(run *Run) {
		var before []*cluster.Item
		if request.Before != nil {
			before = request.Before(run.Bundle)
		}
		run.plan(ctx, definitions, before)
	})
	if ctx.Err() != nil {
		h.runs = nil
		return
	}
	h.indexRuns()
	for _, run := range h.runs {
		run.look(h.deletedFor(run))
	}
}

func (h *shared) addRuns(request Request) {
	var namespaces, groups []string
	for _, b := range request.Bundles {
		if needed, served := applier.Prerequisites(b); len(needed) > 0 && !slices.Contains(namespaces, needed[0]) {
			namespaces, groups = append(namespaces, needed...), append(groups, served...)
		}
	}
	states := map[*Target]*cluster.State{}
	h.unrendered, h.namespaceCreators = map[string][]*Run{}, map[string][]*Run{}
	for _, b := range request.Bundles {
		target := request.TargetOf(b)
		if states[target] == nil {
			contents := target.Contents
			contents.Assumed = contents.Assumed.With(namespaces, groups)
			states[target] = cluster.NewState(contents)
		}
		run := &Run{Bundle: b, Target: target, rehearsal: h, state: states[target], applier: applier.For(b, states[target])}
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
		if len(run.Deletions) > 0 {
			h.deleting = append(h.deleting, run)
		}
	}
	if len(h.runs) == 1 {
		h.index = h.runs[0].index
	} else {
		h.index = cluster.NewIndex(items)
	}
}

// deletedFor returns what the appliers of a run's cluster delete from it.
func (h *shared) deletedFor(run *Run) []cluster.ID {
	var deleted []cluster.ID
	for _, other := range h.deleting {
		for _, op := range other.Deletions {
			if run.sees(other) {
				deleted = append(deleted, op.Item.ID)
			}
		}
	}
	return deleted
}

// look gives the run its view of the cluster. A need lasts, so what is deleted at any time in
// this change meets none.
func (r *Run) look(deleted []cluster.ID) {
	r.state, r.peers = r.state.Without(deleted...), r.index
	r.indexes = []*cluster.Index{r.index, r.state.Held}
	if h := r.rehearsal; h.index != r.index {
		r.peers = h.index.Where(r.seesItem)
		r.indexes = append(r.indexes, r.peers)
	}
}

// plan places the bundle's objects in the cluster, and makes a step of each apply.
func (r *Run) plan(ctx context.Context, catalog definitionCatalog, before []*cluster.Item) {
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
		return cluster.NewItem(object, cmp.Or(r.Bundle.Namespace, "default"), r.Target.Version, definition)
	})
	if ctx.Err() != nil {
		return
	}
	for i, op := range r.applier.Plan(before, items) {
		if op.Action == applier.Delete {
			r.Deletions = append(r.Deletions, op)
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
