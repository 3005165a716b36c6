package flux

import (
	"fmt"
	"maps"
	"slices"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// dropUnreadableLabels does what Flux does as it adds its own labels: it reads those of the object
// as strings, and takes a failure for none at all. So the server never sees a number there.
func dropUnreadableLabels(result *render.Result) {
	result.Edit(func(object *manifest.Object) *manifest.Object {
		labels := object.Get("metadata", "labels")
		keys := labels.Keys()
		at := slices.IndexFunc(keys, func(key string) bool {
			label := labels.Key(key)
			_, isText := label.Data().(string)
			return label.Exists() && !isText && !object.IsPartlyUnknown(label)
		})
		if at < 0 {
			return object
		}
		result.Findings = append(result.Findings, finding.Finding{
			Rule: ruleid.WrongType, Effect: finding.DoesNothing, Remedy: "Quote the value.",
			Message: fmt.Sprintf("the label %q is not a string, so Flux applies this %s without any of its labels", keys[at], object.Kind()),
		}.On(object, labels.Key(keys[at]).Path()))
		metadata := maps.Clone(object.Get("metadata").Map())
		delete(metadata, "labels")
		bare := *object
		bare.Content = maps.Clone(object.Content)
		bare.Content["metadata"] = metadata
		return &bare
	})
}
