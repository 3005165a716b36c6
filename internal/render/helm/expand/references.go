package expand

import (
	"net/url"
	"slices"
)

const schemaAddress = "file:///" + schemaFile

// subschema is a mapping in a schema, with the address that its references start from.
type subschema struct {
	keywords map[string]any
	base     *url.URL
}

// subschemas returns data and all the schemas below it.
func subschemas(data any, base *url.URL) (found []subschema) {
	if list, ok := data.([]any); ok {
		for _, item := range list {
			found = append(found, subschemas(item, base)...)
		}
	}
	keywords, ok := data.(map[string]any)
	if !ok {
		return found
	}
	for _, keyword := range []string{"id", "$id"} {
		if id, ok := keywords[keyword].(string); ok {
			base = resolve(base, id)
		}
	}
	found = append(found, subschema{keywords, base})
	for keyword, value := range keywords {
		switch keyword {
		case "const", "default", "enum", "examples":
		case "$defs", "definitions", "dependencies", "dependentSchemas", "patternProperties", "properties":
			byName, _ := value.(map[string]any)
			for _, schema := range byName {
				found = append(found, subschemas(schema, base)...)
			}
		default:
			found = append(found, subschemas(value, base)...)
		}
	}
	return found
}

// resolve returns the document that a reference leads into.
func resolve(base *url.URL, reference string) *url.URL {
	target, err := base.Parse(reference)
	if err != nil {
		return base
	}
	target.Fragment, target.RawFragment = "", ""
	return target
}

// dropOutsideReferences takes out the references that Helm would fetch, and reports whether there
// were any. One to a file beside the schema stays, since Helm cannot load that either.
func dropOutsideReferences(document any) (dropped bool) {
	top, _ := url.Parse(schemaAddress)
	all, held := subschemas(document, top), map[string]bool{schemaAddress: true}
	for _, each := range all {
		held[each.base.String()] = true
	}
	for _, each := range all {
		reference, _ := each.keywords["$ref"].(string)
		written, err := url.Parse(reference)
		if target := resolve(each.base, reference); err == nil && !held[target.String()] && (written.IsAbs() || target.Scheme != top.Scheme) {
			delete(each.keywords, "$ref")
			each.keywords[droppedMark], dropped = true, true
		}
	}
	if dropped {
		loosen(all)
	}
	return dropped
}

// droppedMark is a keyword that no draft knows.
const droppedMark = "x-dropped-ref"

// loosen takes out the keywords that refuse more once a reference matches anything.
func loosen(all []subschema) {
	for _, each := range all {
		delete(each.keywords, "unevaluatedProperties")
		delete(each.keywords, "unevaluatedItems")
		if slices.ContainsFunc(subschemas(each.keywords["if"], each.base), func(below subschema) bool {
			return below.keywords["$ref"] != nil || below.keywords[droppedMark] != nil
		}) {
			delete(each.keywords, "if")
		}
	}
}
