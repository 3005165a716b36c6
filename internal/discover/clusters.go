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
	"github.com/slipway-lint/slipway/schemas"
)

// fluxBootstrap is the Kustomization by which Flux applies a cluster's folder.
const fluxBootstrap = "flux-system"

// assignClusters says which cluster each bundle goes to, as far as the input shows.
func (l *loader) assignClusters(undeclared []*bundle.Bundle, nodes []*syncNode) {
	markAlternatives(undeclared)
	for _, node := range nodes {
		b, entry, holder := node.bundle, node.entry, node.entry.bundle
		if b.Cluster = (bundle.Cluster{Folder: entry.clusterFolder, Name: bundle.Local, Server: bundle.Local}); node.parent != nil {
			b.Cluster = node.parent.bundle.Cluster
		}
		if to := node.Destination; to != nil {
			b.Cluster.Name, b.Cluster.Server = to.Name, to.Server
		}
		b.DeclaredIn, b.Cluster.Title = entry.name, node.clusterTitle()
		if b.Cluster.Settings = l.settingsOf(b).Cluster; holder == nil {
			continue
		}
		b.Choice, b.Cluster.Environment, b.Cluster.Context = holder.Choice, holder.Cluster.Environment, holder.Cluster.Context
		if entry.clusterFolder != "" && walk.Within(l.names.Absolute(holder.Path), entry.clusterFolder) {
			holder.Cluster.Folder, holder.Cluster.Title = entry.clusterFolder, entry.cluster
		}
	}
	for _, b := range undeclared {
		b.Cluster.Settings = l.settingsOf(b).Cluster
	}
}

// clusterTitle is the node's nearest destination that is not the controller's own cluster, or else the name of that.
func (n *syncNode) clusterTitle() string {
	if to := n.Destination; to != nil && cmp.Or(to.Name, to.Server, bundle.Local) != bundle.Local {
		return cmp.Or(to.Name, to.Server)
	}
	if n.parent != nil {
		return n.parent.clusterTitle()
	}
	return n.entry.cluster
}

// SettingsFor returns the settings at a path, for no cluster in particular.
func (r Request) SettingsFor(path string) Settings { return r.SettingsAt(bundle.Place{Path: path}) }

func (l *loader) settingsOf(b *bundle.Bundle) Settings { return l.SettingsAt(b.Place()) }

// versionFor returns the release that a node renders a folder for.
func (l *loader) versionFor(node *syncNode, dir string) schemas.Version {
	return l.SettingsAt(bundle.Place{Path: dir, DeclaredIn: node.entry.name, Cluster: node.clusterTitle()}).Version
}

// noteClusterFolder gives a root that holds Flux's declarations its cluster's folder: the one that it
// bootstraps, or else the one under clusters that it lies in.
func (l *loader) noteClusterFolder(node *syncNode) {
	entry, folder := node.entry, ""
	switch {
	case node.parent != nil || node.Tool != declared.FluxKustomization:
	case node.Object.Name() == fluxBootstrap && node.ownFolder() != "" && l.names.Contains(node.ownFolder(), entry.name):
		folder = node.ownFolder()
	case entry.clusterFolder == "":
		for dir := range lineage(path.Dir(entry.start().File)) {
			if path.Base(path.Dir(dir)) == "clusters" {
				folder = dir
			}
		}
	}
	if folder != "" {
		// The name is the same from any working directory, since the settings use it.
		entry.clusterFolder = l.names.Absolute(folder)
		entry.cluster = cmp.Or(walk.Below(l.names.Absolute(entry.input.top()), entry.clusterFolder), ".")
	}
}

// overlap is something that two bundles of one cluster would not both hold: an object, a base's workload, or a chart.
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
		if b.Release != nil && !yield(overlap{stage: b.Stage, base: b.Path}) {
			return
		}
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
