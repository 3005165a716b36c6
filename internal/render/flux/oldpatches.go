package flux

import (
	"encoding/json"
	"slices"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
)

// withOldPatches returns a Kustomization with the two patch lists of the beta APIs moved into patches.
func withOldPatches(object *manifest.Object) *manifest.Object {
	spec := object.Get("spec")
	merges, operations := spec.Get("patchesStrategicMerge").Items(), spec.Get("patchesJson6902").Items()
	if len(merges)+len(operations) == 0 {
		return object
	}
	var patches []any
	origin := patchesOrigin{object: object}
	add := func(written manifest.Value, entry any) {
		patches, origin.entries = append(patches, entry), append(origin.entries, written.Path())
	}
	// This is the order in which kustomize runs the three.
	for _, merge := range merges {
		add(merge, map[string]any{"patch": asText(merge)})
	}
	for _, entry := range spec.Get("patches").Items() {
		add(entry, entry.Data())
	}
	for _, entry := range operations {
		add(entry, map[string]any{"patch": asText(entry.Get("patch")), "target": entry.Get("target").Data()})
	}
	patched := declared.WithField(object, manifest.NewPath("spec", "patches"), patches)
	patched.Origin = origin
	return patched
}

func asText(value manifest.Value) string {
	// What was read from a manifest is JSON data.
	text, _ := json.Marshal(value.Data())
	return string(text)
}

// patchesOrigin places each of the joined patches at the entry that it was made from.
type patchesOrigin struct {
	object  *manifest.Object
	entries []manifest.Path
}

func (o patchesOrigin) Locate(path manifest.Path) manifest.Place {
	if len(path) < 3 || !path.HasPrefix(manifest.NewPath("spec", "patches")) || path[2].Index >= len(o.entries) {
		return o.object.Locate(path)
	}
	entry := o.entries[path[2].Index]
	if entry[1].Key == "patches" {
		return o.object.Locate(slices.Concat(entry, path[3:]))
	}
	place := o.object.Locate(entry)
	place.Exact, place.Literal = false, false
	return place
}
