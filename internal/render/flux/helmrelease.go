package flux

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/helm"
	"github.com/slipway-lint/slipway/internal/vendored"
)

func (r reader) helmRelease() *declared.Declaration {
	install := r.spec.Get("install")
	namespace := r.namespace
	if target := r.spec.Get("targetNamespace"); target.Exists() {
		namespace = declared.KnownText(r.object, target)
	}
	source := r.chart()
	source.Helm.Request = r.values()
	source.Helm.Request.ReleaseName, source.Helm.Request.Namespace = r.releaseName(), namespace
	// The beta APIs were gone before Flux moved to Helm 4.
	source.Helm.Request.Helm3 = strings.Contains(r.object.APIVersion(), "beta")
	source.Helm.SkipsCRDs = install.Get("crds").Text() == "Skip" || install.Get("skipCRDs").Bool()
	source.Helm.PatchedKinds = r.patchedKinds()
	return &declared.Declaration{
		Tool: declared.HelmRelease, Object: r.object, Namespace: namespace,
		Sources: []declared.Source{source}, DependsOn: r.dependencies(),
		Options: declared.Options{CreatesNamespace: install.Get("createNamespace").Bool(), Waits: !install.Get("disableWait").Bool()},
	}
}

// releaseName is empty where it cannot be known, so that the chart's own stands in.
func (r reader) releaseName() string {
	const longest, kept = 53, 40
	name := cmp.Or(r.spec.Get("releaseName").Text(), strings.TrimPrefix(r.spec.Get("targetNamespace").Text()+"-"+r.object.Name(), "-"))
	if strings.Contains(name, "${") {
		return ""
	}
	if len(name) > longest {
		return fmt.Sprintf("%s-%x", name[:kept], sha256.Sum256([]byte(name)))[:longest]
	}
	return name
}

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
		url, ref := declared.KnownText(object, object.Get("spec", "url")), object.Get("spec", "ref")
		repository, name := path.Split(url)
		source = remoteChart(strings.TrimSuffix(repository, "/"), name, cmp.Or(ref.Get("digest").Text(), ref.Get("semver").Text(), ref.Get("tag").Text()))
	}
	source.Field = reference.Path()
	return source
}

// chartOfSpec reads the spec of a HelmChart, which a HelmRelease may also hold as a template.
func (r reader) chartOfSpec(holder *manifest.Object, spec manifest.Value, namespace string) declared.Source {
	reference, chart := spec.Get("sourceRef"), declared.KnownText(holder, spec.Get("chart"))
	var source declared.Source
	var valuesFrom *declared.Repository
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
		valuesFrom = &repository
	}
	for _, file := range spec.Get("valuesFiles").Texts() {
		source.Helm.ValueFiles = append(source.Helm.ValueFiles, declared.ValueFile{Repository: valuesFrom, Path: file})
	}
	source.Helm.SkipsMissingFiles = spec.Get("ignoreMissingValuesFiles").Bool()
	return source
}

func remoteChart(url, name, version string) declared.Source {
	if url == "" || strings.Contains(version, "${") {
		return declared.Source{}
	}
	return declared.Source{Format: declared.Chart, Remote: &vendored.Remote{Kind: vendored.Chart, URL: url, Name: name, Ref: version}}
}

// values never reads a Secret, since what a chart makes of a value may be quoted in a finding.
func (r reader) values() helm.Request {
	request := helm.Request{
		Declaration: r.object, ValuesField: r.spec.Get("values").Path(),
		ValuesUnknown: !declared.IsKnown(r.object, r.spec.Get("values")),
	}
	for _, from := range r.spec.Get("valuesFrom").Items() {
		text, known := r.configValue(from)
		if target := from.Get("targetPath").Text(); known && target != "" {
			request.SetValues = append(request.SetValues, target+"="+text)
			continue
		}
		values, parsed := declared.ParseValues(text)
		request.Values = declared.MergeValues(request.Values, values)
		request.ValuesUnknown = request.ValuesUnknown || !known || !parsed || strings.Contains(text, "${")
	}
	request.Values = declared.MergeValues(request.Values, r.spec.Get("values").Map())
	return request
}

func (r reader) configValue(from manifest.Value) (string, bool) {
	if from.Get("kind").Text() != "ConfigMap" {
		return "", false
	}
	config := r.view.Find("ConfigMap", r.namespace, from.Get("name").Text())
	if config == nil {
		return "", false
	}
	value := config.Get("data").Key(cmp.Or(from.Get("valuesKey").Text(), "values.yaml"))
	if render.IsCiphertext(value.Text()) {
		return "", false
	}
	return value.Text(), value.Exists()
}

func (r reader) patchedKinds() []string {
	var kinds []string
	for _, renderer := range r.spec.Get("postRenderers").Items() {
		for _, field := range []string{"patches", "patchesJson6902", "patchesStrategicMerge"} {
			for _, patch := range renderer.Get("kustomize", field).Items() {
				kind := cmp.Or(patch.Get("target", "kind").Text(), patch.Get("kind").Text())
				if strings.ContainsAny(kind, ".|*(") {
					kind = ""
				}
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}
