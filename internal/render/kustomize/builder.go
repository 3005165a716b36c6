// Package kustomize builds kustomizations offline, and traces each field to the line that set it.
//
// A build first walks the kustomizations into a plan: one step for each entry, in the order that
// kustomize runs them, with every reference resolved and read. The library then builds a copy of
// that plan, in a worker, from files in memory. It sees no path or URL that the input wrote.
package kustomize

import (
	"context"

	"github.com/slipway-lint/slipway/internal/cache"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/helm"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/vendored"
	"github.com/slipway-lint/slipway/internal/worker"
	"github.com/slipway-lint/slipway/schemas"
)

// Request says what to build.
type Request struct {
	// Dir holds the kustomization.
	Dir string
	// Resources stand in for the kustomization of a Dir that has none, as Flux generates one.
	// They are named as Dir is, from the working directory.
	Resources []string
	// Overlay is laid over the kustomization. It may be nil.
	Overlay *Overlay
	// Restricted is asked when a kustomization names a file outside its own folder, and refuses that
	// if true. Nil refuses it, as kustomize does by default.
	Restricted func() bool
	// MayBeEmpty lets the kustomization in Dir be empty, as Flux does.
	MayBeEmpty bool
	// AsFlux reads the kustomization in Dir leniently, and refuses charts and plugins.
	AsFlux bool
	// IsGenerated takes Resources even where Dir has a kustomization, which the builder is not given.
	IsGenerated bool
	// Version is the target, for the charts in helmCharts.
	Version schemas.Version
	// APIVersions is asked for the custom APIs that those charts see, as Argo CD shows them the cluster's. It may be nil.
	APIVersions func() []string
}

// Overlay is what a Flux Kustomization or an Argo CD Application adds to a kustomization.
type Overlay struct {
	Declaration *manifest.Object
	// Fields maps a kustomization's field, such as namespace or patches, to the field of the
	// declaration that holds its value.
	Fields map[string]manifest.Path
	// Edit is set where the fields are put in by kustomize edit, as Argo CD does it.
	Edit *Edit
}

// Builder builds the kustomizations of one run. It is safe for concurrent use.
type Builder struct {
	tree     *tree
	vendored *vendored.Store
	charts   *helm.Renderer
	job      worker.Job[job, jobResult]
	limits   worker.Limits
	// answers stands in for the cache where there is none, as many declarations build one folder alike.
	answers *parallel.Memo[cache.Key, answer]
}

// NewBuilder returns a builder, which must be closed.
func NewBuilder(environment render.Environment) *Builder {
	return &Builder{
		tree:     &tree{files: environment.Files, cache: cache.Open(environment.CacheDir), parsed: &parsed{}},
		vendored: environment.Vendored,
		charts:   helm.NewRenderer(environment),
		job:      buildJob,
		limits:   worker.DefaultLimits(),
		answers:  &parallel.Memo[cache.Key, answer]{},
	}
}

// Through returns a builder that shares this one's work, and reads all by other files of the same snapshot.
func (b *Builder) Through(files *source.Files) *Builder {
	through := *b
	through.tree, through.vendored, through.charts = &tree{files, b.tree.cache, b.tree.parsed}, b.vendored.Through(files), b.charts.Through(files)
	return &through
}

// Build renders one kustomization. One that does not build gives a finding, and those of its
// objects that the fault does not touch.
func (b *Builder) Build(ctx context.Context, request Request) render.Result {
	p := b.newPlan(ctx, request)
	if root := p.addRoot(); root != nil {
		p.result.Objects = p.assemble(p.outcome(root))
	}
	return p.result
}

// Close frees what the builder holds. The origins of its objects still work.
func (b *Builder) Close() {
	b.charts.Close()
	b.answers.Clear()
	b.tree.cache.Trim()
	worker.StopIdle()
}
