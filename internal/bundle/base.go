package bundle

// Base is what an earlier revision deploys, and what has become of each of its bundles.
type Base struct {
	Bundles []*Bundle
	// Previous gives a bundle of today its earlier self, and Next is the way back.
	Previous, Next map[*Bundle]*Bundle
	// Reinstalled gives the release that its HelmRelease installs in the place of an earlier one.
	Reinstalled map[*Bundle]*Bundle
	// IsPartial is true when the change also touches manifests outside the PATHs.
	IsPartial bool
}

// Parent returns the bundle that holds this one's declaration, or nil.
func (b *Bundle) Parent() *Bundle {
	if b.Sync == nil || b.Sync.Parent == b {
		return nil
	}
	return b.Sync.Parent
}

// Top returns the bundle that all the declarations above this one start from.
func (b *Bundle) Top() *Bundle {
	for b.Parent() != nil {
		b = b.Parent()
	}
	return b
}

// DeclarationNamespace returns the namespace of the bundle's declaration, which the bundle that holds it may fill in.
func (b *Bundle) DeclarationNamespace() string {
	if written := b.Sync.Declaration.Namespace(); written != "" || b.Parent() == nil {
		return written
	}
	return b.Parent().Namespace
}

// IsDeployed reports whether the bundle is taken to be applied to some cluster.
func (b *Bundle) IsDeployed() bool { return !b.IsSample && !b.IsIdle() }

// IsByHelm reports whether Helm itself applies the bundle.
func (b *Bundle) IsByHelm() bool { return b.Applier == Helm || b.Applier == Helm3 }

// HasCluster reports whether anything tells the bundle's cluster from another.
func (b *Bundle) HasCluster() bool { return b.Cluster.Title != "" || b.Choice != nil }

// ClusterName returns the title of the bundle's cluster. One that only an alternative stands for is called after that.
func (b *Bundle) ClusterName() string {
	switch {
	case b.Cluster.Title != "":
		return b.Cluster.Title
	case b.HasCluster():
		return b.Top().Name
	}
	return "default"
}
