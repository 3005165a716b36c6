package main

import (
	"encoding/json"
	"go/ast"
	"reflect"
	"slices"
	"strings"
)

// definition is the part of an OpenAPI v2 schema that states facts.
type definition struct {
	Ref                  string                 `json:"$ref,omitempty"`
	Type                 string                 `json:"type,omitempty"`
	Format               string                 `json:"format,omitempty"`
	Enum                 []string               `json:"enum,omitempty"`
	Default              json.RawMessage        `json:"default,omitempty"`
	Required             []string               `json:"required,omitempty"`
	Properties           map[string]*definition `json:"properties,omitempty"`
	AdditionalProperties *definition            `json:"additionalProperties,omitempty"`
	Items                *definition            `json:"items,omitempty"`
	ListType             string                 `json:"x-kubernetes-list-type,omitempty"`
	ListMapKeys          []string               `json:"x-kubernetes-list-map-keys,omitempty"`
	MapType              string                 `json:"x-kubernetes-map-type,omitempty"`
	PatchStrategy        string                 `json:"x-kubernetes-patch-strategy,omitempty"`
	PatchMergeKey        string                 `json:"x-kubernetes-patch-merge-key,omitempty"`
	FreeForm             bool                   `json:"x-kubernetes-preserve-unknown-fields,omitempty"`
}

const refPrefix = "#/definitions/"

var scalars = map[string]definition{
	"string":  {Type: "string"},
	"bool":    {Type: "boolean"},
	"byte":    {Type: "integer", Format: "byte"},
	"int":     {Type: "integer", Format: "int32"},
	"int32":   {Type: "integer", Format: "int32"},
	"uint32":  {Type: "integer", Format: "int64"},
	"int64":   {Type: "integer", Format: "int64"},
	"uint64":  {Type: "integer", Format: "int64"},
	"float64": {Type: "number", Format: "double"},
}

// refined are the definitions that say more than a server's, from which a reader could not tell
// a quantity from any string, nor free-form data from an object that has no fields.
var refined = map[string]definition{
	"io.k8s.apimachinery.pkg.api.resource.Quantity": {Type: "string", Format: "quantity"},
	"io.k8s.apimachinery.pkg.runtime.RawExtension":  {Type: "object", FreeForm: true},
	"io.k8s.apimachinery.pkg.apis.meta.v1.FieldsV1": {Type: "object", FreeForm: true},
	"io.k8s.apimachinery.pkg.apis.meta.v1.Fields":   {Type: "object", FreeForm: true},
}

// modelNames turns an import path into the prefix of its definitions. The CRD types kept their
// names when they moved to a module of their own.
var modelNames = strings.NewReplacer("k8s.io/apiextensions-api/", "io.k8s.apiextensions-apiserver.", "k8s.io/", "io.k8s.", "/", ".")

// definer turns Go types into definitions by the rules of kube-openapi's generator.
type definer struct {
	source  *source
	defined map[string]*definition
}

// define adds the definition of a type, and of all that it refers to, and returns its name.
func (d *definer) define(t *goType) (string, error) {
	name := modelNames.Replace(t.pkg.path) + "." + t.name
	if d.defined[name] != nil {
		return name, nil
	}
	if special, ok := refined[name]; ok {
		d.defined[name] = &special
		return name, nil
	}
	if declared, ok := t.pkg.answers[t.name+".OpenAPISchemaType"]; ok {
		d.defined[name] = &definition{Type: declared, Format: t.pkg.answers[t.name+".OpenAPISchemaFormat"]}
		return name, nil
	}
	d.defined[name] = &definition{Type: "object", Properties: map[string]*definition{}, MapType: t.tags.first("structType")}
	return name, d.addFields(d.defined[name], t)
}

func (d *definer) addFields(object *definition, t *goType) error {
	structure, ok := t.expr.(*ast.StructType)
	if !ok {
		return d.inline(object, t, t.expr)
	}
	for _, field := range structure.Fields.List {
		if err := d.addField(object, t, field); err != nil {
			return err
		}
	}
	return nil
}

func (d *definer) inline(object *definition, owner *goType, expr ast.Expr) error {
	inlined, err := d.source.lookUp(owner, expr)
	if err != nil {
		return err
	}
	return d.addFields(object, inlined)
}

func (d *definer) addField(object *definition, owner *goType, field *ast.Field) error {
	if field.Tag == nil {
		return nil
	}
	options := strings.Split(reflect.StructTag(firstString(field.Tag)).Get("json"), ",")
	name, fieldTags := options[0], tagsOf(field.Doc)
	switch name {
	case "-":
		return nil
	case "":
		return d.inline(object, owner, field.Type)
	}
	property, err := d.describe(owner, field.Type)
	if err != nil {
		return err
	}
	property.annotate(fieldTags)
	object.Properties[name] = property
	if d.isRequired(fieldTags, slices.Contains(options[1:], "omitempty")) {
		object.Required = append(object.Required, name)
	}
	return nil
}

func (d *definer) isRequired(fieldTags tags, omitEmpty bool) bool {
	const heedsRequiredSince = 30
	if fieldTags.has("required") && d.source.release.minor >= heedsRequiredSince {
		return true
	}
	return !fieldTags.has("optional") && !omitEmpty
}

func (d *definition) annotate(fieldTags tags) {
	d.ListType, d.ListMapKeys = fieldTags.first("listType"), fieldTags["listMapKey"]
	d.MapType = fieldTags.first("mapType") + fieldTags.first("structType")
	d.PatchStrategy, d.PatchMergeKey = fieldTags.first("patchStrategy"), fieldTags.first("patchMergeKey")
	if value := []byte(fieldTags.first("default")); json.Valid(value) {
		d.Default = value
	}
}

// describe returns the schema of a type expression within owner.
func (d *definer) describe(owner *goType, expr ast.Expr) (*definition, error) {
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return d.describe(owner, expr.X)
	case *ast.ArrayType:
		if element, ok := expr.Elt.(*ast.Ident); ok && element.Name == "byte" {
			return &definition{Type: "string", Format: "byte"}, nil
		}
		items, err := d.describe(owner, expr.Elt)
		return &definition{Type: "array", Items: items}, err
	case *ast.MapType:
		values, err := d.describe(owner, expr.Value)
		return &definition{Type: "object", AdditionalProperties: values}, err
	case *ast.Ident:
		if scalar, ok := scalars[expr.Name]; ok {
			return &scalar, nil
		}
	}
	named, err := d.source.lookUp(owner, expr)
	if err != nil {
		return nil, err
	}
	return d.describeNamed(named)
}

// describeNamed refers to a struct, however it is declared, and writes any other type out.
func (d *definer) describeNamed(t *goType) (*definition, error) {
	if d.isStruct(t) {
		name, err := d.define(t)
		return &definition{Ref: refPrefix + name}, err
	}
	underlying, err := d.describe(t, t.expr)
	if err == nil && t.tags.has("enum") {
		underlying.Enum, err = d.source.valuesOf(t)
	}
	return underlying, err
}

func (d *definer) isStruct(t *goType) bool {
	if underlying, err := d.source.lookUp(t, t.expr); err == nil {
		return d.isStruct(underlying)
	}
	_, ok := t.expr.(*ast.StructType)
	return ok
}
