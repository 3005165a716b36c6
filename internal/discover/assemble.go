package discover

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/render/argocd"
	"github.com/slipway-lint/slipway/internal/source/walk"
)

// assemble makes bundles of the roots that no declaration claimed, and adds the declared ones.
func (l *loader) assemble(ctx context.Context, roots []*root, syncs []*syncNode) *bundle.Tree {
	var bundles []*bundle.Bundle
	loose := map[*inputPath][]*root{}
	for _, u := range roots {
		switch {
		case u.claimed:
		case u.recipe != nil:
			l.noteRoot(u)
			bundles = append(bundles, l.newBundle(ctx, u.name, u))
		case u.beside != nil && !l.describesCluster:
			l.noteRole(u.name, roleNotIncluded, "it is in the folder of "+u.beside.file+", and no kustomization includes it")
		case u.isOff:
			l.noteRole(u.name, roleNotIncluded, u.idle)
		default:
			l.noteRole(u.name, roleManifest, "it holds objects, and no kustomization or chart includes it")
			loose[u.input] = append(loose[u.input], u)
		}
	}
	for _, p := range l.inputs {
		if len(loose[p]) > 0 {
			for _, g := range l.groupLoose(p, loose[p]) {
				bundles = append(bundles, l.newBundle(ctx, g.dir, g.roots...))
			}
		}
	}
	slices.SortStableFunc(bundles, func(a, b *bundle.Bundle) int { return walk.Compare(a.Path, b.Path) })
	plain := slices.Clone(bundles)
	bundles = slices.Concat(bundles, l.releaseBundles(), l.link(syncs))
	slices.SortStableFunc(bundles, func(a, b *bundle.Bundle) int { return cmp.Compare(a.Stage, b.Stage) })
	l.assignClusters(plain, syncs)
	l.finish(bundles)
	l.reportLeftOut(ctx, slices.Concat(roots, l.patches), bundles)
	l.reportMisses(bundles, syncs)
	return &bundle.Tree{Bundles: bundles, Files: l.listFiles(bundles), Sources: l.files, Vendored: l.vendored}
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
func (l *loader) newBundle(ctx context.Context, at string, roots ...*root) *bundle.Bundle {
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
	if b.Evidence = l.evidenceOf(at, roots); first.values != nil {
		b.Cluster.Title = first.cluster
	}
	switch {
	case b.Release != nil:
		// Flux installs a chart with Helm.
		if settings.Applier == "" || settings.Applier == bundle.Flux {
			b.Applier = bundle.Helm
		}
		if first.values != nil {
			b.Name += " (" + first.values.Name + ")"
		} else if l.catalog.kustomization(at) != nil {
			b.Name += " (chart)"
		}
	case settings.Applier != "":
	case slices.ContainsFunc(b.Objects, argocd.IsMeantForIt):
		b.Applier = bundle.ArgoCD
	default:
		b.ApplierGuessed = first.input.isProject && l.isProjectRoot(first.input.name)
		b.MayBeSynced = func() bool { return b.ApplierGuessed && l.shows(ctx, first.input, usesArgo) }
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
