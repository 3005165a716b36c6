package apiserver

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

func folderWith(t *testing.T, name, text string) string {
	t.Helper()
	folder := t.TempDir()
	path := filepath.Join(folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestEachSortOfSchemaJudgesAlike(t *testing.T) {
	const (
		spec  = `{"type": "object", "additionalProperties": false, "required": ["size"], "properties": {"size": {"type": "integer", "exclusiveMinimum": 0}, "tier": {"type": ["string", "null"]}, "port": {"oneOf": [{"type": "string"}, {"type": "integer"}]}, "self": {"$ref": "https://example.com/never-fetched.json"}}}`
		kinds = `"x-kubernetes-group-version-kind": [{"group": "example.com", "version": "v1", "kind": "Pool"}]`
		plain = `{"type": "object", "properties": {"spec": ` + spec + `}}`
	)
	for name, text := range map[string]string{
		"example.com/pool_v1.json": plain,
		"pool-example-v1.json":     plain,
		"v2.json":                  `{"swagger": "2.0", "definitions": {"Spec": ` + spec + `, "Pool": {` + kinds + `, "properties": {"spec": {"$ref": "#/definitions/Spec"}, "loop": {"$ref": "#/definitions/Pool"}}}}}`,
		"apis_example.com_v1.json": `{"openapi": "3.0.0", "components": {"schemas": {"Spec": ` + spec + `, "Pool": {` + kinds + `, "properties": {"spec": {"allOf": [{"$ref": "#/components/schemas/Spec"}]}}}}}}`,
	} {
		extra, err := LoadSchemas(source.Disk().Files(), []string{folderWith(t, name, text)})
		if err != nil {
			t.Fatal(err)
		}
		for spec, want := range map[string][]ruleid.ID{
			"{size: 1, port: 80, self: {a: b}}": nil,
			"{size: 0, teir: a}":                {ruleid.InvalidValue, ruleid.UnknownField},
			"{tier: 1}":                         {ruleid.MissingField, ruleid.WrongType},
		} {
			written := parse(t, pool(spec))
			verdict := New(34, extra).Judge(Request{Object: written})
			var got []ruleid.ID
			for _, found := range verdict.Findings {
				got = append(got, found.Rule)
			}
			if !verdict.Checked || !extra.Describes(written.GVK()) || !slices.Equal(got, want) {
				t.Errorf("%s on %s: checked is %v, findings are %v", name, spec, verdict.Checked, messages(verdict))
			}
		}
	}
}

func TestSchemasThatGiveNothingAreAnError(t *testing.T) {
	huge := folderWith(t, "huge.json", "")
	if err := os.Truncate(filepath.Join(huge, "huge.json"), maxSchemaBytes+1); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		folderWith(t, "app.yaml", podWith("")): "found no CRD",
		folderWith(t, "crd.yaml", "a: [\n"):    "crd.yaml",
		filepath.Join(t.TempDir(), "absent"):   "absent",
		huge:                                   "past the limit",
	} {
		if _, err := LoadSchemas(source.Disk().Files(), []string{path}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that mentions %q", err, want)
		}
	}
}
