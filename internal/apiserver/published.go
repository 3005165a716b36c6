package apiserver

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// maxSchemaNodes bounds what inlining references can make of a small document.
const maxSchemaNodes = 200_000

// publishedSchema is the schema of one kind in an OpenAPI document or a JSON schema.
type publishedSchema struct {
	document, root map[string]any
	// openByDefault is true for a JSON schema, where an object takes any field unless it says otherwise.
	openByDefault bool
	clusterScoped bool
}

// addPublished takes the kinds of an OpenAPI v2 or v3 document.
func (s *Schemas) addPublished(document map[string]any) {
	const kindsKey = "x-kubernetes-group-version-kind"
	root := (&manifest.Object{Content: document}).Root()
	kindAt := func(value manifest.Value) schema.GroupVersionKind {
		return schema.GroupVersionKind{Group: value.Get("group").Text(), Version: value.Get("version").Text(), Kind: value.Get("kind").Text()}
	}
	clusterScoped := map[schema.GroupVersionKind]bool{}
	for _, url := range root.Get("paths").Keys() {
		if created := root.Get("paths", url, "post", kindsKey); created.Exists() {
			clusterScoped[kindAt(created)] = !strings.Contains(url, "{namespace}")
		}
	}
	for _, definitions := range []manifest.Value{root.Get("definitions"), root.Get("components", "schemas")} {
		for _, definition := range childrenOf(definitions) {
			for _, kind := range definition.Get(kindsKey).Items() {
				s.published[kindAt(kind)] = publishedSchema{document: document, root: definition.Map(), clusterScoped: clusterScoped[kindAt(kind)]}
			}
		}
	}
}

// asDefinition returns a CRD with this schema, so that every custom resource is judged in one way.
func (p publishedSchema) asDefinition(gvk schema.GroupVersionKind) *manifest.Object {
	converter := &structuralizer{publishedSchema: p}
	converted := converter.convert(p.root, false)
	if properties, ok := converted["properties"].(map[string]any); ok {
		properties["metadata"] = map[string]any{"type": "object"}
	}
	return definitionWith(gvk, converted, p.clusterScoped)
}

// definitionWith returns a CRD that serves one version of a kind.
func definitionWith(gvk schema.GroupVersionKind, converted map[string]any, clusterScoped bool) *manifest.Object {
	scope := "Namespaced"
	if clusterScoped {
		scope = "Cluster"
	}
	version := map[string]any{
		"name": gvk.Version, "served": true, "storage": true,
		"schema": map[string]any{"openAPIV3Schema": converted},
		// These schemas do not say whether the server ignores a status that is written, as most do.
		"subresources": map[string]any{"status": map[string]any{}},
	}
	return &manifest.Object{Content: map[string]any{
		"apiVersion": crdKind.Group + "/v1", "kind": crdKind.Kind,
		"spec": map[string]any{"group": gvk.Group, "scope": scope, "names": map[string]any{"kind": gvk.Kind}, "versions": []any{version}},
	}}
}

// structuralizer rewrites a schema in the dialect of CRDs. What that cannot say is left unchecked.
type structuralizer struct {
	publishedSchema
	inlining []string
	nodes    int
}

const (
	keepsUnknownKey = "x-kubernetes-preserve-unknown-fields"
	intOrStringKey  = "x-kubernetes-int-or-string"
)

var sharedKeywords = []string{
	"default", "enum", "format", "maximum", "minimum", "maxItems", "minItems", "maxLength", "minLength",
	"maxProperties", "minProperties", "multipleOf", "nullable", "pattern", "required", keepsUnknownKey, intOrStringKey,
	"x-kubernetes-embedded-resource", "x-kubernetes-list-type", "x-kubernetes-list-map-keys",
	"x-kubernetes-map-type", "x-kubernetes-validations",
}

// convert rewrites one schema. One that is an alternative only constrains values, and gives no structure.
func (c *structuralizer) convert(source map[string]any, isAlternative bool) map[string]any {
	if reference := referenceOf(source); reference != "" {
		return c.inline(reference, isAlternative)
	}
	c.nodes++
	converted := map[string]any{}
	for _, keyword := range sharedKeywords {
		if value, ok := source[keyword]; ok {
			converted[keyword] = value
		}
	}
	convertBounds(source, converted)
	convertType(source, converted)
	c.convertParts(source, converted, isAlternative)
	more, hasMore := source["additionalProperties"]
	isOpen := more == true || source["patternProperties"] != nil || !hasMore && (c.openByDefault || source["properties"] == nil)
	if !isAlternative && converted[intOrStringKey] == nil && (converted["type"] == nil || converted["type"] == "object" && isOpen) {
		converted[keepsUnknownKey] = true
	}
	return converted
}

func referenceOf(source map[string]any) string {
	if all, _ := source["allOf"].([]any); len(all) == 1 && source["properties"] == nil {
		source, _ = all[0].(map[string]any)
	}
	reference, _ := source["$ref"].(string)
	return reference
}

// inline follows a reference within the document, and never one to another file or host.
func (c *structuralizer) inline(reference string, isAlternative bool) map[string]any {
	pointer, isLocal := strings.CutPrefix(reference, "#/")
	target := (&manifest.Object{Content: c.document}).Get(strings.Split(pointer, "/")...).Map()
	isNumeric := strings.HasSuffix(reference, ".Quantity") || strings.HasSuffix(reference, ".IntOrString")
	if !isLocal || target == nil || isNumeric || slices.Contains(c.inlining, reference) || c.nodes > maxSchemaNodes {
		return c.convert(nil, isAlternative)
	}
	c.inlining = append(c.inlining, reference)
	defer func() { c.inlining = c.inlining[:len(c.inlining)-1] }()
	return c.convert(target, isAlternative)
}

func (c *structuralizer) convertParts(source, converted map[string]any, isAlternative bool) {
	if properties, ok := source["properties"].(map[string]any); ok {
		parts := make(map[string]any, len(properties))
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			property, _ := properties[name].(map[string]any)
			parts[name] = c.convert(property, isAlternative)
		}
		converted["properties"] = parts
	}
	for _, keyword := range []string{"items", "additionalProperties", "not"} {
		if part, ok := source[keyword].(map[string]any); ok {
			converted[keyword] = c.convert(part, isAlternative || keyword == "not")
		}
	}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		alternatives, _ := source[keyword].([]any)
		var parts []any
		for _, alternative := range alternatives {
			part, _ := alternative.(map[string]any)
			parts = append(parts, c.convert(part, true))
		}
		if len(parts) > 0 {
			converted[keyword] = parts
		}
	}
}

// convertBounds rewrites the keywords that later drafts of JSON Schema spell in another way.
func convertBounds(source, converted map[string]any) {
	for exclusive, bound := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		if value := source[exclusive]; isNumber(value) {
			converted[bound], converted[exclusive] = value, true
		} else if value == true {
			converted[exclusive] = true
		}
	}
	if value, ok := source["const"]; ok {
		converted["enum"] = []any{value}
	}
}

func convertType(source, converted map[string]any) {
	types, _ := source["type"].([]any)
	if name, ok := source["type"].(string); ok {
		types = []any{name}
	}
	named := slices.DeleteFunc(slices.Clone(types), func(name any) bool { return name == "null" })
	if len(named) < len(types) && source["default"] == nil {
		converted["nullable"] = true
	}
	switch {
	case source["format"] == "int-or-string":
		delete(converted, "format")
		converted[intOrStringKey] = true
	case len(named) == 1:
		converted["type"] = named[0]
	case len(named) == 0 && source["properties"] != nil && source[keepsUnknownKey] == nil:
		converted["type"] = "object"
	}
}
