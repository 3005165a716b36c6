package rehearsal

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cache"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/parallel"
)

// site is a target, made ready for the runs that share it.
type site struct {
	server   *apiserver.Server
	existing *cluster.Index
	// inhabited are the namespaces in which the cluster holds something, and which must then exist.
	inhabited map[string]bool
	// kinds are those of which the cluster holds an object, and which it must then serve.
	kinds map[schema.GroupVersionKind]bool
	// supplied are the CRDs that the user gave for their schemas alone.
	supplied map[schema.GroupKind]*manifest.Object
	// implied is what a cluster must have for Flux or Argo CD to apply anything.
	implied cluster.Assumed
	// creators are the workloads that may create something, by the namespace where they may.
	creators map[string][]creator
}

func newSite(target *Target, implied cluster.Assumed, verdicts *cache.Cache) *site {
	made := &site{
		server: apiserver.New(target.Version, target.Schemas).WithCache(verdicts), implied: implied,
		inhabited: map[string]bool{}, kinds: map[schema.GroupVersionKind]bool{},
		supplied: definitionsByKind(target.Schemas.Definitions()),
	}
	held := definitionsByKind(target.Existing)
	items := make([]*cluster.Item, len(target.Existing))
	for i, object := range target.Existing {
		items[i] = cluster.NewItem(object, "default", target.Version, held[object.GVK().GroupKind()])
		made.inhabited[items[i].Namespace], made.kinds[object.GVK()] = true, true
	}
	made.existing = cluster.NewIndex(items)
	return made
}

func definitionsByKind(objects []*manifest.Object) map[schema.GroupKind]*manifest.Object {
	definitions := map[schema.GroupKind]*manifest.Object{}
	for _, object := range objects {
		if cluster.IsDefinition(object) {
			definitions[cluster.DefinedKind(object)] = object
		}
	}
	return definitions
}

// prepare makes the runs and their steps, and indexes them.
func (h *Rehearsal) prepare(ctx context.Context, request Request, verdicts *cache.Cache) {
	sites, implied := map[*Target]*site{}, impliedBy(request.Bundles)
	h.unrendered, h.namespaceMakers = map[string][]*Run{}, map[string][]*Run{}
	for _, found := range request.Bundles {
		target := request.TargetOf(found)
		if sites[target] == nil {
			sites[target] = newSite(target, implied, verdicts)
		}
		run := &Run{Bundle: found, Target: target, rehearsal: h, site: sites[target], applier: applierOf(found.Applier)}
		h.all = append(h.all, run)
		if found.CreatesNamespace {
			h.namespaceMakers[found.Namespace] = append(h.namespaceMakers[found.Namespace], run)
		}
		h.noteUnrendered(run)
	}
	h.all = inOrder(h.all)
	definitions := h.definitions()
	parallel.Each(ctx, h.all, func(run *Run) { run.makeSteps(ctx, definitions) })
	if ctx.Err() != nil {
		h.all = nil
		return
	}
	var items []*cluster.Item
	h.steps = map[*cluster.Item]*Step{}
	for _, run := range h.all {
		for _, step := range run.Steps {
			h.steps[step.Item] = step
		}
		items = append(items, run.index.Items...)
		if slices.ContainsFunc(run.index.Items, isGate) {
			h.gated = append(h.gated, run)
		}
	}
	if len(h.all) == 1 {
		h.index = h.all[0].index
	} else {
		h.index = cluster.NewIndex(items)
	}
}

// impliedBy returns the API groups and namespaces of the controllers that apply the bundles.
func impliedBy(bundles []*bundle.Bundle) cluster.Assumed {
	var implied cluster.Assumed
	uses := func(applier bundle.Applier) bool {
		return slices.ContainsFunc(bundles, func(found *bundle.Bundle) bool {
			return found.Applier == applier || found.Sync != nil && controllerOf(found.Sync) == applier
		})
	}
	if uses(bundle.Flux) {
		implied.APIGroups = append(implied.APIGroups, "*.toolkit.fluxcd.io", "source.extensions.fluxcd.io")
		implied.Namespaces = append(implied.Namespaces, "flux-system")
	}
	if uses(bundle.ArgoCD) {
		implied.APIGroups = append(implied.APIGroups, argoGroup)
		implied.Namespaces = append(implied.Namespaces, "argocd")
	}
	return implied
}

func controllerOf(sync *bundle.Sync) bundle.Applier {
	if sync.Declaration.GVK().Group == argoGroup {
		return bundle.ArgoCD
	}
	return bundle.Flux
}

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

func (h *Rehearsal) definitions() definitionCatalog {
	catalog := definitionCatalog{map[schema.GroupKind][]ownedDefinition{}, map[*Run]map[*manifest.Object]*cluster.Item{}}
	for _, run := range h.all {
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
	const own, earlier, held, unserved = 1 << 20, 1 << 19, 1 << 18, 1 << 21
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
	for _, supply := range run.site.existing.Supplies(cluster.KindID(gvk.GroupKind())) {
		consider(supply.Item, held)
	}
	for _, candidate := range c.byKind[gvk.GroupKind()] {
		switch {
		case candidate.run == run:
			consider(candidate.item, own)
		case run.Follows(candidate.run):
			consider(candidate.item, earlier)
		default:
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

func (r *Run) makeSteps(ctx context.Context, catalog definitionCatalog) {
	definitions := map[schema.GroupVersionKind]*cluster.Item{}
	if len(catalog.byKind) > 0 || len(r.site.existing.Items) > 0 {
		for _, object := range r.Bundle.Objects {
			gvk := object.GVK()
			if _, ok := definitions[gvk]; !ok {
				definitions[gvk] = catalog.definitionFor(r, gvk)
			}
		}
	}
	r.Steps = parallel.Map(ctx, r.Bundle.Objects, func(object *manifest.Object) *Step {
		return r.newStep(object, definitions[object.GVK()], catalog.byObject[r][object])
	})
	if ctx.Err() != nil {
		return
	}
	r.applier.arrange(r)
	items := make([]*cluster.Item, len(r.Steps))
	for i, step := range r.Steps {
		step.Index, items[i] = i, step.Item
	}
	r.applier.schedule(r.Steps)
	r.index = cluster.NewIndex(items)
}

func (r *Run) newStep(object *manifest.Object, definition, item *cluster.Item) *Step {
	step := &Step{Object: object, Run: r, Outcome: Applied, definition: definition, sending: sending{mode: r.applier.mode}}
	step.Definition = r.site.supplied[object.GVK().GroupKind()]
	if definition != nil {
		step.Definition = definition.Object
	}
	if item == nil {
		item = cluster.NewItem(object, cmp.Or(r.Bundle.Namespace, "default"), r.Target.Version, step.Definition)
	}
	if !item.Custom {
		step.Definition, step.definition = nil, nil
	}
	step.Item, step.Namespace = item, item.Namespace
	if object.Name() != "" {
		step.Existing = r.site.existing.Last(item.ID)
	}
	return step
}
