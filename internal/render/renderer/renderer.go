// Package renderer turns a file, a kustomization or a chart into objects, and remembers each result
// by what was read to make it. It holds no guess about what is deployed.
package renderer

import (
	"context"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/helm"
	"github.com/slipway-lint/slipway/internal/render/helmfile"
	"github.com/slipway-lint/slipway/internal/render/kustomize"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/vendored"
)

// Memory holds renderings from one snapshot to the next. Its zero value is ready.
type Memory struct {
	files     source.Memo[string, *File]
	builds    source.Memo[key, build]
	charts    source.Memo[key, helm.Result]
	helmfiles source.Memo[string, helmfile.Result]
	vendored  vendored.Checks
}

// Age forgets the renderings that were not asked for since the last call.
func (m *Memory) Age() {
	m.files.Age()
	m.builds.Age()
	m.charts.Age()
	m.helmfiles.Age()
	m.vendored.Age()
}

// OpenStore returns the vendored sources of the repository at root.
func (m *Memory) OpenStore(files *source.Files, root string) (*vendored.Store, error) {
	return vendored.Open(files, root, &m.vendored)
}

// Renderer renders from one snapshot. It is safe for concurrent use.
type Renderer struct {
	files     *source.Files
	memory    *Memory
	allowance *source.Allowance
	builder   *kustomize.Builder
	charts    *helm.Renderer
}

// New returns a renderer, which must be closed.
func New(environment render.Environment, memory *Memory) *Renderer {
	return &Renderer{environment.Files, memory, environment.Allowance, kustomize.NewBuilder(environment), helm.NewRenderer(environment)}
}

// Close frees what the renderer holds. The origins of its objects still work.
func (r *Renderer) Close() {
	r.builder.Close()
	r.charts.Close()
}

// build is a rendered kustomization. restricted and apiVersions are set if it hangs on them.
type build struct {
	render.Result
	restricted  *bool
	apiVersions *[]string
	// from are the objects that were post-rendered.
	from []*manifest.Object
}

// Kustomization builds one.
func (r *Renderer) Kustomization(ctx context.Context, request kustomize.Request) render.Result {
	isRestricted := func() bool { return request.Restricted == nil || request.Restricted() }
	built, record := r.memory.builds.GetWithin(r.allowance, r.files, kustomizationKey(request), func(files *source.Files) (built build) {
		watched := request
		watched.Restricted = func() bool {
			built.restricted = new(isRestricted())
			return *built.restricted
		}
		if request.APIVersions != nil {
			watched.APIVersions = func() []string {
				built.apiVersions = new(request.APIVersions())
				return *built.apiVersions
			}
		}
		built.Result = r.builder.Through(files).Build(ctx, watched)
		built.Decrypt()
		return built
	}, func(built build) bool {
		return built.Failure == nil && (built.restricted == nil || *built.restricted == isRestricted()) &&
			(built.apiVersions == nil || slices.Equal(*built.apiVersions, request.APIVersions()))
	})
	return r.handOut(built.Result, record)
}

// Chart renders one.
func (r *Renderer) Chart(ctx context.Context, request helm.Request) (render.Result, *bundle.Release) {
	rendered, record := r.memory.charts.GetWithin(r.allowance, r.files, chartKey(request),
		func(files *source.Files) helm.Result { return r.charts.Through(files).Render(ctx, request) },
		func(rendered helm.Result) bool { return rendered.Failure == nil })
	return r.handOut(rendered.Result, record), &bundle.Release{
		Name: rendered.ReleaseName, Named: request.ReleaseName != "", CRDs: slices.Clone(rendered.CRDs),
		Oversize: rendered.Oversize, ValuesUnknown: request.ValuesUnknown, Request: &request,
	}
}

// PostRender lays an overlay over the objects of a chart.
func (r *Renderer) PostRender(ctx context.Context, objects []*manifest.Object, overlay *kustomize.Overlay, lacksObjects bool) render.Result {
	built, record := r.memory.builds.Get(r.files, postRenderKey(objects, overlay, lacksObjects), func(files *source.Files) build {
		return build{Result: r.builder.Through(files).PostRender(ctx, objects, overlay, lacksObjects), from: objects}
	}, func(built build) bool { return built.Failure == nil && slices.Equal(built.from, objects) })
	return r.handOut(built.Result, record)
}

// handOut gives the caller lists of its own, since the result is remembered.
func (r *Renderer) handOut(remembered render.Result, record *source.Record) (result render.Result) {
	result.Add(remembered)
	result.NoteRead(record, r.files.Snapshot)
	return result
}
