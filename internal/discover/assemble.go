package discover

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/render/argocd"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source/walk"
)

// assemble makes bundles of the roots that no declaration claimed, and adds the declared ones.
func (l *loader) assemble(roots []*root, syncs []*syncNode) *bundle.Tree {
	var bundles []*bundle.Bundle
	var strays []*root
	loose := map[*inputPath][]*root{}
	leavers := leaversOf(syncs)
	for _, u := range roots {
		switch {
		case u.claimed:
		case u.recipe != nil:
			l.noteRoot(u)
			bundles = append(bundles, l.newBundle(u.name, u))
		case u.beside != nil && !l.describesCluster:
			strays = append(strays, u)
		case leavers[u.name] != nil && l.isIdle(u):
			l.noteLeftOut(u, leavers[u.name])
		default:
			l.noteRole(u.name, roleManifest, "it holds objects, and no kustomization or chart includes it")
			loose[u.input] = append(loose[u.input], u)
		}
	}
	for _, p := range l.inputs {
		if len(loose[p]) > 0 {
			for _, g := range l.groupLoose(p, loose[p]) {
				bundles = append(bundles, l.newBundle(g.dir, g.roots...))
			}
		}
	}
	slices.SortStableFunc(bundles, func(a, b *bundle.Bundle) int { return walk.Compare(a.Path, b.Path) })
	plain := slices.Clone(bundles)
	bundles = slices.Concat(bundles, l.releaseBundles(), l.link(syncs))
	slices.SortStableFunc(bundles, func(a, b *bundle.Bundle) int { return cmp.Compare(a.Stage, b.Stage) })
	l.assignClusters(plain, syncs)
	l.finish(bundles)
	l.noteStrays(strays, bundles)
	return &bundle.Tree{Bundles: bundles, Files: l.listFiles(bundles), Sources: l.files}
}

func (l *loader) noteRoot(u *root) {
	role, reason := roleKustomization, "nothing else includes it, so it is a bundle"
	if u.recipe.isChart {
		role = roleChart
	}
	if l.names.Contains(u.name, u.input.name) || l.isNamedRoot(u.name) {
		reason = "it was asked for, so it is a bundle"
	}
	l.noteRole(u.recipe.file, role, reason)
}

// newBundle returns the bundle of one recipe, or of loose files.
func (l *loader) newBundle(at string, roots ...*root) *bundle.Bundle {
	settings, first := l.SettingsFor(at), roots[0]
	b := &bundle.Bundle{
		Name: at, Path: at, Stage: first.input.stage, Release: first.release, IsSample: l.isSample(first.input, at),
		Applier:   cmp.Or(settings.Applier, bundle.Kubectl),
		Namespace: cmp.Or(settings.Namespace, defaultNamespace), NamespaceGuessed: settings.Namespace == "",
	}
	for _, u := range roots {
		b.Add(u.Result)
		u.bundle = b
	}
	switch {
	case b.Release != nil:
		// Flux installs a chart with Helm.
		if settings.Applier == "" || settings.Applier == bundle.Flux {
			b.Applier = bundle.Helm
		}
		if l.catalog.kustomization(at) != nil {
			b.Name += " (chart)"
		}
	case settings.Applier != "":
	case slices.ContainsFunc(b.Objects, argocd.Orders):
		b.Applier = bundle.ArgoCD
	default:
		b.ApplierGuessed = first.input.isProject && l.isProjectRoot(first.input.name)
	}
	if b.Applier == bundle.ArgoCD {
		argocd.Sift(&b.Result)
	}
	b.CreatesNamespace = b.Applier == bundle.Helm || b.Applier == bundle.Helm3
	b.NamespaceEnforced = !b.NamespaceGuessed && slices.Contains([]bundle.Applier{bundle.Kubectl, bundle.Create, bundle.ServerSide, bundle.FailFast}, b.Applier)
	return b
}

// finish gives each bundle a name of its own, and puts its inputs in order.
func (l *loader) finish(bundles []*bundle.Bundle) {
	uses := map[string]int{}
	for _, b := range bundles {
		if uses[b.Name]++; uses[b.Name] > 1 {
			b.Name = fmt.Sprintf("%s (%d)", b.Name, uses[b.Name])
		}
		b.Inputs = l.withTargets(b.Inputs)
	}
}

// withTargets names each file as findings do, and adds what the links among them lead to.
func (l *loader) withTargets(inputs []string) []string {
	names := make([]string, 0, len(inputs))
	for _, name := range inputs {
		if !l.files.IsStream(name) {
			name = l.names.Of(name)
			if target := l.names.Real(name); target != l.names.Absolute(name) {
				names = append(names, l.names.Of(target))
			}
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// noteStrays says once for each kustomization which manifests in its folder nothing includes.
func (l *loader) noteStrays(strays []*root, bundles []*bundle.Bundle) {
	if len(strays) == 0 {
		return
	}
	readers := map[string]*bundle.Bundle{}
	for _, b := range slices.Backward(bundles) {
		for _, input := range b.Inputs {
			readers[input] = b
		}
	}
	var order []*recipe
	forgotten := map[*recipe][]*root{}
	for _, u := range strays {
		l.noteRole(u.name, roleNotIncluded, "it is in the folder of "+u.beside.file+", and no kustomization includes it")
		reader := readers[u.beside.file]
		// What lies in a folder further down is more likely a sample than an oversight.
		if readers[u.name] != nil || reader == nil || len(reader.Objects) == 0 || len(u.Objects) == 0 || path.Dir(u.name) != u.beside.dir {
			continue
		}
		if forgotten[u.beside] == nil {
			order = append(order, u.beside)
		}
		forgotten[u.beside] = append(forgotten[u.beside], u)
	}
	for _, r := range order {
		readers[r.file].Findings = append(readers[r.file].Findings, notIncluded(r, forgotten[r]))
	}
}

func notIncluded(r *recipe, files []*root) finding.Finding {
	note := finding.Finding{
		Rule: ruleid.ObjectDropped, Effect: finding.Unchecked, At: files[0].start(),
		Message: fmt.Sprintf("%s does not include %q, so this build does not apply its objects, and they are not checked", r.file, path.Base(files[0].name)),
		Remedy:  "If it belongs to this build, list it under resources or patches. Something else may apply it, such as a script.",
	}
	for _, other := range files[1:] {
		note.Related = append(note.Related, finding.Related{At: other.start(), Message: "this file is not included either"})
	}
	return note
}
