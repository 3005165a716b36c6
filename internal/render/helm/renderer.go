// Package helm renders charts offline, and traces each field to a line of its template.
package helm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path"
	"path/filepath"
	"sync"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/helm/expand"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/worker"
	"github.com/slipway-lint/slipway/schemas"
)

var (
	expandJob = worker.Define("helm-expand", expand.Expand)
	traceJob  = worker.Define("helm-trace", expand.Trace)
)

// Request says what to render.
type Request struct {
	// Chart is the chart's folder or archive.
	Chart string
	// ReleaseName is the chart's name if empty.
	ReleaseName string
	Namespace   string
	Version     schemas.Version
	// Helm3 renders as Helm 3 does.
	Helm3 bool
	// NoCluster renders as helm template does, where lookup finds nothing.
	NoCluster bool
	// KubeVersion is what the chart is told of the target, if that is not Version.
	KubeVersion schemas.Version
	// APIVersions are served beside the target's own, for .Capabilities.
	APIVersions []string
	// ValueFiles, Values, SetValues and SetStrings each override what comes before.
	ValueFiles []string
	Values     map[string]any
	SetValues  []string
	SetStrings []string
	// SkipsSchema leaves the values unchecked by values.schema.json. UpgradeSkipsSchema does so
	// only for a release that exists.
	SkipsSchema, UpgradeSkipsSchema bool
	// ValuesUnknown is true when the install has values that are not in the input.
	ValuesUnknown bool
	// MayLackValues is true when the install may be given more than ValueFiles, as a tag by --set.
	MayLackValues bool
	// UnknownKeys are all the keys on the way to those values. Without any, they may be anywhere.
	UnknownKeys []string
	// ReplacesDefaults puts ValueFiles in the place of the chart's values.yaml, and VersionMetadata
	// goes after a plus sign in its version. OmittedExtensions are those of the files that it loses.
	// Flux does all this as it packages a chart.
	ReplacesDefaults  bool
	VersionMetadata   string
	OmittedExtensions []string
	// Declaration is the object that holds Values at ValuesField, so that findings can point there.
	// It may be nil.
	Declaration *manifest.Object
	ValuesField manifest.Path
	// ValueSources hold the rest of Values. A later one overrides an earlier, and the declaration all.
	ValueSources []ValueSource
	// ReleaseNameField is where Declaration gives the name, or would.
	ReleaseNameField manifest.Path
}

// Result is a rendered chart. Its objects include hooks and CRDs, in the order of their templates.
type Result struct {
	render.Result
	ReleaseName string
	// CRDs are the objects that came from a crds folder.
	CRDs []*manifest.Object
	// Oversize is set when Helm could not store the release.
	Oversize *expand.Oversize
}

// Renderer renders the charts of one run. It is safe for concurrent use.
type Renderer struct {
	environment render.Environment
	limits      worker.Limits
}

// NewRenderer returns a renderer, which must be closed.
func NewRenderer(environment render.Environment) *Renderer {
	return &Renderer{environment: environment, limits: worker.DefaultLimits()}
}

// Through returns a renderer that reads all by other files.
func (r *Renderer) Through(files *source.Files) *Renderer {
	return &Renderer{environment: r.environment.Through(files), limits: r.limits}
}

// Render renders one chart. One that does not render gives a finding.
func (r *Renderer) Render(ctx context.Context, request Request) Result {
	result := Result{ReleaseName: request.ReleaseName}
	reader := &chartReader{environment: r.environment, result: &result.Result}
	input, ok := reader.readInput(request)
	if !ok {
		result.Incomplete = true
		return result
	}
	if found, isRefused := checkReleaseName(request, input.Chart); isRefused {
		// The chart's own name stands in, so that its objects are not refused for the same fault.
		result.Findings, input.ReleaseName = append(result.Findings, found), ""
	}
	output, err := expandJob.Within(r.limits).Run(ctx, input)
	if err != nil {
		result.Incomplete = true
		if found, isChartsFault := stopped(input.Chart, err); isChartsFault {
			result.Findings = append(result.Findings, found)
		} else {
			result.Failure = err
		}
		return result
	}
	result.ReleaseName, result.Oversize = output.ReleaseName, output.Oversize
	for _, found := range output.Findings {
		result.Findings = append(result.Findings, atInlineValue(found, request))
	}
	result.Incomplete = result.Incomplete || output.Incomplete
	given := newGivenValues(request, r.environment.Files, topOfChart(input.Chart), output.Unread)
	traces := r.traceLater(ctx, expand.TraceInput{Input: input, Omitted: output.Omitted})
	for _, rendered := range output.Manifests {
		result.add(rendered, &sourceMap{Manifest: rendered, traces: traces, given: given})
	}
	result.Edits = []render.Edits{given}
	return result
}

// Close frees what the renderer holds. The origins of its objects still work.
func (r *Renderer) Close() { worker.StopIdle() }

// traceLater returns a function that traces the rendering when it is first called. Where that
// fails, fields are placed at the top of their template.
func (r *Renderer) traceLater(ctx context.Context, input expand.TraceInput) func() map[string][]expand.Line {
	// Origins are asked for after the rendering, whose context may have ended by then.
	ctx = context.WithoutCancel(ctx)
	return sync.OnceValue(func() map[string][]expand.Line {
		traces, _ := traceJob.Within(r.limits).Run(ctx, input)
		return traces
	})
}

func (c *chartReader) readInput(request Request) (expand.Input, bool) {
	input := expand.Input{
		ReleaseName: request.ReleaseName, Namespace: cmp.Or(request.Namespace, "default"),
		Version: cmp.Or(request.Version, schemas.Newest()), Helm3: request.Helm3, APIVersions: request.APIVersions,
		SetValues: request.SetValues, SetStrings: request.SetStrings, ValuesUnknown: request.ValuesUnknown,
		IsDeclared: request.Declaration != nil, SkipsSchema: request.SkipsSchema, UpgradeSkipsSchema: request.UpgradeSkipsSchema, UnknownKeys: request.UnknownKeys,
		ReplacesDefaults: request.ReplacesDefaults, VersionMetadata: request.VersionMetadata, OmittedExtensions: request.OmittedExtensions,
	}
	input.NoCluster, input.KubeVersion, input.MayLackValues = request.NoCluster, request.KubeVersion, request.MayLackValues
	name := path.Clean(filepath.ToSlash(request.Chart))
	declared := topOf(name)
	if request.Declaration != nil {
		declared = request.Declaration.Locate(nil).Key
	}
	input.Chart = c.readChart(name, declared)
	for _, name := range request.ValueFiles {
		name = filepath.ToSlash(name)
		data, err := c.read(name)
		if err != nil {
			c.fail(unreadable(topOfChart(input.Chart), err))
		}
		input.ValueFiles = append(input.ValueFiles, expand.File{Name: name, Data: data})
	}
	var err error
	if input.Values, err = json.Marshal(request.Values); err != nil {
		c.fail(expand.Failed(topOfChart(input.Chart), "its values are not JSON data", "Quote the values .inf and .nan."))
	}
	return input, !c.failed
}

func stopped(chart expand.Chart, err error) (found finding.Finding, isChartsFault bool) {
	if _, ok := errors.AsType[*worker.LimitError](err); ok {
		return expand.LimitExceeded(topOfChart(chart), err.Error()), true
	}
	_, crashed := errors.AsType[*worker.CrashError](err)
	return expand.Failed(topOfChart(chart), err.Error(), "See whether `helm template` renders it."), crashed
}

func topOf(file string) source.Position { return source.Position{File: file, Line: 1, Column: 1} }

func topOfChart(chart expand.Chart) source.Position {
	if chart.Files == nil {
		return chart.Declared
	}
	return topOf(path.Join(chart.Path, chartFile))
}
