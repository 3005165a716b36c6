package argocd

import (
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/vendored"
)

// typeSettings are, for each section that says how a source is rendered, the fields that keep it from
// being empty. The controller removes an empty section before it looks at them, but never plugin.
var typeSettings = []struct {
	section string
	format  declared.Format
	fields  []string
}{
	{"helm", declared.Chart, []string{
		"version", "releaseName", "valueFiles", "parameters", "fileParameters", "values", "valuesObject", "passCredentials",
		"ignoreMissingValueFiles", "skipCrds", "skipTests", "skipSchemaValidation", "kubeVersion", "apiVersions", "namespace",
	}},
	{"kustomize", declared.Kustomization, []string{
		"namePrefix", "nameSuffix", "version", "namespace", "images", "replicas", "commonLabels", "commonAnnotations",
		"patches", "components", "kubeVersion", "apiVersions", "ignoreMissingComponents",
	}},
	{"directory", declared.Directory, []string{"recurse", "jsonnet", "disableExtensionFilter", "include", "exclude"}},
	{"plugin", declared.Opaque, nil},
}

// typesOf returns the sections by which a source names its type, and the format of the first.
func typesOf(spec manifest.Value) (sections []string, format declared.Format) {
	format = declared.Detected
	for _, kind := range typeSettings {
		section := spec.Get(kind.section)
		if section.Exists() && (kind.fields == nil || slices.ContainsFunc(kind.fields, func(field string) bool { return isSet(section, field) })) {
			if sections = append(sections, kind.section); len(sections) == 1 {
				format = kind.format
			}
		}
	}
	return sections, format
}

func isSet(section manifest.Value, field string) bool {
	switch value := section.Get(field); field {
	case "valuesObject":
		return value.Exists()
	case "jsonnet":
		return isSet(value, "extVars") || isSet(value, "tlas") || isSet(value, "libs")
	default:
		return value.Bool() || value.Text() != "" || len(value.Items())+len(value.Map()) > 0
	}
}

func repositoryOf(holder *manifest.Object, spec manifest.Value, revision string) declared.Repository {
	url := declared.KnownText(holder, spec.Get("repoURL"))
	return declared.Repository{
		Address: declared.Address(url), Name: "the repository of " + holder.Name(),
		IsGit: !strings.HasPrefix(url, "oci://"), MayDiffer: !declared.IsMainLine(spec.Get(revision).Text()),
	}
}

func (a Application) source(spec manifest.Value) declared.Source {
	sections, format := typesOf(spec)
	switch {
	case slices.Contains(sections, "plugin"):
		return declared.Source{Field: spec.Get("plugin").Path(), Obstacle: "it takes a plugin, which only Argo CD can run"}
	case !spec.Exists() || len(sections) > 1 || !a.knows(spec, "chart", "directory") || !a.knows(spec.Get("kustomize"), "patches", "components", "replicas"):
		return declared.Source{}
	case !a.knows(spec, "path"):
		return declared.Open(repositoryOf(a.Object, spec, "targetRevision"), spec.Get("path"))
	}
	directory := spec.Get("directory")
	source := declared.Source{
		Format: format, Repository: repositoryOf(a.Object, spec, "targetRevision"),
		Path: spec.Get("path").Text(), Field: spec.Get("path").Path(),
		Overlay: a.overlay(spec), Helm: a.helm(spec),
		SkipsMissingComponents: spec.Get("kustomize", "ignoreMissingComponents").Bool(),
		Directory: declared.DirectoryOptions{
			Recurse: directory.Get("recurse").Bool(), Include: directory.Get("include").Text(), Exclude: directory.Get("exclude").Text(),
			AnyExtension: directory.Get("disableExtensionFilter").Bool(),
		},
	}
	switch {
	case spec.Get("chart").Text() != "":
		if !a.knows(spec, "repoURL", "targetRevision") {
			return declared.Source{}
		}
		url := spec.Get("repoURL").Text()
		if !strings.Contains(url, "://") {
			url = "oci://" + url
		}
		source.Format, source.Field = declared.Chart, spec.Get("chart").Path()
		source.Remote = &vendored.Remote{Kind: vendored.Chart, URL: url, Name: spec.Get("chart").Text(), Ref: spec.Get("targetRevision").Text()}
	case source.Path == "":
		return declared.Source{}
	case !source.Repository.IsGit:
		return declared.Source{Field: source.Field, Obstacle: "its source, " + source.Repository.String() + ", is an OCI artifact"}
	}
	return source
}

// SpecOf returns the entry of the Application that a source with a path or a chart was read from.
func (a Application) SpecOf(source declared.Source) manifest.Value {
	return a.Root().At(source.Field[:len(source.Field)-1])
}
