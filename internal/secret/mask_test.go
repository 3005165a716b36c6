package secret

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
)

const top = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\n"

func maskOf(files map[string]string, objects ...*manifest.Object) *Mask {
	texts := map[string][]byte{}
	for name, text := range files {
		texts[name] = []byte(text)
	}
	return NewMask(func() Input {
		return Input{Files: source.Disk().WithStreams(texts).Files(), Bundles: []Bundle{{slices.Collect(maps.Keys(files)), objects}}}
	})
}

func TestWhatIsMarked(t *testing.T) {
	for text, isSecret := range map[string]bool{
		top + "stringData:\n  a: hunter2\n":                                    true,
		top + "  stringdata: {a: hunter2}\n":                                   true,
		top + "stringData:\na: hunter2\n":                                      true,
		top + "data:\n  a: aHVudGVyMg==\n":                                     true,
		top + "stringData:\n  a: |\n    hunter2: x\n":                          true,
		top + "  labels:\n    a: hunter2\n":                                    false,
		top + "stringData:\n  hunter2: x\n":                                    false,
		top + "stringData:\n  a: ${hunter2}\n":                                 false,
		"apiVersion: v1\nknd: Secret\ndata:\n  a: hunter2\n":                   true,
		"apiVersion: v1\nkind: ConfigMap\ndata:\n  a: hunter2\n":               false,
		"items:\n- kind: secret\n  metadata: {}\n  dat: {a: hunter2}\n":        true,
		"valuesFrom:\n- kind: Secret\n  name: hunter2\n":                       false,
		`patch: "kind: Secret\nstringData:\n  a: hunter2"`:                     true,
		`[{"op": "add", "path": "/data/a", "value": "hunter2"}]`:               true,
		"secretGenerator:\n- literals: [hunter2]\n":                            true,
		"secretGenerator:\n- files: [a=hunter2]\n":                             true,
		"secretGenerator:\n- files: [a=keys/hunter2.pem]\n":                    false,
		"secretGenerator:\n- name: hunter2\n":                                  false,
		"configMapGenerator:\n- literals: [a=hunter2]\n":                       false,
		"configMapGenerator:\n- literals: [DB_PASSWORD=hunter2]\n":             true,
		"env:\n- name: API_TOKEN\n  value: hunter2\n":                          true,
		"env:\n- name: API_TOKEN\n  valueFrom: {secretKeyRef: {key: hunter2}}": false,
		"args: [--password=hunter2]":                                           true,
		"url: amqp://u:hunter2@h":                                              true,
		"existingSecret: hunter2":                                              false,
		"JWT_SECRET: hunter2":                                                  true,
		"password: hunter2\n# it was hunter2":                                  true,
		"apiVersion: v1\nmetadata: {name: hunter2-db}\nspec: {token: hunter2}": false,
	} {
		if got := maskOf(map[string]string{"a.yaml": text}).Text("not hunter2"); (got == "not "+Hidden) != isSecret {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestWhereValuesAreFound(t *testing.T) {
	mask := maskOf(map[string]string{"s.yaml": top + "stringData:\n  a: 'p@\"s-w0rd'\n  b: value\n  c: 'true'\n  d: Zq7canaryXk-and-a-tail\n  e: '5432'\n"})
	for text, want := range map[string]string{
		`label "p@\"s-w0rd" is bad`:      `label "[hidden]" is bad`,
		`this value is not "value"`:      `this value is not "[hidden]"`,
		`write "true"`:                   `write "true"`,
		`name xzq7canaryxkx`:             `name x[hidden]x`,
		`"a\nZq7canaryXk-and..."`:        `"a\n[hidden]..."`,
		`ports 5432 and 15432`:           `ports [hidden] and 15432`,
		`see https://u:other@h and u:v@`: `see https://u:[hidden]@h and u:v@`,
		`see ssh://git@h:22/x`:           `see ssh://git@h:22/x`,
	} {
		if got := mask.Text(text); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
	if err := mask.Error(&fs.PathError{Path: "Zq7canaryXk", Err: fs.ErrNotExist}); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), Hidden) {
		t.Errorf("the error is %v", err)
	}
}

func TestChartValuesAreSecretOnceInASecret(t *testing.T) {
	objects := manifest.Read("out.yaml", []byte(top+"stringData: {a: hunter2, b: shop-db}\n---\napiVersion: v1\nkind: Service\nmetadata: {name: shop-db}\n"), manifest.Helm).Objects
	mask := maskOf(map[string]string{"values.yaml": "a: hunter2\nb: shop-db\nc: other2\n"}, objects...)
	if got := mask.Text("hunter2 shop-db other2"); got != "[hidden] shop-db other2" {
		t.Errorf("got %q", got)
	}
}

func TestFindingsAreMaskedInCopies(t *testing.T) {
	const value = "hunter2"
	object := &manifest.Object{Content: map[string]any{"metadata": map[string]any{"name": value}}}
	findings := []finding.Finding{{
		Message: value, Remedy: value, Subject: value, Namespace: value, Object: object, Field: manifest.NewPath(value),
		Related: []finding.Related{{Message: value}}, Doubts: finding.Doubts{{Reason: value}}, Cycle: []finding.Link{{From: value, Relation: value, To: value}},
		Repair: &finding.Repair{Edits: []finding.Edit{{Text: value}}},
	}}
	texts := func(f finding.Finding) []string {
		link := f.Cycle[0]
		return slices.Compact([]string{f.Message, f.Remedy, f.Subject, f.Namespace, f.Object.Name(), f.Field.String(), f.Related[0].Message, f.Doubts[0].Reason, link.From, link.Relation, link.To})
	}
	masked := OfText([]byte("password: " + value)).Findings(findings)[0]
	if !slices.Equal(texts(masked), []string{Hidden}) || masked.Repair != nil || !slices.Equal(texts(findings[0]), []string{value}) {
		t.Errorf("masked %q, and left %q", texts(masked), texts(findings[0]))
	}
}

func TestNothingIsReadWithoutFindings(t *testing.T) {
	NewMask(func() Input {
		t.Error("the input was asked for")
		return Input{}
	}).Findings(nil)
}

func FuzzMask(f *testing.F) {
	for _, seed := range []string{top + "data: {a: [b,\n  c]}", "- - {{ a }}: '\n", "a: {\r\n\"b\\", "x://a:b@c password=", strings.Repeat("- [", 300), "a: [b\u00a0\n- \u00a0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if masked := OfText([]byte(text)).Name(text); masked != text && !strings.Contains(masked, Hidden) {
			t.Errorf("%q became %q", text, masked)
		}
	})
}
