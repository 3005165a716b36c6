package ecosystem_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/ecosystem"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/schemas/catalog"
)

func parseKinds(text string) (ecosystem.Kinds, error) {
	file, err := settings.Parse("settings", []byte("version: 1\nkinds:\n  "+strings.ReplaceAll(text, "\n", "\n  ")))
	if err != nil {
		return nil, err
	}
	return file.Kinds, nil
}

func TestEachOperatorIsValidAsSettingsAndIsFound(t *testing.T) {
	names, err := filepath.Glob("operators/*.yaml")
	if err != nil || len(names) == 0 {
		t.Fatal(names, err)
	}
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		kinds, err := parseKinds(string(text))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
		for pattern, kind := range kinds {
			found := ecosystem.NewTable(nil).Of(schema.ParseGroupKind(strings.NewReplacer("*", "x", "?", "x").Replace(string(pattern))))
			if len(found.Needs) < len(kind.Needs) || len(found.Makes) < len(kind.Makes) || kind.MakesMore != "" && found.MakesMore != kind.MakesMore {
				t.Errorf("%s: the table lacks %s", name, pattern)
			}
		}
	}
}

// hasField follows a path through a schema, up to where that takes any value.
func hasField(at map[string]any, steps []string) bool {
	fields, _ := at["properties"].(map[string]any)
	if len(steps) == 0 || steps[0] == "**" || at["x-kubernetes-preserve-unknown-fields"] == true {
		return true
	}
	inner := []any{at["additionalProperties"]}
	for name, field := range fields {
		if name == steps[0] || steps[0] == "*" {
			inner = append(inner, field)
		}
	}
	if steps[0] == "*" {
		inner = append(inner, at["items"])
	}
	return slices.ContainsFunc(inner, func(field any) bool {
		next, ok := field.(map[string]any)
		return ok && hasField(next, steps[1:])
	})
}

func TestReferencesAreFieldsOfTheCatalog(t *testing.T) {
	found := map[string]bool{}
	for _, kind := range catalog.Kinds() {
		for _, need := range ecosystem.NewTable(nil).Of(kind.GroupKind()).Needs {
			name := strings.Trim(string(need.Name[0]), "<>")
			starts := need.Each
			if len(starts) == 0 {
				starts = []ecosystem.Path{""}
			}
			for _, start := range starts {
				if path := strings.TrimSuffix(string(start)+name, "."); strings.HasPrefix(path, "spec") {
					found[kind.Group+" "+path] = found[kind.Group+" "+path] || hasField(kind.Schema(), strings.Split(path, "."))
				}
			}
		}
	}
	for path, exists := range found {
		if !exists {
			t.Errorf("no schema has %s", path)
		}
	}
	if len(found) < 40 {
		t.Errorf("found only %d references", len(found))
	}
}

func TestBadKindsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"example.com/v1: {}":                                                "is no kind",
		"Db.example.com: {needs: [{kind: Secret}]}":                         `needs "name"`,
		"Db.example.com: {needs: [{kind: Secret, name: <spec.name}]}":       "does not parse",
		"Db.example.com: {pods: spec..template}":                            "is no path",
		"Db.example.com: {pods: spec.**.a.**}":                              "is no path",
		"Db.example.com: {texts: [{at: spec.query, language: promq}]}":      `did you mean "promql"`,
		"Db.example.com: {makes: [{kind: Secret, name: a, when: 'a b=c'}]}": "is no path",
	} {
		if _, err := parseKinds(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func place(spec string) ecosystem.Place {
	object := manifest.Read("a.yaml", []byte("apiVersion: a.io/v1\nkind: A\nmetadata: {name: db, labels: {a.io/b: c}}\nspec: "+spec), manifest.Kubectl).Objects[0]
	return ecosystem.Top(object, func(value manifest.Value) bool { return !strings.Contains(value.Text(), "$") })
}

func TestFill(t *testing.T) {
	top := place("{port: 80, later: $X}")
	for templates, want := range map[string]string{
		"<metadata.name>-<spec.port>": "db-80", "<spec.none> <metadata.name>-<spec.none> plain": "plain", "<metadata.labels[a.io/b]>": "c",
		"<spec.none>": "", "a-<spec.later> plain": "unknown",
	} {
		var list ecosystem.List[ecosystem.Template]
		for template := range strings.FieldsSeq(templates) {
			list = append(list, ecosystem.Template(template))
		}
		if got := top.Fill(list); got.IsUnknown != (want == "unknown") || !got.IsUnknown && got.Text != want {
			t.Errorf("%s gives %+v, want %q", templates, got, want)
		}
	}
}

func TestWithin(t *testing.T) {
	top := place("{a: [{name: one}, {name: two, kind: B}, {name: three, kind: $X}], b: {c: {name: four, optional: true}, d: {name: five, optional: false}}}")
	var got []string
	for _, at := range top.Within(ecosystem.Scope{Each: []ecosystem.Path{"spec.**"}, When: []ecosystem.Condition{".name", ".kind=|A"}, Unless: []ecosystem.Condition{".optional"}}) {
		got = append(got, at.First(".name").Text()+map[bool]string{true: "?"}[at.IsUncertain])
	}
	if want := []string{"one", "three?", "five"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestKeysOfAnExternalSecret(t *testing.T) {
	const data, from = "data: [{secretKey: a}]", "dataFrom: [{extract: {key: x}}]"
	product := ecosystem.NewTable(nil).Of(schema.GroupKind{Group: "external-secrets.io", Kind: "ExternalSecret"}).Makes[0]
	for spec, want := range map[string][]string{
		data: {"a"}, data + ", " + from: nil, "data: [{secretKey: $X}]": nil,
		data + ", target: {template: {type: Opaque}}":                     {"a"},
		from + ", target: {template: {data: {b: c}}}":                     {"b"},
		data + ", target: {template: {data: {b: c}, mergePolicy: Merge}}": {"b", "a"},
		from + ", target: {template: {data: {b: c}, mergePolicy: Merge}}": nil,
		data + ", target: {template: {templateFrom: [{literal: x}]}}":     nil,
	} {
		if got := place("{" + spec + "}").Within(product.Scope)[0].Keys(product.Keys); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %q, want %q", spec, got, want)
		}
	}
}
