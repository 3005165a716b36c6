package cursor

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func describe(text string) string {
	before, after, _ := strings.Cut(text, "‸")
	c := At(before+after, len(before))
	if c == nil {
		return "nowhere"
	}
	role := map[bool]string{true: "key", false: "value"}[c.OnKey]
	if c.IsBare {
		role = "bare"
	}
	if c.Outer != nil {
		role += " in " + c.Outer.Path.String()
	}
	return strings.TrimSpace(role + " " + c.Path.String() + " [" + c.Typed + "] " + c.Document.Get("kind").Text())
}

func TestAt(t *testing.T) {
	for text, want := range map[string]string{
		"kind: Pod\nspec:\n  host‸name: a\n":                                   "key spec.hostname [host] Pod",
		"kind: Pod\r\nspec:\r\n  hostname: a‸\r\n":                             "value spec.hostname [a] Pod",
		"spec:\n  host‸\n  subdomain: a\nkind: Pod\n":                          "bare spec.host [host] Pod",
		"spec:\n  containers:\n  - name: a\n    ‸\n":                           "bare spec.containers[0]. []",
		"spec:\n  containers:\n‸  - name: a\n":                                 "key spec.containers[0].name []",
		"spec:\n  dnsPolicy: ‸\n":                                              "value spec.dnsPolicy []",
		"spec:\n  dnsPolicy:‸ None\n":                                          "key spec.dnsPolicy [dnsPolicy]",
		"metadata: {name: a, lab‸\nkind: Pod\n":                                "key metadata.lab [lab] Pod",
		"metadata:\n  name: \"é‸\n":                                            "value metadata.name [é]",
		`{"kind": "Pod", "spec": {‸"hostname": "a"}}`:                          "key spec.hostname [] Pod",
		"kind: Role\n---\nkind: Pod\nspec:\n  h‸\n---\nkind: Job\n":            "bare spec.h [h] Pod",
		"kind: Pod\nmetadata: [\nspec:\n  containers:\n  - name: a\n    im‸\n": "bare spec.containers[0].im [im] Pod",
		"kind: Pod\nspec:\n  {{- if .a }}\n  a: {{ .b }}\n  h‸\n  {{- end }}":  "bare spec.h [h] Pod",
		"patches:\n- patch: |\n    kind: Pod\n    spec:\n      h‸\n":           "bare in patches[0].patch spec.h [h] Pod",
		"resources:\n- a.ya‸ml\n- b.yaml\n":                                    "bare resources[0].a.yaml [a.ya]",
		"kind: Pod # sp‸ec\n":                                                  "nowhere",
		"name: {{ .Val‸ues.name }}\n":                                          "nowhere",
	} {
		if got := describe(text); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestAnyTextHasAnAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", ": ", ":", "\n", "\r\n", "  ", "- ", "-", "---", "{{", "}}", "{", "[", "\"", "'", "#", "patch: |\n ", "&a ", "*a", "é", "\t", "? "}
	for range 5000 {
		var text string
		for range random.IntN(12) {
			text += pieces[random.IntN(len(pieces))]
		}
		if c := At(text, random.IntN(len(text)+1)); c != nil && (c.Offset > len(text) || strings.Contains(c.Text, mark) || len(c.Field()) > len(c.Path)) {
			t.Fatalf("%q: %+v", text, c)
		}
	}
}
