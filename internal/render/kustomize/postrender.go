package kustomize

import (
	"context"
	"slices"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
)

// PostRender lays an overlay over rendered objects, as a post-renderer of Helm does. lacksObjects
// is true when the real rendering may hold more of them.
func (b *Builder) PostRender(ctx context.Context, objects []*manifest.Object, overlay *Overlay, lacksObjects bool) render.Result {
	p := b.newPlan(ctx, Request{Overlay: overlay})
	k := p.standIn(".")
	root := p.addLayer(nil, ".", k, []settings{k.settings})
	p.result.Incomplete = lacksObjects
	in := p.addObjects(p.add(root, &step{at: k.at(""), provides: true, missing: lacksObjects}), objects)
	for _, each := range layOver(k.settings, overlay) {
		p.addPatches(root, each)
		p.addJSONPatches(root, each)
		p.addWorkloadSettings(root, each)
	}
	if p.stopped {
		return p.result
	}
	built := p.outcome(root)
	p.result.Objects = p.assemble(built)
	before := map[string]*manifest.Object{}
	for _, object := range in.manifests().Objects {
		before[identityOf(object.Root())] = object
	}
	for _, object := range p.result.Objects {
		if h, ok := object.Origin.(*history); ok && len(h.marks) > 0 && before[h.marks[0].Identity] != nil {
			was := before[h.marks[0].Identity]
			object.Unknown, object.Provisional = slices.Concat(was.Unknown, object.Unknown), was.Provisional
			object.MayDifferInUpgrade = was.MayDifferInUpgrade
		}
	}
	p.result.Incomplete = built.faults > 0 || p.stopped || slices.ContainsFunc(p.steps, func(s *step) bool { return s.failed })
	return p.result
}

// addObjects makes a step give objects that were rendered elsewhere, and keeps their origins.
func (p *plan) addObjects(s *step, objects []*manifest.Object) *input {
	in := p.tree.newInput("", chartText(objects))
	in.manifests = func() *manifest.File { return &manifest.File{Objects: objects} }
	p.use(in)
	p.spend(usage{bytes: len(in.data)})
	s.readsResources(in)
	return in
}
