package quote

import (
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
)

const (
	secretHead = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n"
	podHead    = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n"
	jsonSecret = `{"apiVersion":"v1","kind":"Secret","metadata":{"name":"db"},"data":{"a":"hunter2"}}`
)

func newObject(kind, name string) *manifest.Object {
	return &manifest.Object{Content: map[string]any{
		"apiVersion": "v1", "kind": kind, "metadata": map[string]any{"name": name, "a": "hunter2"},
		"data": map[string]any{"a": "hunter2"}, "stringData": map[string]any{"a": "hunter2"}, "a": "hunter2",
		"spec": map[string]any{"replicas": "two", "values": map[string]any{"a": "hunter2"}},
	}}
}

func quoterOf(name, text string) *Quoter {
	return New(source.Disk().WithUnsaved(map[string][]byte{name: []byte(text)}).Files(), nil)
}

func render(e Excerpt) string { return e.Before + "«" + e.Marked + "»" + e.After }

// Every line of each file is quoted, for a finding on a Secret, on another object, and on none.
func TestNoLineShowsASecret(t *testing.T) {
	tests := []struct{ name, file, text string }{
		{"data", "a.yaml", secretHead + "data:\n  a: hunter2\n"},
		{"data before kind", "a.yaml", "apiVersion: v1\ndata:\n  a: hunter2\nkind: Secret\n"},
		{"keys inside a value", "a.yaml", secretHead + "stringData:\n  a: |\n    hunter2: x\n    name: hunter2\n    ---\n    kind: hunter2\n"},
		{"flow style", "a.yaml", "{apiVersion: v1, kind: Secret, stringData: {a: hunter2}}"},
		{"on the separator", "a.yaml", podHead + "--- " + jsonSecret},
		{"comment", "a.yaml", "apiVersion: v1\nkind: Secret # hunter2\n"},
		{"anchor", "a.yaml", secretHead + "  a: &p hunter2\nstringData: {b: *p}\n"},
		{"entry under metadata", "a.yaml", secretHead + "  a: hunter2\n"},
		{"syntax error", "a.yaml", secretHead + "stringData:\na: hunter2\n\tb: \"hunter2\n"},
		{"no colon after kind", "a.yaml", "apiVersion: v1\nkind Secret\ndata:\n  a: hunter2\n"},
		{"misspelt kind", "a.yaml", "apiVersion: v1\nkind: Secert\ndata:\n  a: hunter2\n"},
		{"no separator", "a.yaml", "apiVersion: v1\nkind: ConfigMap\n" + secretHead + "data:\n  a: hunter2\n"},
		{"CRLF", "a.yaml", strings.ReplaceAll(secretHead+"data:\n  a: hunter2\n", "\n", "\r\n")},
		{"CR", "a.yaml", strings.ReplaceAll(podHead+"---\n"+secretHead+"data:\n  a: hunter2\n", "\n", "\r")},
		{"JSON", "a.json", jsonSecret},
		{"JSON List", "a.json", `{"apiVersion":"v1","kind":"List","items":[{"kind":"Pod"},` + jsonSecret + "]}"},
		{"SecretList", "a.yaml", "apiVersion: v1\nkind: SecretList\nitems:\n- data:\n    a: hunter2\n"},
		{"last applied", "a.yaml", podHead + "  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: |\n      {\"a\":\"hunter2\"}\n"},
		{"Secret in a ConfigMap", "a.yaml", "apiVersion: v1\nkind: ConfigMap\ndata:\n  b: \"apiVersion: v1\\nkind: Secret\\ndata:\\n  a: hunter2\"\n"},
		{"generator", "kustomization.yaml", "resources:\n- a.yaml\nsecretGenerator:\n- name: db\n  literals:\n  - a=hunter2\n"},
		{"indented generator", "kustomization.yaml", "resources:\n- a.yaml\n  secretGenerator:\n- literals: [a=hunter2]\n"},
		{"inline patch", "kustomization.yaml", "patches:\n- patch: |\n    - op: add\n      path: /data/a\n      value: hunter2\n"},
		{"JSON patch", "p.yaml", "- op: add\n  path: /stringData/a\n  value: hunter2\n"},
		{"patch with no kind", "p.yaml", "metadata:\n  name: db\ndata:\n  a: hunter2\n"},
		{"env file", "db.env", "a=hunter2\nhunter2\n"},
		{"generator's file", "key.pem", "-----BEGIN KEY-----\nhunter2\n"},
		{"values", "prod.yaml", "kind: DaemonSet\ndb:\n  a: hunter2\n"},
		{"values like an object", "values-prod.yaml", "apiVersion: v1\nkind: DaemonSet\na: hunter2\n"},
		{"template", "c/templates/a.yaml", podHead + "{{ $a := \"hunter2\" }}\n---\n" + secretHead},
		{"HelmRelease", "a.yaml", "apiVersion: v1\nkind: HelmRelease\nspec:\n  values:\n    a: hunter2\n"},
		{"variable", "a.yaml", podHead + "env:\n- name: DB_PASSWORD\n  value: hunter2\n- value: hunter2\n  name: API_KEY\n- {name: TOKEN, value: hunter2}\n"},
		{"flag and URL", "a.yaml", podHead + "args:\n- --password=hunter2\n- postgres://me:hunter2@db/x\n"},
	}
	dataField, values := manifest.NewPath("data").Key("a"), manifest.NewPath("spec", "values", "a")
	secret, pod := newObject("Secret", "db"), newObject("Pod", "web")
	findings := []finding.Finding{
		{}, {Object: pod}, {Object: pod, Field: dataField}, {Object: pod, Field: values},
		{Object: secret}, {Object: secret, Field: dataField}, {Object: secret, Field: manifest.NewPath("stringData").Key("a")},
		{Object: secret, Field: manifest.NewPath("a")}, {Object: secret, Field: manifest.NewPath("metadata", "a")},
	}
	for _, test := range tests {
		quoter := quoterOf(test.file, test.text)
		for line := range strings.Count(strings.TrimSuffix(test.text, "\n"), "\n") + 1 {
			for _, f := range findings {
				f.At = source.Position{File: test.file, Line: line + 1, Column: 1}
				if excerpt, ok := quoter.Excerpt(&f); !ok || strings.Contains(excerpt.Before+excerpt.Marked+excerpt.After, "hunter2") {
					t.Errorf("%s, line %d, field %q: got %q, %v", test.name, line+1, f.Field, render(excerpt), ok)
				}
			}
		}
	}
}

func TestHarmlessTextIsShown(t *testing.T) {
	secret, pod := newObject("Secret", "db"), newObject("Pod", "web")
	replicas := manifest.NewPath("spec", "replicas")
	tests := []struct {
		name, file, text string
		line, column     int
		object           *manifest.Object
		field            manifest.Path
		want             string
	}{
		{"syntax error", "a.yaml", podHead + "  x: [a\n", 5, 6, nil, nil, "  x: «[a»"},
		{"no column", "a.yaml", podHead, 4, 0, nil, nil, "  «name»: web"},
		{"past the end", "a.yaml", podHead, 3, 40, nil, nil, "metadata:«»"},
		{"byte order mark", "a.yaml", "\ufeff" + podHead, 1, 13, pod, nil, "apiVersion: «v1»"},
		{"beside a Secret", "a.yaml", secretHead + "---\n" + podHead + "x: y\n", 10, 1, nil, nil, "«x»: y"},
		{"reference to a Secret", "a.yaml", podHead + "secret:\n  secretName: db\n", 6, 15, pod, nil, "  secretName: «db»"},
		{"ConfigMap", "a.yaml", "apiVersion: v1\nkind: ConfigMap\ndata:\n  a: 1\n", 4, 6, pod, nil, "  a: «1»"},
		{"JSON", "a.json", "{\n\"apiVersion\": \"v1\",\n\"kind\": \"Pod\",\n\"x\": 1}", 4, 6, nil, nil, `"x": «1»}`},
		{"name of a Secret", "a.yaml", secretHead, 4, 9, secret, nil, "  name: «db»"},
		{"key of a Secret", "a.yaml", secretHead + "data:\n  a: hunter2\n", 6, 6, secret, manifest.NewPath("data").Key("a"), "  «a»: (value hidden)"},
		{"item beside a Secret", "a.yaml", "apiVersion: v1\nkind: List\nitems:\n- kind: Secret\n- replicas: two\n", 5, 13, pod, replicas, "- replicas: «two»"},
		{"beside a generator", "kustomization.yaml", "secretGenerator: []\nresources:\n- a.yaml\n", 3, 3, nil, nil, "- «a.yaml»"},
		{"JSON patch", "p.yaml", "- op: add\n  path: /spec/replicas\n  value: two\n", 3, 10, pod, replicas, "  value: «two»"},
	}
	for _, test := range tests {
		f := finding.Finding{At: source.Position{File: test.file, Line: test.line, Column: test.column}, Object: test.object, Field: test.field}
		if excerpt, _ := quoterOf(test.file, test.text).Excerpt(&f); render(excerpt) != test.want {
			t.Errorf("%s: got %q, want %q", test.name, render(excerpt), test.want)
		}
	}
}

func TestLongLineIsClippedAroundTheMarker(t *testing.T) {
	quoter := quoterOf("a.yaml", podHead+strings.Repeat("é", 5000)+"here"+strings.Repeat("z", 5000))
	excerpt, _ := quoter.Excerpt(&finding.Finding{At: source.Position{File: "a.yaml", Line: 5, Column: 5001, EndColumn: 5005}})
	want := "..." + strings.Repeat("é", leadIn) + "«here»" + strings.Repeat("z", maxWidth-leadIn-len("here")) + "..."
	if render(excerpt) != want {
		t.Errorf("got %q, want %q", render(excerpt), want)
	}
}

func FuzzExcerptOfASecret(f *testing.F) {
	f.Add("a.yaml", "  a: ", "", 6, 0)
	f.Add("kustomization.yaml", "\"x: [", "\nkind: Pod", -1, 900)
	f.Add("a.json", "", "\xff=", 900, 3)
	f.Fuzz(func(t *testing.T, file, before, after string, column, end int) {
		text := secretHead + "data:\n " + strings.ReplaceAll(before, "\n", "") + "hunter2" + after
		found := finding.Finding{At: source.Position{File: file, Line: 6, Column: column, EndColumn: end}}
		if excerpt, _ := quoterOf(file, text).Excerpt(&found); strings.Contains(excerpt.Before+excerpt.Marked+excerpt.After, "hunter2") {
			t.Errorf("got %q", render(excerpt))
		}
	})
}

func TestAChartsDependencyIsShown(t *testing.T) {
	quoter := quoterOf("Chart.yaml", "apiVersion: v2\nname: shop\ndependencies:\n- name: redis\n")
	excerpt, _ := quoter.Excerpt(&finding.Finding{At: source.Position{File: "Chart.yaml", Line: 4, Column: 3}})
	if got := render(excerpt); got != "- «name»: redis" {
		t.Error(got)
	}
}
