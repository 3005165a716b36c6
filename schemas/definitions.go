package schemas

import (
	_ "embed" // For the table.
	"sort"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// definitionsTable is sorted by name, so that it is searched where it lies and never read whole.
//
//go:embed data/definitions.tsv
var definitionsTable string

// Schema returns the definition of a kind, or nil. The caller must not change it.
//
// Definitions are those of a server's OpenAPI v2, without descriptions, and each has its name as its
// ID. A quantity has the format "quantity" and an int-or-string the format "int-or-string"; both take
// numbers too. Free-form objects are marked x-kubernetes-preserve-unknown-fields, and a definition
// with no type takes any value.
func (s *Set) Schema(gvk schema.GroupVersionKind) *spec.Schema {
	r := table().byGVK[gvk]
	if r == nil || !r.present().has(s.version) {
		return nil
	}
	return s.definition(r.definition)
}

// Resolve returns the definition that a schema refers to, or the schema itself if it is no reference.
// It returns nil for a reference to what the release does not define.
func (s *Set) Resolve(reference *spec.Schema) *spec.Schema {
	if reference == nil || reference.Ref.GetURL() == nil {
		return reference
	}
	return s.definition(strings.TrimPrefix(reference.Ref.GetURL().Fragment, "/definitions/"))
}

func (s *Set) definition(name string) *spec.Schema {
	if known, ok := s.definitions.Load(name); ok {
		return known.(*spec.Schema)
	}
	text := definitionText(name, s.version)
	if text == "" {
		return nil
	}
	decoded := &spec.Schema{}
	if err := decoded.UnmarshalJSON([]byte(text)); err != nil {
		panic("schemas: the embedded definition of " + name + " is damaged: " + err.Error())
	}
	decoded.ID = name
	known, _ := s.definitions.LoadOrStore(name, decoded)
	return known.(*spec.Schema)
}

func definitionText(name string, version Version) string {
	prefix := name + "\t"
	start := sort.Search(len(definitionsTable), func(offset int) bool {
		lineStart := strings.LastIndexByte(definitionsTable[:offset], '\n') + 1
		return definitionsTable[lineStart:] >= prefix
	})
	for line := range strings.Lines(definitionsTable[start:]) {
		rest, ok := strings.CutPrefix(line, prefix)
		if !ok {
			break
		}
		if spans, text, _ := strings.Cut(rest, "\t"); parseReleases(spans).has(version) {
			return text
		}
	}
	return ""
}
