// Package argocd reads Argo CD's Applications and ApplicationSets.
package argocd

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/helm"
	"github.com/slipway-lint/slipway/internal/render/kustomize"
	"github.com/slipway-lint/slipway/internal/vendored"
)

// Declares reports whether an object is an Application or an ApplicationSet.
func Declares(object *manifest.Object) bool {
	kind := object.Kind()
	return (kind == "Application" || kind == "ApplicationSet") && strings.HasPrefix(object.APIVersion(), "argoproj.io/")
}

// Orders reports whether an object counts on Argo CD's phases or waves.
func Orders(object *manifest.Object) bool {
	return object.Annotation("argocd.argoproj.io/sync-wave") != "" || object.Annotation("argocd.argoproj.io/hook") != ""
}

// Read returns what an object declares.
func Read(object *manifest.Object, tree Tree) []*declared.Declaration {
	applications := []*manifest.Object{object}
	if object.Kind() == "ApplicationSet" {
		applications = generate(object, tree)
	}
	declarations := make([]*declared.Declaration, len(applications))
	for i, object := range applications {
		declarations[i] = application{object}.declaration()
	}
	return declarations
}

type application struct{ *manifest.Object }

func (a application) declaration() *declared.Declaration {
	options := a.Get("spec", "syncPolicy", "syncOptions").Texts()
	has := func(option string) bool { return slices.Contains(options, option+"=true") }
	declaration := &declared.Declaration{
		Tool: declared.Application, Object: a.Object, Namespace: a.namespace(), Destination: a.destination(),
		Options: declared.Options{
			Prunes:           a.Get("spec", "syncPolicy", "automated", "prune").Bool(),
			CreatesNamespace: has("CreateNamespace"), ServerSide: has("ServerSideApply"),
			SkipDryRun: has("SkipDryRunOnMissingResource"), Replace: has("Replace"), Force: has("Replace") && has("Force"),
		},
	}
	for _, spec := range a.sources() {
		// A source that only lends its files to the others renders nothing.
		if spec.Get("path").Exists() || spec.Get("chart").Exists() || !spec.Get("ref").Exists() {
			declaration.Sources = append(declaration.Sources, a.source(spec))
		}
	}
	return declaration
}

func (a application) namespace() string {
	return declared.KnownText(a.Object, a.Get("spec", "destination", "namespace"))
}

func (a application) destination() *declared.Destination {
	spec := a.Get("spec", "destination")
	name, server := declared.KnownText(a.Object, spec.Get("name")), strings.TrimSuffix(declared.KnownText(a.Object, spec.Get("server")), "/")
	if name == "in-cluster" || strings.HasPrefix(server, "https://kubernetes.default") {
		return nil
	}
	return &declared.Destination{Name: name, Server: server}
}

func (a application) sources() []manifest.Value {
	if several := a.Get("spec", "sources").Items(); len(several) > 0 {
		return several
	}
	return []manifest.Value{a.Get("spec", "source")}
}

func (a application) knows(spec manifest.Value, fields ...string) bool {
	return !slices.ContainsFunc(fields, func(field string) bool { return !declared.IsKnown(a.Object, spec.Get(field)) })
}

func repositoryOf(holder *manifest.Object, spec manifest.Value, revision string) declared.Repository {
	return declared.Repository{
		Address: declared.Address(declared.KnownText(holder, spec.Get("repoURL"))), Name: "the repository of " + holder.Name(),
		IsGit: true, MayDiffer: !declared.IsMainLine(spec.Get(revision).Text()),
	}
}

func (a application) source(spec manifest.Value) declared.Source {
	if !spec.Exists() || !a.knows(spec, "path", "chart", "kustomize", "directory") {
		return declared.Source{}
	}
	directory := spec.Get("directory")
	source := declared.Source{
		Format: declared.Detected, Repository: repositoryOf(a.Object, spec, "targetRevision"),
		Path: spec.Get("path").Text(), Field: spec.Get("path").Path(),
		Overlay: a.overlay(spec.Get("kustomize")), Helm: a.helm(spec.Get("helm")),
		SkipsMissingComponents: spec.Get("kustomize", "ignoreMissingComponents").Bool(),
		Directory: declared.DirectoryOptions{
			Recurse: directory.Get("recurse").Bool(), Include: directory.Get("include").Text(), Exclude: directory.Get("exclude").Text(),
		},
	}
	switch {
	case spec.Get("plugin").Exists():
		return declared.Source{Field: spec.Get("plugin").Path(), Obstacle: "it takes a plugin, which only Argo CD can run"}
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
	case source.Directory != declared.DirectoryOptions{}:
		source.Format = declared.Directory
	}
	return source
}

func (a application) helm(spec manifest.Value) declared.Helm {
	values, parsed := spec.Get("valuesObject").Map(), true
	if values == nil {
		values, parsed = declared.ParseValues(spec.Get("values").Text())
	}
	options := declared.Helm{
		Request: helm.Request{
			ReleaseName: cmp.Or(declared.KnownText(a.Object, spec.Get("releaseName")), declared.KnownText(a.Object, a.Get("metadata", "name"))),
			Namespace:   cmp.Or(declared.KnownText(a.Object, spec.Get("namespace")), a.namespace()),
			Helm3:       true, APIVersions: spec.Get("apiVersions").Texts(), Values: values,
			Declaration: a.Object, ValuesField: spec.Get("valuesObject").Path(),
			ValuesUnknown: !parsed || !declared.IsKnown(a.Object, spec) || spec.Get("fileParameters").Exists(),
		},
		SkipsMissingFiles: spec.Get("ignoreMissingValueFiles").Bool(), SkipsCRDs: spec.Get("skipCrds").Bool(),
	}
	for _, parameter := range spec.Get("parameters").Items() {
		value, list := parameter.Get("value").Text(), &options.Request.SetValues
		if parameter.Get("forceString").Bool() {
			list = &options.Request.SetStrings
		}
		// Argo CD fills in its build environment.
		options.Request.ValuesUnknown = options.Request.ValuesUnknown || strings.Contains(value, "ARGOCD_")
		*list = append(*list, parameter.Get("name").Text()+"="+escapeCommas(value))
	}
	for _, entry := range spec.Get("valueFiles").Items() {
		if file, ok := a.valueFile(declared.KnownText(a.Object, entry)); ok {
			file.Field = entry.Path()
			options.ValueFiles = append(options.ValueFiles, file)
		} else {
			options.Request.ValuesUnknown = true
		}
	}
	return options
}

// escapeCommas keeps a value in one piece for --set, unless it is written as a list.
func escapeCommas(value string) string {
	if strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}") && !strings.HasPrefix(value, "{{") {
		return value
	}
	return strings.ReplaceAll(strings.ReplaceAll(value, `\,`, ","), ",", `\,`)
}

func (a application) valueFile(name string) (declared.ValueFile, bool) {
	first, rest, _ := strings.Cut(name, "/")
	for _, spec := range a.sources() {
		if ref := spec.Get("ref").Text(); ref != "" && first == "$"+ref || first == "" && rest != "" && spec.Get("path").Exists() {
			repository := repositoryOf(a.Object, spec, "targetRevision")
			return declared.ValueFile{Repository: &repository, Path: rest}, !strings.ContainsAny(rest, "$*")
		}
	}
	return declared.ValueFile{Path: name}, name != "" && !strings.Contains(name, "://") && !strings.ContainsAny(name, "$*")
}

// overlay gives the kustomize options in a kustomization's own shape, each at the path where it is written.
func (a application) overlay(spec manifest.Value) *kustomize.Overlay {
	if spec.Map() == nil {
		return nil
	}
	options := maps.Clone(spec.Map())
	var images, replicas []any
	for _, image := range spec.Get("images").Texts() {
		images = append(images, imageOverride(image))
	}
	for _, entry := range spec.Get("replicas").Items() {
		count := entry.Get("count").Data()
		if number, err := strconv.ParseInt(entry.Get("count").Text(), 10, 64); err == nil {
			count = number
		}
		replicas = append(replicas, map[string]any{"name": entry.Get("name").Text(), "count": count})
	}
	for field, list := range map[string][]any{"images": images, "replicas": replicas} {
		if len(list) > 0 {
			options[field] = list
		}
	}
	if spec.Get("labelWithoutSelector").Bool() {
		delete(options, "commonLabels")
	}
	reshaped := declared.WithField(a.Object, spec.Path(), options)
	fields := map[string]string{}
	for _, field := range []string{"namespace", "namePrefix", "nameSuffix", "patches", "images", "components", "replicas", "commonLabels", "commonAnnotations"} {
		fields[field] = field
	}
	return declared.OverlayOf(reshaped, reshaped.Root().At(spec.Path()), fields)
}

// imageOverride reads [name=]image[:tag][@digest], as kustomize edit set image does.
func imageOverride(text string) map[string]any {
	name, image, isRenamed := strings.Cut(text, "=")
	if !isRenamed {
		image = text
	}
	override := map[string]any{}
	image, digest, hasDigest := strings.Cut(image, "@")
	if hasDigest {
		override["digest"] = digest
	}
	if colon := strings.LastIndex(image, ":"); colon > strings.LastIndex(image, "/") {
		image, override["newTag"] = image[:colon], image[colon+1:]
	}
	if override["name"] = image; isRenamed {
		override["name"], override["newName"] = name, image
	}
	return override
}
