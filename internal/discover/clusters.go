package discover

import (
	"cmp"
	"fmt"
	"iter"
	"path"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/source/walk"
)

// fluxBootstrap is the Kustomization by which Flux applies a cluster's folder.
const fluxBootstrap = "flux-system"

// assignClusters says which cluster each bundle goes to, as far as the input shows.
func (l *loader) assignClusters(undeclared []*bundle.Bundle, nodes []*syncNode) {
	for _, b := range undeclared {
		b.Cluster.Settings = l.SettingsFor(b.Path).Cluster
	}
	markAlternatives(undeclared)
	folders := l.clusterFolders(nodes)
	for _, node := range nodes {
		b, holder := node.bundle, node.entry.bundle
		if b.Cluster = (bundle.Cluster{Folder: folders[node.entry], Name: bundle.Local, Server: bundle.Local}); node.parent != nil {
			b.Cluster = node.parent.bundle.Cluster
		}
		if to := node.Destination; to != nil {
			b.Cluster.Name, b.Cluster.Server = to.Name, to.Server
		}
		if b.Cluster.Settings = l.SettingsFor(b.Path).Cluster; holder != nil {
			b.Choice, b.Cluster.Environment, b.Cluster.Context = holder.Choice, holder.Cluster.Environment, holder.Cluster.Context
		}
	}
	for entry, folder := range folders {
		if holder := entry.bundle; holder != nil && folder != "" && walk.Within(l.names.Absolute(holder.Path), folder) {
			holder.Cluster.Folder = folder
		}
	}
}

// clusterFolders returns the cluster's folder of each root that holds Flux's declarations: the one
// that it bootstraps, or else the one under clusters that it lies in.
func (l *loader) clusterFolders(nodes []*syncNode) map[*root]string {
	folders := map[*root]string{}
	for _, node := range nodes {
		switch entry := node.entry; {
		case node.parent != nil || node.Tool != declared.FluxKustomization:
		case node.Object.Name() == fluxBootstrap && node.ownFolder() != "" && l.names.Contains(node.ownFolder(), entry.name):
			folders[entry] = l.names.Absolute(node.ownFolder())
		case folders[entry] == "":
			for dir := range lineage(path.Dir(entry.start().File)) {
				if path.Base(path.Dir(dir)) == "clusters" {
					folders[entry] = l.names.Absolute(dir)
				}
			}
		}
	}
	return folders
}

// overlap is something that two bundles of one cluster would not both hold: an object, or a base's workload.
type overlap struct {
	stage int
	identity
	base string
}

// markAlternatives finds the bundles that exclude each other, as the overlays of one base do.
func markAlternatives(bundles []*bundle.Bundle) {
	if len(bundles) < 2 {
		return
	}
	var order []overlap
	holders := map[overlap][]int{}
	for i, b := range bundles {
		for key := range overlapsOf(b) {
			switch held := holders[key]; {
			case len(held) > 0 && held[len(held)-1] == i:
				continue
			case len(held) == 1:
				order = append(order, key)
			}
			holders[key] = append(holders[key], i)
		}
	}
	sets := map[string]bool{}
	for _, key := range order {
		members := fmt.Sprint(holders[key])
		if sets[members] {
			continue
		}
		sets[members] = true
		for _, i := range holders[key] {
			b := bundles[i]
			b.Choice = cmp.Or(b.Choice, &bundle.Choice{})
			b.Choice.Sets = append(b.Choice.Sets, len(sets))
		}
	}
}

// overlapsOf leaves out Namespaces, which the parts of one install often repeat.
func overlapsOf(b *bundle.Bundle) iter.Seq[overlap] {
	return func(yield func(overlap) bool) {
		for _, object := range b.Objects {
			id := identityOf(object)
			if id.name == "" || id.kind == "Namespace" {
				continue
			}
			id.namespace = cmp.Or(id.namespace, b.Namespace)
			if !yield(overlap{stage: b.Stage, identity: id}) || object.Base != "" && isWorkload(object) && !yield(overlap{stage: b.Stage, base: object.Base}) {
				return
			}
		}
	}
}

func isWorkload(object *manifest.Object) bool {
	spec := object.Get("spec")
	return spec.Get("template", "spec", "containers").Exists() || spec.Get("jobTemplate").Exists() || spec.Get("containers").Exists()
}
