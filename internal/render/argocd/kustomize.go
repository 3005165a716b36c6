package argocd

import (
	"maps"
	"strconv"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/kustomize"
)

// overlay gives the kustomize options in a kustomization's own shape, each at the path where it is written.
func (a Application) overlay(source manifest.Value) *kustomize.Overlay {
	spec := source.Get("kustomize")
	if spec.Map() == nil {
		return nil
	}
	options := maps.Clone(spec.Map())
	var images, replicas []any
	for _, entry := range spec.Get("images").Items() {
		image, _ := a.expand(source, entry)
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
	fields := map[string]string{}
	for _, field := range []string{"namespace", "namePrefix", "nameSuffix", "patches", "images", "components", "replicas", "commonLabels", "commonAnnotations"} {
		fields[field] = field
	}
	if isSet(spec, "commonAnnotations") && spec.Get("commonAnnotationsEnvsubst").Bool() {
		options["commonAnnotations"] = a.expandValues(source, spec.Get("commonAnnotations"))
	}
	if isSet(spec, "commonLabels") {
		labels := a.expandValues(source, spec.Get("commonLabels"))
		if options["commonLabels"] = labels; spec.Get("labelWithoutSelector").Bool() {
			options["commonLabels"] = []any{map[string]any{"pairs": labels, "includeTemplates": spec.Get("labelIncludeTemplates").Bool()}}
			fields["labels"] = "commonLabels"
			delete(fields, "commonLabels")
		}
	}
	reshaped := declared.WithField(a.Object, spec.Path(), options)
	overlay := declared.OverlayOf(reshaped, reshaped.Root().At(spec.Path()), fields)
	if overlay != nil {
		overlay.Edit = &kustomize.Edit{ForcesLabels: spec.Get("forceCommonLabels").Bool(), ForcesAnnotations: spec.Get("forceCommonAnnotations").Bool()}
	}
	return overlay
}

func (a Application) expandValues(source, pairs manifest.Value) map[string]any {
	expanded := map[string]any{}
	for _, key := range pairs.Keys() {
		expanded[key], _ = a.expand(source, pairs.Key(key))
	}
	return expanded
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

// BuildsOtherwise reports whether a source asks for another kustomize, or tells it of another cluster.
func BuildsOtherwise(spec manifest.Value) bool {
	options := spec.Get("kustomize")
	return isSet(options, "version") || isSet(options, "kubeVersion") || isSet(options, "apiVersions")
}
