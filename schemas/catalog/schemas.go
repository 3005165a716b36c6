package catalog

import (
	_ "embed" // For the table.
	"sort"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/json"
)

// schemasTable is sorted by name, so that it is searched where it lies and never read whole.
//
//go:embed schemas.tsv
var schemasTable string

// Schema returns the openAPIV3Schema of the kind's last release, as JSON data that the caller must not change.
// It has no descriptions and no CEL, and takes any status.
func (k *Kind) Schema() map[string]any { return part(k.newest) }

// WidestSchema returns one that accepts what any known release does, or nil if Schema does so.
func (k *Kind) WidestSchema() map[string]any {
	if k.widest == k.newest {
		return nil
	}
	return part(k.widest)
}

// parts holds each schema that has been decoded, by name.
var parts sync.Map

func part(name string) map[string]any {
	if known, ok := parts.Load(name); ok {
		return known.(map[string]any)
	}
	start := sort.Search(len(schemasTable), func(offset int) bool {
		return schemasTable[strings.LastIndexByte(schemasTable[:offset], '\n')+1:] >= name
	})
	line, _, _ := strings.Cut(schemasTable[start:], "\n")
	var decoded map[string]any
	if err := json.Unmarshal([]byte(strings.TrimPrefix(line, name)), &decoded); err != nil {
		panic("catalog: the embedded schema " + name + " is damaged: " + err.Error())
	}
	known, _ := parts.LoadOrStore(name, resolve(decoded))
	return known.(map[string]any)
}

// resolve puts each part in the place of the references to it.
func resolve(schema map[string]any) map[string]any {
	if name, ok := schema["$ref"].(string); ok {
		return part(name)
	}
	for _, keyword := range []string{"items", "additionalProperties"} {
		if inner, ok := schema[keyword].(map[string]any); ok {
			schema[keyword] = resolve(inner)
		}
	}
	fields, _ := schema["properties"].(map[string]any)
	for name, field := range fields {
		fields[name] = resolve(field.(map[string]any))
	}
	return schema
}
