//go:build bench && conformance && unix

package bench

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/conformance/controlplane"
)

// generate returns a folder of files with five objects each, no two of them alike.
func generate(t *testing.T, files int) string {
	t.Helper()
	template, err := os.ReadFile("testdata/app.yaml.tmpl")
	must(t, err)
	dir := t.TempDir()
	for n := range files {
		text := strings.NewReplacer("NUMBER", strconv.Itoa(n), "PORT", strconv.Itoa(1024+n)).Replace(string(template))
		must(t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("app-%05d.yaml", n)), []byte(text), 0o600))
	}
	return dir
}

// definition is as much of an OpenAPI schema as kubeconform is given.
type definition struct {
	Ref        string                 `json:"$ref,omitempty"`
	Type       json.RawMessage        `json:"type,omitempty"`
	Format     string                 `json:"format,omitempty"`
	Required   []string               `json:"required,omitempty"`
	Properties map[string]*definition `json:"properties,omitempty"`
	Items      *definition            `json:"items,omitempty"`
	Additional json.RawMessage        `json:"additionalProperties,omitempty"`

	Kinds []struct{ Group, Version, Kind string } `json:"x-kubernetes-group-version-kind,omitempty"`
}

type definitions map[string]*definition

// kubeconformSchemas returns a folder of strict, standalone schemas, made from a real server's OpenAPI.
func kubeconformSchemas(t *testing.T) string {
	t.Helper()
	var document struct{ Definitions definitions }
	// In a test of its own, so that the server is gone before anything is timed.
	t.Run("schemas", func(t *testing.T) {
		_, text, err := controlplane.Start(t, controlplane.Options{}).Do(http.MethodGet, "/openapi/v2", nil)
		must(t, err)
		must(t, json.Unmarshal(text, &document))
	})
	dir := t.TempDir()
	for _, schema := range document.Definitions {
		for _, kind := range schema.Kinds {
			group, _, _ := strings.Cut(kind.Group, ".")
			name := strings.ReplaceAll(strings.ToLower(kind.Kind)+"-"+group+"-"+kind.Version, "--", "-")
			must(t, os.WriteFile(filepath.Join(dir, name+".json"), encode(t, document.Definitions.inline(t, schema, nil)), 0o600))
		}
	}
	return dir
}

func encode(t *testing.T, schema *definition) []byte {
	t.Helper()
	text, err := json.Marshal(schema)
	must(t, err)
	return text
}

// inline resolves references, forbids unknown fields and allows nulls.
func (d definitions) inline(t *testing.T, schema *definition, within []string) *definition {
	t.Helper()
	switch name := path.Base(schema.Ref); {
	case slices.Contains(within, name):
		return &definition{}
	case strings.HasSuffix(name, ".IntOrString") || strings.HasSuffix(name, ".Quantity"):
		return &definition{Type: json.RawMessage(`["string","number","null"]`)}
	case schema.Ref != "":
		return d.inline(t, d[name], append(slices.Clip(within), name))
	}
	inlined := &definition{Format: schema.Format, Required: schema.Required}
	if schema.Type != nil {
		inlined.Type = fmt.Appendf(nil, `[%s,"null"]`, schema.Type)
	}
	if schema.Items != nil {
		inlined.Items = d.inline(t, schema.Items, within)
	}
	if values := new(definition); json.Unmarshal(schema.Additional, values) == nil {
		inlined.Additional = encode(t, d.inline(t, values, within))
	}
	if schema.Properties != nil {
		inlined.Properties, inlined.Additional = map[string]*definition{}, json.RawMessage("false")
		for name, property := range schema.Properties {
			inlined.Properties[name] = d.inline(t, property, within)
		}
	}
	return inlined
}
