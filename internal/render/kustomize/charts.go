package kustomize

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/helm"
	"github.com/slipway-lint/slipway/internal/vendored"
	"github.com/slipway-lint/slipway/schemas"
)

// chart is one entry of helmCharts.
type chart struct {
	types.HelmGlobals
	types.HelmChart
}

func chartsOf(k *types.Kustomization) []chart {
	old, globals := types.SplitHelmParameters(k.HelmChartInflationGenerator)
	if k.HelmGlobals != nil {
		globals = *k.HelmGlobals
	}
	var charts []chart
	for _, entry := range slices.Concat(k.HelmCharts, old) {
		charts = append(charts, chart{globals, entry})
	}
	return charts
}

// folder is where kustomize looks for the chart before it pulls it.
func (c chart) folder() string {
	home := cmp.Or(c.ChartHome, types.HelmDefaultHome)
	if c.Version != "" && c.Repo != "" {
		home = path.Join(home, c.Name+"-"+c.Version)
	}
	return path.Join(home, c.Name)
}

// addChart renders a chart, whose objects the library then takes as a resource file.
func (p *plan) addChart(l *layer, c chart, at spot) {
	s := p.add(l, &step{at: at, provides: true})
	request, faults := p.chartRequest(l, c, at)
	if p.spend(usage{runs: 1}); len(faults) > 0 || p.stopped {
		p.drop(s, faults...)
		return
	}
	rendered := p.charts.Render(p.ctx, request)
	p.result.Findings = append(p.result.Findings, rendered.Findings...)
	p.result.Edits = append(p.result.Edits, rendered.Edits...)
	p.noteRemotes(rendered.Remotes...)
	s.missing, p.result.Failure = rendered.Incomplete, cmp.Or(p.result.Failure, rendered.Failure)
	p.result.Incomplete = p.result.Incomplete || rendered.Incomplete

	objects := slices.DeleteFunc(slices.Clone(rendered.Objects), func(object *manifest.Object) bool {
		hook := object.Annotation("helm.sh/hook")
		return !c.IncludeCRDs && slices.Contains(rendered.CRDs, object) ||
			c.SkipHooks && hook != "" || c.SkipTests && strings.Contains(hook, "test")
	})
	p.addObjects(s, objects)
}

// chartText annotates the objects as kustomize does, so that its namespace setting leaves them alone.
func chartText(objects []*manifest.Object) []byte {
	var text []byte
	for _, object := range objects {
		content, metadata, annotations := maps.Clone(object.Content), map[string]any{}, map[string]any{}
		maps.Copy(metadata, object.Get("metadata").Map())
		maps.Copy(annotations, object.Get("metadata", "annotations").Map())
		annotations[konfig.HelmGeneratedAnnotation] = "true"
		content["metadata"], metadata["annotations"] = metadata, annotations
		text = append(append(text, jsonText(content)...), "\n---\n"...)
	}
	return text
}

func (p *plan) chartRequest(l *layer, c chart, at spot) (helm.Request, []finding.Finding) {
	request := helm.Request{
		ReleaseName: cmp.Or(c.ReleaseName, "release-name"), Namespace: cmp.Or(c.Namespace, l.namespace, "default"),
		Version: p.request.Version, APIVersions: c.ApiVersions,
	}
	if p.request.APIVersions != nil {
		request.APIVersions = slices.Concat(c.ApiVersions, p.request.APIVersions())
	}
	if version, err := schemas.ParseVersion(c.KubeVersion); err == nil && c.KubeVersion != "" {
		request.Version = version
	}
	var faults []finding.Finding
	if request.Chart, faults = p.locateChart(l, c, at); faults != nil {
		return request, faults
	}
	// Values are merged here, since valuesInline stands between the files.
	var layers []spot
	load := func(reference string, at spot) {
		in, more := p.open(l, reference, at)
		if faults = append(faults, more...); in != nil {
			documents, problems := parse(in.name, in.data, manifest.Helm)
			if faults = append(faults, refusalsAmong(problems)...); len(documents) > 0 {
				layers = append(layers, documents[0])
			}
		}
	}
	inline := at.field("valuesInline")
	if c.ValuesFile != "" && (c.ValuesMerge != "replace" || len(inline.value.Map()) == 0) {
		load(c.ValuesFile, at.field("valuesFile"))
	}
	if c.ValuesMerge != "merge" {
		layers = append(layers, inline)
	} else if layers = slices.Insert(layers, 0, inline); c.ValuesFile == "" {
		layers = append(layers, p.defaultValues(request.Chart))
	}
	for i, reference := range c.AdditionalValuesFiles {
		load(reference, at.field("additionalValuesFiles").item(i))
	}
	for _, values := range layers {
		request.Values = mergeValues(request.Values, values.value.Map())
		request.ValueSources = append(request.ValueSources, helm.ValueSource{Origin: values.origin, Value: values.value})
	}
	return request, faults
}

func (p *plan) defaultValues(chart string) spot {
	if in, err := p.tree.read(path.Join(chart, "values.yaml")); err == nil {
		if documents, _ := parse(in.name, in.data, manifest.Helm); len(documents) > 0 {
			return documents[0]
		}
	}
	return spot{}
}

func (p *plan) locateChart(l *layer, c chart, at spot) (string, []finding.Finding) {
	folder := p.tree.join(l.dir, c.folder())
	switch {
	case c.Name == "":
		return "", []finding.Finding{failed(at, "the chart has no name", "Give the entry a name.")}
	case !p.tree.files.Allows(folder):
		return "", []finding.Finding{skippedOutside(at, c.folder())}
	case p.tree.files.IsFolder(folder):
		return folder, nil
	case c.Repo == "":
		return "", []finding.Finding{failed(at, fmt.Sprintf("there is no chart at %q, and no repo to pull it from", c.folder()),
			"Correct name or helmGlobals.chartHome, or add repo.")}
	}
	remote := vendored.Remote{Kind: vendored.Chart, URL: c.Repo, Name: c.Name, Ref: c.Version}
	return p.findRemote(remote, at, "chart", strings.TrimSuffix(c.Repo, "/")+"/"+c.Name)
}

func mergeValues(base, over map[string]any) map[string]any {
	merged := map[string]any{}
	maps.Copy(merged, base)
	for key, value := range over {
		if inner, isMap := value.(map[string]any); isMap {
			below, _ := merged[key].(map[string]any)
			value = mergeValues(below, inner)
		}
		merged[key] = value
	}
	return merged
}

// jsonText writes data that came from JSON, and so cannot fail, in a form that is YAML too.
func jsonText[T any](value T) string {
	text, _ := json.Marshal(value)
	var escaped strings.Builder
	escaped.Grow(len(text))
	for _, character := range string(text) {
		if character >= 0x7f && character <= 0x9f || character == 0xfeff || character == 0xfffe || character == 0xffff {
			fmt.Fprintf(&escaped, `\u%04x`, character)
		} else {
			escaped.WriteRune(character)
		}
	}
	return escaped.String()
}
