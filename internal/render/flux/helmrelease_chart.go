package flux

import (
	"cmp"
	"path"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/vendored"
)

// These stand in for what Flux adds to a chart's version: the start of a commit or a digest, and
// the generation of the HelmChart.
const (
	someRevision   = "0123456789ab"
	someGeneration = "1"
)

// omittedExtensions are those of the files that a source leaves out by default.
var omittedExtensions = []string{".jpg", ".jpeg", ".gif", ".png", ".wmv", ".flv", ".gz", ".zip"}

func (r reader) chart() declared.Source {
	reference := r.spec.Get("chartRef")
	if !reference.Exists() {
		source := r.chartOfSpec(r.object, r.spec.Get("chart", "spec"), r.namespace)
		source.Field = manifest.NewPath("spec", "chart", "spec", "chart")
		return source
	}
	var source declared.Source
	kind, namespace := reference.Get("kind").Text(), cmp.Or(reference.Get("namespace").Text(), r.namespace)
	switch object := r.view.Find(kind, namespace, reference.Get("name").Text()); {
	case kind == "ExternalArtifact":
		source = r.locate(reference, r.namespace, "", declared.Chart)
	case object != nil && kind == "HelmChart":
		source = r.chartOfSpec(object, object.Get("spec"), namespace)
	case object != nil && kind == "OCIRepository":
		source = chartOfArtifact(object)
	}
	if kind != "HelmChart" && !r.hasHelmGate("DisableChartDigestTracking") {
		source.Helm.Request.VersionMetadata = someRevision
	}
	source.Field = reference.Path()
	return source
}

func chartOfArtifact(repository *manifest.Object) declared.Source {
	ref := repository.Get("spec", "ref")
	if !declared.IsKnown(repository, ref) {
		return declared.Source{}
	}
	digest, versions := ref.Get("digest").Text(), ref.Get("semver").Text()
	address, name := path.Split(declared.KnownText(repository, repository.Get("spec", "url")))
	source := remoteChart(strings.TrimSuffix(address, "/"), name, cmp.Or(digest, versions, ref.Get("tag").Text(), "latest"))
	if source.Remote != nil && digest == "" && versions != "" {
		source.Remote.TagFilter = ref.Get("semverFilter").Text()
	}
	return source
}

// chartOfSpec reads the spec of a HelmChart, which a HelmRelease may also hold as a template.
func (r reader) chartOfSpec(holder *manifest.Object, spec manifest.Value, namespace string) declared.Source {
	reference, chart := spec.Get("sourceRef"), declared.KnownText(holder, spec.Get("chart"))
	var source declared.Source
	var valuesFrom *declared.Repository
	var metadata []string
	switch {
	case chart == "":
	case reference.Get("kind").Text() == "HelmRepository":
		namespace = cmp.Or(reference.Get("namespace").Text(), namespace)
		if repository := r.view.Find("HelmRepository", namespace, reference.Get("name").Text()); repository != nil {
			source = remoteChart(declared.KnownText(repository, repository.Get("spec", "url")), chart, spec.Get("version").Text())
		}
	default:
		source = r.locate(reference, namespace, chart, declared.Chart)
		repository := source.Repository
		valuesFrom, source.Helm.Request.OmittedExtensions = &repository, omittedExtensions
		if spec.Get("reconcileStrategy").Text() == "Revision" {
			metadata = append(metadata, someRevision)
		}
	}
	// Only the beta APIs have valuesFile.
	for _, entry := range append([]manifest.Value{spec.Get("valuesFile")}, spec.Get("valuesFiles").Items()...) {
		switch {
		case !declared.IsKnown(holder, entry):
			source.Helm.Request.ValuesUnknown = true
		case entry.Text() != "":
			source.Helm.ValueFiles = append(source.Helm.ValueFiles, declared.ValueFile{Repository: valuesFrom, Path: entry.Text(), Holder: holder, Field: entry.Path()})
			source.Helm.Request.ReplacesDefaults = true
		}
	}
	if source.Helm.Request.ReplacesDefaults {
		metadata = append(metadata, someGeneration)
	}
	source.Helm.Request.VersionMetadata = strings.Join(metadata, ".")
	source.Helm.SkipsMissingFiles = spec.Get("ignoreMissingValuesFiles").Bool()
	return source
}

func remoteChart(url, name, version string) declared.Source {
	if url == "" || strings.Contains(version, "${") {
		return declared.Source{}
	}
	return declared.Source{Format: declared.Chart, Remote: &vendored.Remote{Kind: vendored.Chart, URL: url, Name: name, Ref: version}}
}
