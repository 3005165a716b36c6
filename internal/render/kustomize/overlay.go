package kustomize

import (
	"fmt"
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// Edit is how kustomize edit is run. It adds no label or annotation twice, unless it is forced to.
type Edit struct{ ForcesLabels, ForcesAnnotations bool }

// keptPart, in an image that kustomize edit sets, stands for what the kustomization has there.
const keptPart = "*"

// refusals returns what an edit, which may be nil, cannot add to a kustomization.
func (e *Edit) refusals(own, over settings) []finding.Finding {
	var found []finding.Finding
	repeated := func(field, force string, own, over map[string]string, at spot) {
		for _, key := range slices.Sorted(maps.Keys(over)) {
			if _, isSet := own[key]; isSet {
				found = append(found, failed(at.key(key), fmt.Sprintf("the Application adds %q to %s, which has it already", key, field),
					"Set it in one place only, or set "+force+": true."))
			}
		}
	}
	if e != nil && !e.ForcesLabels {
		repeated("commonLabels", "forceCommonLabels", own.CommonLabels, over.CommonLabels, over.at("commonLabels"))
	}
	if e != nil && !e.ForcesAnnotations {
		repeated("commonAnnotations", "forceCommonAnnotations", own.CommonAnnotations, over.CommonAnnotations, over.at("commonAnnotations"))
	}
	return found
}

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
		var replaced types.Image
		if j := slices.IndexFunc(own.Images, func(other types.Image) bool { return other.Name == image.Name }); j >= 0 {
			replaced, own.Images[j] = own.Images[j], types.Image{}
		}
		if over.Images[i] = completeImage(image, replaced); overlay.Edit != nil {
			over.Images[i] = setImage(image, replaced)
		}
	}
	if overlay.Edit != nil {
		over.Components = slices.DeleteFunc(over.Components, func(component string) bool { return slices.Contains(own.Components, component) })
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

// setImage replaces the whole entry, so an override with only a tag loses the kustomization's newName.
func setImage(over, own types.Image) types.Image {
	for part, kept := range map[*string]string{&over.NewName: own.NewName, &over.NewTag: own.NewTag, &over.Digest: own.Digest} {
		if *part == keptPart {
			*part = kept
		}
	}
	return over
}
