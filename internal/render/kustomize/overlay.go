package kustomize

import (
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// layOver returns a kustomization's own settings, less those that an overlay overrides, and then the
// overlay's. Flux and Argo CD both edit the kustomization in place; neither wraps it in another.
func layOver(own settings, overlay *Overlay) []settings {
	over := settings{at: func(field string) spot {
		return spot{overlay.Declaration.Origin, overlay.Declaration.Root().At(overlay.Fields[field])}
	}}
	fields := map[string]any{}
	for field := range overlay.Fields {
		fields[field] = over.at(field).value.Data()
	}
	// A mistyped field is the declaration's fault, and its schema reports it.
	over.Kustomization, _ = decodeInto[types.Kustomization](manifest.NewValue(fields))

	overridden := func(own *string, over string) {
		if over != "" {
			*own = ""
		}
	}
	overridden(&own.Namespace, over.Namespace)
	overridden(&own.NamePrefix, over.NamePrefix)
	overridden(&own.NameSuffix, over.NameSuffix)
	own.Images, over.Images = slices.Clone(own.Images), slices.Clone(over.Images)
	for i, image := range over.Images {
		if j := slices.IndexFunc(own.Images, func(other types.Image) bool { return other.Name == image.Name }); j >= 0 {
			over.Images[i] = completeImage(image, own.Images[j])
			own.Images[j] = types.Image{}
		}
	}
	own.CommonLabels = maps.Clone(own.CommonLabels)
	maps.DeleteFunc(own.CommonLabels, func(key, _ string) bool { return over.CommonLabels[key] != "" })
	return []settings{own, over}
}

func completeImage(over, own types.Image) types.Image {
	if over.NewName == "" {
		over.NewName = own.NewName
	}
	if over.NewTag == "" && over.Digest == "" {
		over.NewTag, over.Digest = own.NewTag, own.Digest
	}
	return over
}
