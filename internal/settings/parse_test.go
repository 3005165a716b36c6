package settings

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"
)

const everyKey = `version: 1
flux-version: 2.7
argocd-version: 3.4
kube-version: 1.30
cluster: empty
applier: argocd
namespace: shop
values: [values.yaml]
set: [replicas=2]
release-name: shop
load-restrictor: LoadRestrictionsNone
schemas: crds
crds: https://example.com/crds.yaml
kinds: {Database.example.com: {makes: [{kind: Secret, name: <metadata.name>}]}}
allow-registry: &registries [ghcr.io]
assume:
  namespaces: [monitoring]
  api-groups: ["*.example.com"]
  objects:
    Secret: [shop/database]
rules:
  quota: error
policy: [policy]
fail-on: warning
baseline: known.json
format: json
no-cache: true
roots: [base]
exclude: [examples]
overrides:
  - paths: [prod]
    allow-registry: *registries
exceptions:
  - rules: [quota]
    reason: raised by hand
    paths: [prod]
    kind: Pod
    namespace: shop
    name: web-*
platform: eks
value-sets: {prod: prod.yaml}
deployed: "yes"
explore-values: true
fail-unchecked: true
clusters: {prod: {kube-version: 1.31}, staging: }
`

var refusals = map[string]string{
	"":                                 `s.yaml is empty`,
	"kube-version: 1.30":               `s.yaml:1: the file needs "version: 1"`,
	"version: 2\nfuture: true":         `s.yaml:1: settings of version "2" are not supported`,
	"version: 1.34":                    `did you mean "kube-version"?`,
	"- version: 1":                     `s.yaml:1: the file takes keys with values`,
	"version: 1\nroots: [a":            `s.yaml:`,
	"version: 1\n---\nversion: 1":      `a second document`,
	"version: 1\nkubeVersion: 1.30":    `s.yaml:2: unknown key "kubeVersion"; did you mean "kube-version"?`,
	"version: 1\nassume: {zebras: []}": `unknown key "zebras"; the keys here are namespaces, api-groups, objects`,
	"version: 1\nkube-version: 1.3":    `s.yaml:2: kube-version: version 1.3 of Kubernetes is outside`,
	"version: 1\napplier: argo-cd":     `did you mean "argocd"?`,
	"version: 1\nrules: {quota: warn}": `"warn" is not one of off, on, note, warning, error`,
	"version: 1\nno-cache: maybe":      `no-cache takes a value of type boolean, not "maybe"`,
	"version: 1\nnamespace: [a]":       `namespace takes a single value`,
	"version: 1\nexclude: ['a[']":      `not a valid pattern`,
	"version: 1\nexclude: ['!a']":      `is negated`,
	"version: 1\nexclude: ['']":        `an entry of exclude has an empty value`,
	"version: 1\nset: a=1\nset: b=2":   `s.yaml:3: "set" is already set on line 2`,

	"version: 1\nexceptions:\n- rules: quota":             `s.yaml:3: an entry of exceptions needs "reason"`,
	"version: 1\noverrides:\n- paths: []":                 `s.yaml:3: an entry of overrides needs "paths"`,
	"version: 1\noverrides:\n- {paths: a, fail-on: none}": `unknown key "fail-on"`,
	"version: 1\noverrides: &loop [*loop]":                `takes keys with values`,
}

func TestParseReadsEveryKey(t *testing.T) {
	file, err := Parse("s.yaml", []byte(everyKey))
	if err != nil {
		t.Fatal(err)
	}
	for _, k := range keysOf(reflect.TypeFor[File]()) {
		if reflect.ValueOf(*file).FieldByIndex(k.Index).IsZero() {
			t.Errorf("%s was not read", k.name)
		}
	}
	if file.KubeVersion != "1.30" || file.Overrides[0].AllowRegistry[0] != "ghcr.io" || file.Exceptions[0].Line != 34 {
		t.Errorf("read as %+v", file)
	}
}

func TestParseNamesTheFault(t *testing.T) {
	for text, want := range refusals {
		if _, err := Parse("s.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) = %v, want %q", text, err, want)
		}
	}
}

func TestParseLimitsAliases(t *testing.T) {
	text := "version: 1\nexclude: &many [" + strings.Repeat("a, ", 1000) + "]\noverrides:\n" + strings.Repeat("- paths: *many\n", 1000)
	if _, err := Parse("s.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), "limit of 200000 values") {
		t.Errorf("got %v", err)
	}
}

func TestSchemaAgreesWithParse(t *testing.T) {
	var text bytes.Buffer
	if err := WriteJSONSchema(&text); err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("settings.json", decodeJSON(t, text.String())); err != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("settings.json")
	for _, text := range []string{
		everyKey, "version: 1\nassume:\n  namespaces:\n", "version: 2", "roots: [a]", "version: 1\nroot: [a]",
		"version: 1\napplier: argo", "version: 1\nexceptions: [{rules: a}]", "version: 1\noverrides: [{paths: a, roots: b}]",
	} {
		_, parseErr := Parse("s.yaml", []byte(text))
		if schemaErr := schema.Validate(decodeJSON(t, text)); (parseErr == nil) != (schemaErr == nil) {
			t.Errorf("%q: Parse says %v, the schema %v", text, parseErr, schemaErr)
		}
	}
}

func decodeJSON(t *testing.T, text string) (data any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &data); err != nil {
		t.Fatal(err)
	}
	return data
}

func FuzzParse(f *testing.F) {
	f.Add(everyKey)
	for text := range refusals {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse("s.yaml", []byte(text))
		if err != nil && !strings.HasPrefix(err.Error(), "s.yaml") {
			t.Errorf("the error does not name the file: %v", err)
		}
		if err == nil && file.Version != FormatVersion {
			t.Errorf("accepted version %d", file.Version)
		}
	})
}
