package helmfile

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
)

// The fields of a declaration.
var (
	NameField   = manifest.NewPath("metadata", "name")
	ChartField  = manifest.NewPath("chart")
	ValuesField = manifest.NewPath("values")
)

// Declaration returns the release in the form of an object, so that findings can point at its fields.
func (r *Release) Declaration() *manifest.Object { return r.declaration }

func (r *Release) declare() {
	var values map[string]any
	// A release whose values are no JSON has none, and a note that says so.
	_ = json.Unmarshal(r.Values, &values)
	r.declaration = &manifest.Object{Origin: &origin{r.Places}, Content: map[string]any{
		"apiVersion": "helmfile", "kind": "release", "chart": r.Chart, "values": values,
		"metadata": map[string]any{"name": cmp.Or(r.Name, "(unknown)"), "namespace": r.Namespace},
	}}
}

type origin struct{ places map[string]source.Position }

// placeKey spells a path alike, whether its keys were taken for fields or for the entries of a map.
func placeKey(path manifest.Path) string {
	path = slices.Clone(path)
	for i := range path {
		path[i].InMap = false
	}
	return path.String()
}

func (o *origin) Locate(path manifest.Path) manifest.Place {
	for length := len(path); length > 0; length-- {
		if at, isWritten := o.places[placeKey(path[:length])]; isWritten {
			return manifest.Place{Key: at, Value: at, Exact: length == len(path)}
		}
	}
	return manifest.Place{Key: o.places[""], Value: o.places[""], Exact: len(path) == 0}
}
