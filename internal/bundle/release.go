package bundle

import (
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/helm"
	"github.com/slipway-lint/slipway/internal/render/helm/expand"
)

// Release is the Helm release of a chart.
type Release struct {
	Name string
	// Named is true when the name was given, and false when the chart's own stands in.
	Named bool
	// CRDs are those of the bundle's objects that came from a crds folder.
	CRDs []*manifest.Object
	// Oversize is set when Helm could not store it.
	Oversize *expand.Oversize
	// ValuesUnknown is true when it has values that are not in the input.
	ValuesUnknown bool
	// Request is what it was rendered from. It is nil for a chart that is not at hand.
	Request *helm.Request
	ReleaseOptions
}

// ReleaseOptions are how a controller runs Helm. The zero value is Helm's own way.
type ReleaseOptions struct {
	Install, Upgrade HelmAction
	// MayBeHelm3 is true when nothing shows which Helm the controller has.
	MayBeHelm3 bool
	// StorageNamespace holds the release's record, where that is known.
	StorageNamespace string
}

// HelmAction is how Helm installs, or how it upgrades.
type HelmAction struct {
	ClientSide, SkipsHooks, TakesOwnership bool
	// Waits is true when it ends only once the workloads are ready, and WaitsForJobs once the Jobs have run too.
	Waits, WaitsForJobs bool
	// SkipsCRDs and ReplacesCRDs are about the crds folder, of which Helm creates what is not there.
	SkipsCRDs, ReplacesCRDs bool
}

// HasValues reports whether the chart was given any values beside its defaults.
func (r *Release) HasValues() bool {
	given := r.Request
	return given != nil && len(given.ValueFiles)+len(given.Values)+len(given.SetValues)+len(given.SetStrings) > 0
}
