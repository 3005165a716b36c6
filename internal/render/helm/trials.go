package helm

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"maps"
	"slices"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/helm/branches"
	"github.com/slipway-lint/slipway/internal/render/helm/expand"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/worker"
)

var (
	branchesJob = worker.Define("helm-branches", expand.Branches)
	tryJob      = worker.Define("helm-try", expand.Try)
)

// Tried is the place of the inline values of a trial, which stand in no file.
var Tried = source.Position{File: "(values)", Line: 1, Column: 1}

type triedOrigin struct{}

func (triedOrigin) Locate(manifest.Path) manifest.Place {
	return manifest.Place{Key: Tried, Value: Tried, Exact: true}
}

// Trials render one chart again and again, with more values each time.
type Trials struct {
	// Base is the chart without them. Its findings and objects are placed at the tops of their templates.
	Base Result
	// Branches are the settings that turn on each branch.
	Branches []branches.Settings

	renderer  *Renderer
	request   Request
	input     expand.TrialInput
	templates map[string]renderedTemplate
}

type renderedTemplate struct {
	text    []byte
	objects []*manifest.Object
}

// Trial is a chart with some settings.
type Trial struct {
	// Result has the findings and the objects of the templates that changed, and Others the rest of the objects.
	Result
	Others     []*manifest.Object
	Companions branches.Settings
	IsStopped  bool
}

// Trials prepares them. It returns nil for a chart that cannot be read.
func (r *Renderer) Trials(ctx context.Context, request Request) (*Trials, error) {
	t := &Trials{renderer: r, request: request, templates: map[string]renderedTemplate{}}
	input, ok := (&chartReader{environment: r.environment, result: &t.Base.Result}).readInput(request)
	if !ok {
		return nil, nil
	}
	output, err := expandJob.Within(r.limits).Run(ctx, input)
	if err != nil {
		return nil, err
	}
	t.Base.Findings, t.Base.Incomplete = output.Findings, output.Incomplete
	for _, rendered := range output.Manifests {
		before := len(t.Base.Objects)
		t.Base.add(rendered, &sourceMap{Manifest: rendered, given: &givenValues{}})
		t.templates[rendered.Name] = renderedTemplate{rendered.Text, slices.Clone(t.Base.Objects[before:])}
	}
	hash := sha256.New()
	if err := gob.NewEncoder(hash).Encode(input); err != nil {
		return nil, err
	}
	t.input = expand.TrialInput{TraceInput: expand.TraceInput{Input: input, Omitted: output.Omitted}, Digest: [sha256.Size]byte(hash.Sum(nil))}
	t.Branches, err = branchesJob.Within(r.limits).Run(ctx, t.input)
	return t, err
}

func (t *Trials) requestWith(settings branches.Settings) Request {
	request := t.request
	request.Values, request.ValueSources, request.ValuesField = settings.Over(request.Values), nil, nil
	request.Declaration = &manifest.Object{Content: request.Values, Origin: triedOrigin{}}
	return request
}

// Try runs only the templates that can read the settings. Without inDetail, fields are not traced to their lines.
func (t *Trials) Try(ctx context.Context, all []branches.Settings, inDetail bool) ([]Trial, error) {
	input, job := expand.TrialInput{Digest: t.input.Digest, Trials: all, InDetail: inDetail}, tryJob.Within(t.renderer.limits)
	outputs, err := job.Run(ctx, input)
	if outputs == nil && err == nil {
		input.TraceInput = t.input.TraceInput
		outputs, err = job.Run(ctx, input)
	}
	trials := make([]Trial, len(all))
	for i, output := range outputs {
		trials[i] = t.read(output, &givenValues{request: t.requestWith(all[i])})
	}
	return trials, err
}

func (t *Trials) read(output expand.Trial, given *givenValues) Trial {
	trial := Trial{Companions: output.Companions, IsStopped: output.IsStopped}
	if output.Fault != nil {
		trial.Findings = []finding.Finding{*output.Fault}
	}
	unchanged := maps.Clone(t.templates)
	for _, rendered := range output.Manifests {
		if !bytes.Equal(bytes.TrimSpace(rendered.Text), bytes.TrimSpace(unchanged[rendered.Name].text)) {
			delete(unchanged, rendered.Name)
			trial.add(rendered, &sourceMap{Manifest: rendered, given: given, traces: func() map[string][]expand.Line { return output.Traces }})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(unchanged)) {
		trial.Others = append(trial.Others, unchanged[name].objects...)
	}
	return trial
}

// Render renders all of the chart with some settings, as Helm would.
func (t *Trials) Render(ctx context.Context, settings branches.Settings) Result {
	return t.renderer.Render(ctx, t.requestWith(settings))
}
