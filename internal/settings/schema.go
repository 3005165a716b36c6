package settings

import (
	"encoding/json"
	"io"
	"reflect"
)

var jsonTypes = map[reflect.Kind]string{
	reflect.String: "string", reflect.Int: "integer", reflect.Bool: "boolean",
	reflect.Slice: "array", reflect.Map: "object", reflect.Struct: "object",
}

type jsonSchema struct {
	Dialect     string                 `json:"$schema,omitempty"`
	Title       string                 `json:"title,omitempty"`
	Description string                 `json:"description,omitempty"`
	Type        []string               `json:"type,omitempty"`
	Const       int                    `json:"const,omitempty"`
	Enum        []string               `json:"enum,omitempty"`
	Items       *jsonSchema            `json:"items,omitempty"`
	Required    []string               `json:"required,omitempty"`
	Properties  map[string]*jsonSchema `json:"properties,omitempty"`
	// Additional is false, or the schema of a map's values.
	Additional any `json:"additionalProperties,omitempty"`
}

// WriteJSONSchema writes the schema of a settings file, for editors.
func WriteJSONSchema(w io.Writer) error {
	schema := schemaOf(reflect.TypeFor[File]())
	schema.Dialect, schema.Title = "http://json-schema.org/draft-07/schema#", "slipway settings"
	schema.Properties["version"].Const = FormatVersion
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(schema)
}

func schemaOf(t reflect.Type) *jsonSchema {
	schema := &jsonSchema{Type: []string{jsonTypes[t.Kind()]}}
	switch value := reflect.Zero(t).Interface().(type) {
	case enumerated:
		schema.Enum = value.Choices()
	case KubeVersion, FluxVersion, ArgoCDVersion:
		schema.Type = append(schema.Type, "number")
	}
	switch t.Kind() {
	case reflect.Slice:
		schema.Items = schemaOf(t.Elem())
		if t.Elem().Kind() == reflect.String {
			schema.Type = append(schema.Type, "string")
		}
	case reflect.Map:
		values := schemaOf(t.Elem())
		if schema.Additional = values; t.Elem().Kind() == reflect.Struct {
			values.Type = append(values.Type, "null")
		}
	case reflect.Struct:
		schema.Properties, schema.Additional = map[string]*jsonSchema{}, false
		for _, k := range keysOf(t) {
			property := schemaOf(k.Type)
			property.Description, schema.Properties[k.name] = k.Tag.Get("doc"), property
			if k.required() {
				schema.Required = append(schema.Required, k.name)
			} else if property.Enum == nil {
				property.Type = append(property.Type, "null")
			}
		}
	}
	return schema
}
