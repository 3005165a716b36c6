package kustomize

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"path/filepath"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/vendored"
)

// resource is a file of objects.
type resource struct {
	input *input
	// salvaged is what is left of a broken file.
	salvaged *markable
	// whole is true when its CRD schemas must go through the library too.
	whole bool
	// openKeys lead to the places in them that JSON patches edit.
	openKeys []string
}

// addRoot plans the whole build. It returns nil if there is nothing to build.
func (p *plan) addRoot() *layer {
	dir := path.Clean(filepath.ToSlash(p.request.Dir))
	var k *kustomization
	if !p.request.IsGenerated {
		k = p.tree.kustomizationIn(dir)
	}
	if k == nil {
		k = p.standIn(dir)
	} else if p.request.AsFlux {
		k = asFluxRewrites(k)
	}
	// Flux fills in an empty root, and so does any overlay.
	filled := p.request.MayBeEmpty || p.request.Overlay != nil && len(p.request.Overlay.Fields) > 0
	if k.fault != nil && (!k.empty || !filled) {
		p.stop(*k.fault)
		return nil
	}
	all := []settings{k.settings}
	if p.request.Overlay != nil {
		all = layOver(k.settings, p.request.Overlay)
		for _, refusal := range p.request.Overlay.Edit.refusals(k.settings, all[1]) {
			p.report(refusal)
		}
	}
	root := p.addLayer(nil, dir, k, all)
	if p.stopped {
		return nil
	}
	return root
}

// standIn makes a kustomization of Request.Resources. Each entry is placed at its own file.
func (p *plan) standIn(dir string) *kustomization {
	top := startOf(dir)
	if overlay := p.request.Overlay; overlay != nil && overlay.Declaration != nil {
		top = spotOf(overlay.Declaration)
	}
	k := &kustomization{settings: settings{at: func(string) spot { return spot{origin: top.origin} }}}
	for _, name := range p.request.Resources {
		if relative, err := filepath.Rel(dir, name); err == nil {
			name = relative
		}
		k.Resources = append(k.Resources, "./"+filepath.ToSlash(name))
	}
	return k
}

// addLayer plans a kustomization, in kustomize's own order. Later settings are laid over the first.
func (p *plan) addLayer(parent *layer, dir string, k *kustomization, all []settings) *layer {
	l := &layer{id: len(p.layers), dir: dir, parent: parent, scope: len(p.steps), top: spot{origin: k.at("").origin}}
	l.fixed = types.Kustomization{
		TypeMeta: k.TypeMeta, MetaData: &types.ObjectMeta{Name: "layer"},
		GeneratorOptions: k.GeneratorOptions, SortOptions: k.SortOptions, BuildMetadata: k.BuildMetadata,
	}
	l.namespace = cmp.Or(all[len(all)-1].Namespace, k.Namespace)
	if parent != nil {
		l.depth, l.namespace = parent.depth+1, cmp.Or(l.namespace, parent.namespace)
		if l.isComponent() {
			l.scope = parent.scope
		}
	}
	p.layers = append(p.layers, l)
	if k.input != nil {
		p.use(k.input)
		p.spend(usage{layers: 1, bytes: len(k.input.data)})
		for _, warning := range k.warnings {
			p.report(warning)
		}
	}
	p.refuseCharts(k)
	for _, phase := range []func(*layer, settings){
		p.addSchema, p.addResources, p.addConfigurations, p.addGenerators, p.addComponents, p.addPatches,
		p.addNames, p.addLabels, p.addJSONPatches, p.addWorkloadSettings, p.addReplacements, p.addTransformers, p.addVars,
	} {
		for _, each := range all {
			if !p.stopped {
				phase(l, each)
			}
		}
	}
	return l
}

func (p *plan) addResources(l *layer, k settings) {
	for i, reference := range k.Resources {
		p.addResource(l, reference, k.at("resources").item(i))
	}
	for i, reference := range k.Bases {
		p.addResource(l, reference, k.at("bases").item(i))
	}
}

func (p *plan) addResource(l *layer, reference string, at spot) {
	remote, _, isRemote := ParseRemote(reference)
	name := p.tree.join(l.dir, reference)
	// A local file wins over a name that only looks like a repository, such as web@v2/app.yaml.
	if _, err := p.tree.read(name); err == nil && !isHTTP(reference) {
		isRemote = false
	}
	outside := !p.tree.files.Allows(name) && path.Ext(path.Base(name)) == ""
	if remote.Kind == vendored.Git && isRemote || !isRemote && (outside || p.tree.files.IsFolder(name)) {
		p.addIncluded(l, reference, at, false)
		return
	}
	s := p.add(l, &step{at: at, provides: true})
	in, faults := p.open(l, reference, at)
	if in == nil {
		p.drop(s, faults...)
		return
	}
	s.readsResources(in)
}

func (s *step) readsResources(in *input) {
	s.resource = &resource{input: in}
	s.write = func(k *types.Kustomization) { k.Resources = append(k.Resources, virtualName(stepPrefix, s.id)) }
}

func (p *plan) addComponents(l *layer, k settings) {
	for i, reference := range k.Components {
		p.addIncluded(l, reference, k.at("components").item(i), true)
	}
}

// addIncluded plans a base or a component.
func (p *plan) addIncluded(l *layer, reference string, at spot, component bool) {
	s := &step{at: at, provides: true}
	if component {
		s.alters = everything
	}
	dir, faults := p.locateFolder(l, reference, at)
	if faults == nil {
		s.child, faults = p.enter(l, dir, reference, at, component)
	}
	p.add(l, s)
	if s.child == nil {
		p.drop(s, faults...)
		return
	}
	s.write = func(k *types.Kustomization) {
		if name := "../" + virtualName(layerPrefix, s.child.id); component {
			k.Components = append(k.Components, name)
		} else {
			k.Resources = append(k.Resources, name)
		}
	}
}

func (p *plan) locateFolder(l *layer, reference string, at spot) (string, []finding.Finding) {
	fail := func(format, remedy string) (string, []finding.Finding) {
		return "", []finding.Finding{failed(at, fmt.Sprintf(format, withoutCredentials(reference)), remedy)}
	}
	dir := p.tree.join(l.dir, reference)
	if remote, inner, ok := ParseRemote(reference); ok {
		checkout, faults := p.findRemote(remote, at, "base", reference)
		if faults != nil {
			return "", faults
		}
		if dir = path.Join(checkout, inner); !p.tree.within(dir, checkout) {
			return fail("%q leads out of its repository", "Name a folder in the repository.")
		}
	} else if reference == "" || filepath.IsAbs(reference) {
		return fail("%q is not a relative path", "Name the folder relative to this kustomization.")
	}
	if !p.tree.files.Allows(dir) {
		return "", []finding.Finding{skippedOutside(at, reference)}
	}
	for above := l; above != nil; above = above.parent {
		if p.tree.within(above.dir, dir) {
			return fail("%q makes a cycle: it is, or holds, a kustomization that led here", "Move the base into a folder beside its overlays.")
		}
	}
	return dir, nil
}

func (p *plan) enter(l *layer, dir, reference string, at spot, component bool) (*layer, []finding.Finding) {
	fail := func(format, remedy string) (*layer, []finding.Finding) {
		return nil, []finding.Finding{failed(at, fmt.Sprintf(format, withoutCredentials(reference)), remedy)}
	}
	k := p.tree.kustomizationIn(dir)
	switch {
	case p.stopped || p.ctx.Err() != nil:
		return nil, nil
	case l.depth >= maxDepth:
		p.stop(exceeded(at, fmt.Sprintf("its bases are nested deeper than the overlay depth limit of %d", maxDepth)))
		return nil, nil
	case k == nil && p.tree.lacks(dir):
		return fail("%q does not exist", "Correct the path, or remove the entry.")
	case k == nil && !p.tree.files.IsFolder(dir):
		return fail("%q is not a folder", "Correct the path, or remove the entry.")
	case k == nil:
		return fail("the folder %q has no kustomization file", "Add a kustomization.yaml to it, or list its files one by one.")
	case k.fault != nil:
		return nil, []finding.Finding{*k.fault}
	case component && k.Kind != types.ComponentKind:
		return fail("%q is listed as a component, but its kind is not Component", "List it under resources, or give it kind: Component.")
	case !component && k.Kind == types.ComponentKind:
		return fail("%q is a Component, which cannot be listed as a resource", "List it under components.")
	}
	return p.addLayer(l, dir, k, []settings{k.settings}), nil
}

// addSchema plans the openapi field.
func (p *plan) addSchema(l *layer, k settings) {
	if version, ok := k.OpenAPI["version"]; ok {
		l.fixed.OpenAPI = map[string]string{"version": version}
	}
	if reference, ok := k.OpenAPI["path"]; ok {
		p.addFileSetting(l, reference, k.at("openapi").field("path"), func(k *types.Kustomization, name string) {
			k.OpenAPI = map[string]string{"path": name}
		})
	}
}

func (p *plan) addConfigurations(l *layer, k settings) {
	for i, reference := range k.Configurations {
		p.addFileSetting(l, reference, k.at("configurations").item(i), func(k *types.Kustomization, name string) {
			k.Configurations = append(k.Configurations, name)
		})
	}
	for i, reference := range k.Crds {
		p.addFileSetting(l, reference, k.at("crds").item(i), func(k *types.Kustomization, name string) {
			k.Crds = append(k.Crds, name)
		})
	}
}

func (p *plan) addFileSetting(l *layer, reference string, at spot, write func(k *types.Kustomization, name string)) {
	s := p.add(l, &step{at: at, alters: everything})
	in, faults := p.open(l, reference, at)
	if in == nil {
		p.drop(s, faults...)
		// Without it, later instructions do not see the kinds that it describes.
		s.missing = true
		return
	}
	name := p.use(in)
	s.hasFieldSpecs = bytes.Contains(in.data, []byte("images"))
	s.write = func(k *types.Kustomization) { write(k, name) }
}
