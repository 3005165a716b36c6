package secret

import (
	"encoding/base64"
	"fmt"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// Viewer gives the fields of one object as they may be shown.
type Viewer struct {
	mask     *Mask
	isSecret bool
	values   map[string]bool
}

// In returns the viewer of an object. It hides that object's own secret values however short they are.
func (m *Mask) In(object *manifest.Object) Viewer {
	viewer := Viewer{mask: m, isSecret: Is(object), values: map[string]bool{}}
	for _, v := range valuesOf(object) {
		viewer.values[v.text] = viewer.values[v.text] || !v.isPart && v.text != "" && !isCommon(v.text)
	}
	return viewer
}

// Show returns a copy of a field's data. A Secret's data stays base64, so that it still reads as a Secret.
func (v Viewer) Show(field manifest.Value) any {
	switch data := field.Data().(type) {
	case nil:
		return nil
	case map[string]any:
		shown := make(map[string]any, len(data))
		for key := range data {
			shown[v.mask.Name(key)] = v.Show(field.Get(key))
		}
		return shown
	case []any:
		shown := make([]any, len(data))
		for i, item := range field.Items() {
			shown[i] = v.Show(item)
		}
		return shown
	}
	path, text := field.Path(), fmt.Sprint(field.Data())
	isName := len(path) == 1 && (path[0].Key == "kind" || path[0].Key == "apiVersion") || len(path) == 2 && path[0].Key == "metadata"
	switch {
	case v.isSecret && path[0].Key == "data":
		return base64.StdEncoding.EncodeToString([]byte(Hidden))
	case v.isSecret && path[0].Key == "stringData", v.values[text] && !isName && (len(text) >= shortestValue || isUnderCredential(path)):
		return Hidden
	}
	if masked := v.mask.Name(text); masked != text {
		return masked
	}
	return field.Data()
}

// isUnderCredential tells a short secret from the same text elsewhere in the object.
func isUnderCredential(path manifest.Path) bool {
	key := path[len(path)-1].Key
	return key == "value" || NamesCredential(key)
}
