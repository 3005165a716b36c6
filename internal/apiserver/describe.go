package apiserver

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/schemas"
	"github.com/slipway-lint/slipway/schemas/catalog"
)

// Description is what may be written at one place in an object.
type Description struct {
	// Fields are sorted, and leave out those that the release drops by default.
	Fields []Field
	// Choices are the only values that it takes, if the schema lists any.
	Choices []string
}

// Field is one that a schema names.
type Field struct {
	Name, Type string
	IsRequired bool
}

var formNames = map[form]string{
	objectForm: "mapping", listForm: "list", stringForm: "string", booleanForm: "boolean", int32Form: "integer", int64Form: "integer",
	numberForm: "number", intOrStringForm: "integer or string", quantityForm: "quantity", bytesForm: "base64", timeForm: "time",
}

// Describe goes by the schema that Judge would. definition may be nil. Any segment of the path serves as a list's index.
func (s *Server) Describe(gvk schema.GroupVersionKind, definition *manifest.Object, path manifest.Path) (d Description) {
	object := &manifest.Object{Content: map[string]any{"apiVersion": gvk.GroupVersion().String(), "kind": gvk.Kind}}
	at := s.endpointFor(Request{Object: object, Definition: definition}).shape
	for _, segment := range path {
		if item := at.item(); item != nil {
			at = item
		} else {
			at, _ = at.child(segment.Key)
		}
	}
	switch {
	case at == nil:
		return d
	case at.form == booleanForm:
		return Description{Choices: []string{"false", "true"}}
	}
	for _, choice := range at.choices {
		if text, ok := choice.(string); ok && text != "" {
			d.Choices = append(d.Choices, text)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(at.fields)) {
		if field := at.fields[name]; field.gate == nil {
			d.Fields = append(d.Fields, Field{Name: name, Type: formNames[field.shape().form], IsRequired: slices.Contains(at.required, name)})
		}
	}
	return d
}

// Kinds returns those of the catalogue, and then those that the release serves by default.
func (s *Server) Kinds() (kinds []schema.GroupVersionKind) {
	for _, kind := range catalog.Kinds() {
		kinds = append(kinds, kind.GroupVersionKind)
	}
	for _, kind := range schemas.For(s.version).Kinds() {
		if kind.Served {
			kinds = append(kinds, kind.GroupVersionKind)
		}
	}
	return kinds
}
