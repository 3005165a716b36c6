package flux

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/fluxcd/pkg/envsubst"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
)

func sampleVariables() *variables {
	return &variables{areSure: true, byName: map[string]variable{
		"N": {"2", true}, "HOST": {"example.com", true}, "EMPTY": {"", true}, "Q": {`"`, true}, "SECRET": {}, "ANY": {"*.example.com", true},
		"BIG": {strings.Repeat("x", 1<<20), true},
	}}
}

func holding(value string) *render.Result {
	content := map[string]any{"kind": "Thing", "spec": map[string]any{"field": value}}
	return &render.Result{Objects: []*manifest.Object{{Content: content}}}
}

func TestSubstitution(t *testing.T) {
	for text, want := range map[string]string{
		"${N}":                       "int64 2",
		"${Q}${N}${Q}":               "string 2",
		"shop.${HOST}":               "string shop.example.com",
		"${HOST/./-}":                "string example-com",
		"${UNSET:=true}":             "bool true",
		"${UNSET:=${N}Gi}":           "string 2Gi",
		"${EMPTY}":                   "<nil> <nil>",
		"$${UNSET} $UNSET":           "string ${UNSET} $UNSET",
		"a=${N}\nb=$${N}\n":          "string a=2\nb=${N}\n",
		"${SECRET}":                  "unknown",
		"${SECRET:=x}":               "unknown",
		"${BIG//x/${BIG}}":           "unknown",
		"${UNSET}":                   "unknown warning render-failed",
		"${ANY}":                     "unknown error render-failed",
		"a${ANY}":                    "string a*.example.com",
		"${ not a name}":             "unknown error render-failed",
		strings.Repeat("${BIG}", 40): "unknown error limit-exceeded",
		strings.Repeat("${A:=", 99) + strings.Repeat("}", 99): "unknown",
	} {
		result := holding(text)
		sampleVariables().substituteAll(result)
		field := result.Objects[0].Get("spec", "field")
		got := fmt.Sprintf("%T %[1]v", field.Data())
		if result.Objects[0].IsUnknown(field.Path()) {
			got = "unknown"
		}
		for _, found := range result.Findings {
			got += fmt.Sprintf(" %s %s", found.Severity(), found.Rule)
		}
		if got != want {
			t.Errorf("%.40q gave %.60q, want %q", text, got, want)
		}
	}
}

// FuzzSubstitution holds the filling of one field equal to Flux's way, which works on the YAML of
// the whole object.
func FuzzSubstitution(f *testing.F) {
	for _, seed := range []string{"${N}", "a: ${HOST}", "${U:=[1]}", "$${N}", "${HOST:3:-9}", "${", "${N}\n ${HOST^^}", "${HOST%.*}", "'${Q}'"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		known, result := sampleVariables(), holding(text)
		delete(known.byName, "BIG")
		original := result.Objects[0]
		known.substituteAll(result)
		if original.Get("spec", "field").Text() != text {
			t.Fatal("the original was changed")
		}
		// Past some length the YAML is folded, at a place that depends on the key.
		if got := result.Objects[0]; got != original && len(got.Unknown) == 0 && len(text) < 40 {
			if want, ok := asFluxDoes(original.Content, known); ok && !reflect.DeepEqual(got.Content, want) {
				t.Errorf("%q gave %#v, want %#v", text, got.Content, want)
			}
		}
	})
}

func asFluxDoes(content map[string]any, known *variables) (substituted map[string]any, ok bool) {
	written, err := yaml.Marshal(content)
	if err != nil {
		return nil, false
	}
	text, err := envsubst.Eval(string(written), func(name string) (string, bool) { return known.byName[name].value, true })
	if err != nil {
		return nil, false
	}
	data, err := yaml.YAMLToJSON([]byte(text))
	ok = err == nil && json.Unmarshal(data, &substituted) == nil
	return substituted, ok
}
