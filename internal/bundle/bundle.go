// Package bundle says what gets applied together, by whom, and to which cluster.
package bundle

import (
	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/vendored"
)

// Applier names who sends a bundle to the cluster.
type Applier string

// The appliers, as the command line spells them.
const (
	Kubectl    Applier = "kubectl"
	Create     Applier = "create"
	ServerSide Applier = "server-side"
	FailFast   Applier = "fail-fast"
	Helm       Applier = "helm"
	Helm3      Applier = "helm3"
	ArgoCD     Applier = "argocd"
	Flux       Applier = "flux"
)

// Appliers returns every applier.
func Appliers() []Applier {
	return []Applier{Kubectl, Create, ServerSide, FailFast, Helm, Helm3, ArgoCD, Flux}
}

// LoadRestrictor says whether a kustomization may read files outside its own folder.
type LoadRestrictor string

// The load restrictors, as kustomize spells them.
const (
	RootOnly     LoadRestrictor = "LoadRestrictionsRootOnly"
	Unrestricted LoadRestrictor = "LoadRestrictionsNone"
)

// Bundle is what gets applied together.
type Bundle struct {
	// Name is unique in a run, and is a path wherever that is enough.
	Name string
	// Path is the file or folder that it was rendered from.
	Path string
	// DeclaredIn is the file or folder whose declarations lead to it, or "".
	DeclaredIn string
	// Stage is the place of its PATH on the command line. Stages are applied one after another.
	Stage   int
	Cluster Cluster
	// Choice is nil for a bundle that has no alternative.
	Choice *Choice
	// Applier is the one that was asked for, or else the one that the input suggests.
	Applier Applier
	// ApplierGuessed is true for a bundle that was found in a survey of a whole project, where
	// nothing says how it is applied, and kubectl's client-side apply stands in.
	ApplierGuessed bool
	// MayBeSynced reports whether Argo CD may apply it instead, by a declaration outside the input. It may be nil.
	MayBeSynced func() bool
	Evidence    Evidence
	// IsSample is true for a bundle that was found among examples or tests, and not asked for.
	IsSample bool
	// Namespace takes the objects that name none.
	Namespace string
	// NamespaceEnforced is true when kubectl is given the namespace, and so refuses any other.
	NamespaceEnforced bool
	// NamespaceGuessed is true when nothing says which namespace it is, and "default" stands in.
	NamespaceGuessed bool
	// CreatesNamespace is true when the applier creates Namespace before all else.
	CreatesNamespace bool
	// Release is set for a chart.
	Release *Release
	// Sync is set for a bundle that a Flux or Argo CD object declares.
	Sync *Sync
	// SwitchesOn reports whether the repository shows that its cluster has a feature gate or an API on.
	SwitchesOn func(name string) bool
	// PatchesMayAdd reports whether a Flux Kustomization of the repository has a patch that sets a field of that name.
	PatchesMayAdd func(field string) bool
	// ScriptsCreate reports whether a script or a README of the repository has a command that creates an object.
	ScriptsCreate func(kind, name string) bool
	render.Result
}

// Sync is how a Flux Kustomization, a HelmRelease or an Argo CD Application applies its bundle.
type Sync struct {
	// Declaration is that object, and Parent the bundle that holds it. Parent is nil for a bundle
	// that holds its own declaration, as flux-system does.
	Declaration *manifest.Object
	Parent      *Bundle
	DependsOn   []Dependency
	// Account is the ServiceAccount that the controller applies as. It has no name if there is none.
	Account types.NamespacedName
	// IsSuspended is true when the controller does not act on the declaration, or on one that leads to it.
	IsSuspended bool
	// IsGuessed is true when the declaration rests on a guess, such as a folder that fits its path. Doubts are
	// what that means for each finding in the bundle.
	IsGuessed bool
	Doubts    finding.Doubts
	// MayGainNamespace is true when a patch from outside the input may give the declaration a namespace for its objects.
	MayGainNamespace bool
	// Helmfile names the helmfile and the environment of a release that helmfile applies, and no controller.
	Helmfile string
	// Waits is true when the bundle counts as ready only once its workloads are.
	Waits bool
	// Prunes is true when what leaves the bundle is deleted from the cluster.
	Prunes bool
	// Force is true when an object whose immutable field changed is deleted and made anew.
	Force bool
	// ServerSide and SkipDryRun are Argo CD's ServerSideApply and SkipDryRunOnMissingResource.
	ServerSide, SkipDryRun bool
	// Replace is true when Argo CD creates or replaces objects, and adds no last-applied annotation.
	Replace bool
	// Argo is set for an Application.
	Argo *Argo
}

// Doubts returns those of any failure of the bundle's apply.
func (b *Bundle) Doubts() finding.Doubts {
	if b.Sync == nil {
		return nil
	}
	if b.Sync.IsSuspended {
		return b.Sync.Doubts.With(finding.Suspended, "Flux does not apply it until it is resumed")
	}
	return b.Sync.Doubts
}

// IsByHelmfile reports whether the bundle is a release of a helmfile.
func (b *Bundle) IsByHelmfile() bool { return b.Sync != nil && b.Sync.Helmfile != "" }

// Dependency is one entry of dependsOn.
type Dependency struct {
	Namespace, Name string
	// Field is the entry in the declaration.
	Field manifest.Path
	// Bundle is nil when no declaration in the input has that name. A declaration whose source is
	// outside the tree has a bundle too, which is empty and incomplete.
	Bundle *Bundle
}

// Tree is all that was found under the paths.
type Tree struct {
	Bundles []*Bundle
	// Files says what each file was taken for, sorted by name.
	Files []File
	// Sources reads the files again, to quote or edit them.
	Sources *source.Files
	// Vendored holds the remote sources that were fetched. It may be nil.
	Vendored *vendored.Store
}

// File is one file that was met.
type File struct {
	Name string
	// Role is what it was taken for, and Reason why.
	Role, Reason string
	// Used is false for a file that was skipped.
	Used bool
}
