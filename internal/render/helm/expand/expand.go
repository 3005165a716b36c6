// Package expand turns the files of a chart into text, with Helm's loader and engine. It reads no
// file and opens no connection. Templates may loop or eat memory, so it is run in a worker.
package expand

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/schemas"
)

// These bound what the templates of one chart give, which is read outside the worker.
const (
	maxOutputBytes     = 32 << 20
	maxOutputDocuments = 50_000
)

// File is a file's name and bytes.
type File struct {
	Name string
	Data []byte
}

// Chart is a folder or an archive as it was read.
type Chart struct {
	Path string
	// Files are named from the top of the folder, and leave out its subcharts.
	Files     []File
	Subcharts []Chart
	// Archive is set in place of Files. What is found in it is reported at Declared.
	Archive  []byte
	Declared source.Position
	// Vendored is true for a chart that the user does not edit.
	Vendored bool
}

// Input is all that a rendering depends on.
type Input struct {
	Chart                  Chart
	ReleaseName, Namespace string
	Version                schemas.Version
	Helm3                  bool
	NoCluster              bool
	KubeVersion            schemas.Version
	APIVersions            []string
	ValueFiles             []File
	// Values are JSON.
	Values                []byte
	SetValues, SetStrings []string
	ValuesUnknown         bool
	UnknownKeys           []string
	SkipsSchema           bool
	UpgradeSkipsSchema    bool
	ReplacesDefaults      bool
	VersionMetadata       string
	OmittedExtensions     []string
	MayLackValues         bool
	// IsDeclared is true for an install that a manifest describes, with all its values, if any.
	IsDeclared bool
}

// Output is a rendered chart.
type Output struct {
	ReleaseName string
	Manifests   []Manifest
	// Findings that have a Field are about that one of the inline values.
	Findings   []finding.Finding
	Oversize   *Oversize
	Incomplete bool
	Unread     []Unread
	// Omitted are the templates that were left out of the last pass, for Trace.
	Omitted map[string]Omission
}

// Manifest is the text that one template gave, or a file of a crds folder.
type Manifest struct {
	// Name is Helm's, such as shop/charts/db/templates/service.yaml.
	Name string
	// Home is the top of its file, or for a packed chart the place that brings the chart in.
	Home   source.Position
	Packed bool
	IsCRD  bool
	// Doubtful is true when it may read values that are outside the input, and so came out empty.
	Doubtful bool
	// Provisional is true when such values may also change what it holds, or switch it off.
	Provisional bool
	// AsksIfInstall is true when its template may render otherwise in an upgrade.
	AsksIfInstall bool
	Text          []byte
}

type run struct {
	input Input
	root  *chart.Chart
	// homes is keyed by a chart's first raw file, which stays the same under an alias.
	homes     map[*common.File]home
	templates map[string]*sourceTemplate
	// defaults are the root's own, before those of its subcharts are imported.
	given, defaults map[string]any
	layers          []*layer
	capabilities    *common.Capabilities
	// missing are the enabled dependencies that are not on disk.
	missing      []*chart.Dependency
	dependencies []dependencyUse
	// unsure holds the templates whose failure would only follow from one that is reported.
	unsure map[string]bool
	usage  *usage
	output Output
}

// Expand renders a chart. What cannot be rendered gives a finding, and the rest is still rendered.
func Expand(input Input) Output {
	r := newRun(input)
	if !r.prepare() {
		r.output.Incomplete = true
		return r.output
	}
	if r.root.Metadata.Type == "library" {
		return Output{ReleaseName: r.output.ReleaseName}
	}
	r.checkKubeVersion()
	r.reportMissingDependencies()
	if !input.SkipsSchema {
		r.checkSchemas()
	}
	r.addCRDs()
	r.output.Unread = r.findUnread()
	templates := r.root.Templates
	r.addRendered(r.renderAroundFailures())
	r.output.Oversize = r.measureRecord(templates)
	return r.output
}

func newRun(input Input) *run {
	return &run{
		input: input, homes: map[*common.File]home{}, unsure: map[string]bool{},
		output: Output{ReleaseName: input.ReleaseName, Omitted: map[string]Omission{}},
	}
}

func (r *run) addCRDs() {
	eachChart(r.root, func(c *chart.Chart) {
		for _, file := range ownCRDs(c) {
			where := r.homeOf(c)
			r.output.Manifests = append(r.output.Manifests, Manifest{
				Name: path.Join(c.ChartFullPath(), file.Name), Home: where.top(file.Name), Packed: where.packed,
				IsCRD: true, Text: file.Data,
			})
		}
	})
}

func ownCRDs(c *chart.Chart) []*common.File {
	alone := chart.Chart{Files: c.Files}
	var files []*common.File
	for _, crd := range alone.CRDObjects() {
		files = append(files, crd.File)
	}
	return files
}

func (r *run) addRendered(rendered map[string]string) {
	var manifests []Manifest
	size, documents, provisional := 0, 0, r.provisionalTemplates()
	for _, name := range slices.Sorted(maps.Keys(rendered)) {
		text, from := rendered[name], r.templates[name]
		if from == nil || strings.HasSuffix(name, "NOTES.txt") || strings.TrimSpace(text) == "" {
			continue
		}
		size, documents = size+len(text), documents+1+strings.Count(text, "\n---")
		if size > maxOutputBytes || documents > maxOutputDocuments {
			reason := fmt.Sprintf("it passed the template output limit of %d MiB or %d documents", maxOutputBytes>>20, maxOutputDocuments)
			r.report(LimitExceeded(from.top(), reason))
			return
		}
		manifests = append(manifests, Manifest{
			Name: name, Home: from.top(), Packed: from.home.packed, Text: []byte(text),
			Doubtful: r.unsure[name] || r.input.ValuesUnknown, Provisional: provisional[name],
			AsksIfInstall: strings.Contains(from.text, ".IsInstall") || strings.Contains(from.text, ".IsUpgrade"),
		})
	}
	r.output.Manifests = append(r.output.Manifests, manifests...)
}

// report adds a finding about something that was left out. Many templates may fail in one helper.
func (r *run) report(found finding.Finding) {
	r.output.Incomplete = true
	if !slices.ContainsFunc(r.output.Findings, func(other finding.Finding) bool {
		return other.At == found.At && other.Message == found.Message
	}) {
		r.output.Findings = append(r.output.Findings, found)
	}
}
