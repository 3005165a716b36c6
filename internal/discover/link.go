package discover

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/source"
)

// link makes bundles of the declared nodes, and ties each to its parent and to what it waits for.
func (l *loader) link(nodes []*syncNode) []*bundle.Bundle {
	type name struct {
		tool declared.Tool
		name string
	}
	bundles := make([]*bundle.Bundle, len(nodes))
	byName := map[name][]*syncNode{}
	for i, node := range nodes {
		node.bundle = l.declaredBundle(node)
		bundles[i] = node.bundle
		key := name{node.Tool, node.Object.Name()}
		byName[key] = append(byName[key], node)
	}
	qualify(nodes, (*syncNode).cluster)
	qualify(nodes, (*syncNode).title)
	for _, node := range nodes {
		for _, wanted := range node.DependsOn {
			dependency := bundle.Dependency{Namespace: wanted.Namespace, Name: wanted.Name, Field: wanted.Field}
			dependency.Bundle = nearest(node, wanted.Namespace, byName[name{node.Tool, wanted.Name}])
			node.bundle.Sync.DependsOn = append(node.bundle.Sync.DependsOn, dependency)
		}
	}
	return bundles
}

// qualify adds a detail to the bundles that share a name, where it tells some of them apart.
func qualify(nodes []*syncNode, detail func(*syncNode) string) {
	first, differs := map[string]string{}, map[string]bool{}
	for _, node := range nodes {
		name := node.bundle.Name
		first[name] = cmp.Or(first[name], detail(node))
		differs[name] = differs[name] || first[name] != detail(node)
	}
	for _, node := range nodes {
		if differs[node.bundle.Name] {
			node.bundle.Name = fmt.Sprintf("%s (%s)", node.bundle.Name, detail(node))
		}
	}
}

// cluster names the folder that leads to the node.
func (n *syncNode) cluster() string {
	switch {
	case n.parent != nil:
		return n.parent.cluster()
	case n.entry.values != nil:
		return "from " + path.Join(n.entry.name, n.entry.values.Name)
	case n.entry.bundle == nil:
		return "from " + n.path()
	}
	return "from " + path.Dir(n.entry.start().File)
}

// nearest picks the declaration of the same cluster, where a tree has several of one name.
func nearest(from *syncNode, namespace string, candidates []*syncNode) *bundle.Bundle {
	var best *bundle.Bundle
	bestRank := -1
	for _, candidate := range candidates {
		if namespace != "" && candidate.namespace != "" && candidate.namespace != namespace {
			continue
		}
		if rank := declared.Nearness(from.entry.real, candidate.entry.real); rank > bestRank {
			best, bestRank = candidate.bundle, rank
		}
	}
	return best
}

// ownFolder returns the first folder of the tree that the node renders, or "".
func (n *syncNode) ownFolder() string {
	for _, t := range n.targets {
		if t.dir != "" && t.Remote == nil {
			return t.dir
		}
	}
	return ""
}

// path returns where the node's settings are looked up: its folder, or else where it is declared.
func (n *syncNode) path() string {
	switch {
	case n.ownFolder() != "":
		return n.ownFolder()
	case n.parent != nil:
		return n.parent.path()
	}
	return n.entry.name
}

func (n *syncNode) title() string {
	return n.Object.Kind() + " " + path.Join(n.namespace, n.Object.Name())
}

func (l *loader) declaredBundle(node *syncNode) *bundle.Bundle {
	b := &bundle.Bundle{
		Name: cmp.Or(node.ownFolder(), node.title()), Path: node.path(), Stage: node.entry.input.stage,
		Applier: node.applier(), Release: node.release, Result: node.Result,
		Namespace: cmp.Or(node.Namespace, defaultNamespace), NamespaceGuessed: node.Namespace == "",
		CreatesNamespace: node.CreatesNamespace || node.Tool == declared.HelmRelease && node.Namespace == "",
		Sync: &bundle.Sync{
			Declaration: node.Object, Parent: node.entry.bundle, Waits: node.Waits, Force: node.Force,
			ServerSide: node.ServerSide, SkipDryRun: node.SkipDryRun, Replace: node.Replace, Prunes: node.Prunes,
		},
	}
	if b.Release == nil {
		b.Release = node.unrenderedRelease()
	}
	b.Sync.Account, b.Sync.MayGainNamespace, b.Sync.IsSuspended = node.Account, node.mayGainNamespace, node.IsSuspended
	b.Sync.Argo, b.Sync.IsGuessed, b.Sync.Doubts = node.argo, len(node.guesses()) > 0, node.doubts()
	if node.parent != nil {
		b.Sync.Parent = node.parent.bundle
		b.Sync.IsSuspended = node.IsSuspended || b.Sync.Parent.Sync.IsSuspended
	}
	// A cluster may well run what lies in a folder named demo, and an example may deploy the real thing.
	input := node.entry.input
	b.IsSample = l.isSample(input, node.entry.name) && l.isSample(input, b.Path)
	b.Evidence = l.declaredEvidence(node)
	b.NoteRead(l.recordDeclaration(node), l.files.Snapshot)
	return b
}

// recordDeclaration returns a record of the files that the declaration was worked out from.
func (l *loader) recordDeclaration(node *syncNode) *source.Record {
	names := slices.Concat(node.consulted, filesOf(node.written))
	for _, object := range node.view.Consulted {
		names = append(names, filesOf(object)...)
	}
	return l.recordOf(names)
}

func (l *loader) recordOf(names []string) *source.Record {
	files, record := l.files.Recording()
	for _, name := range names {
		// The snapshot holds the text already, and what is wrong with it is reported where it is used.
		_, _ = files.Read(name)
	}
	return record
}

func (n *syncNode) applier() bundle.Applier {
	switch {
	case n.Tool == declared.FluxKustomization, n.Tool == declared.ResourceSet:
		return bundle.Flux
	case n.Tool == declared.Application:
		return bundle.ArgoCD
	case n.Sources[0].Helm.Request.Helm3:
		return bundle.Helm3
	}
	return bundle.Helm
}

// filesOf returns the files that an object is written in, those that generate its data included.
func filesOf(object *manifest.Object) []string {
	fields := []manifest.Path{nil}
	for _, key := range object.Get("data").Keys() {
		fields = append(fields, manifest.NewPath("data").Key(key))
	}
	var files []string
	for _, field := range fields {
		if file := object.Locate(field).Key.File; file != "" {
			files = append(files, file)
		}
	}
	return files
}
