package helm

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

// unreadIn returns each value that is not read, and what it was meant to be.
func unreadIn(t *testing.T, files, values string) string {
	t.Helper()
	result := renderChart(t, files+"\n-- given.yaml --\n"+values, Request{ValueFiles: []string{"given.yaml"}})
	var found []string
	for _, miss := range result.Edits[0].Misses() {
		_, meant, _ := strings.Cut(miss.Finding().Message, "did you mean ")
		found = append(found, strings.TrimSpace(miss.Name+" "+meant))
	}
	return strings.Join(found, ", ")
}

func TestValuesThatAreNeverRead(t *testing.T) {
	const given = "{a: {b: 1, c: 2}}"
	for _, test := range []struct{ template, values, want string }{
		{"{{ .Values.a.b }}", given, "a.c"},
		{"{{ if false }}{{ .Values.a.c }}{{ else }}{{ .Values.a.b }}{{ end }}", given, ""},
		{"{{ with .Values.a }}{{ .b }}{{ end }}", given, "a.c"},
		{"{{ if .Values.a }}on{{ end }}", given, ""},
		{"{{ toYaml .Values.a }}", given, ""},
		{"{{ toYaml $ }}", given, ""},
		{`{{ $x := .Values.a | default dict }}{{ index $x "b" }}`, given, "a.c"},
		{`{{ index .Values.a .Release.Name }}`, given, ""},
		{`{{ dig "a" "b" 0 .Values.AsMap }}`, given, "a.c"},
		{`{{ range list "b" "d" }}{{ get $.Values.a . }}{{ end }}`, given, "a.c"},
		{`{{ $x := dict }}{{ if .Release.IsUpgrade }}{{ $x = .Values.a }}{{ end }}{{ $x.b }}`, given, "a.c"},
		{`{{ $x := dict }}{{ $_ := set $x "k" .Values.a }}{{ $x.k.b }}`, given, ""},
		{`{{ (merge (dict) .Values.a).b }}`, given, "a.c"},
		{`{{ define "x" }}{{ .v.b }}{{ end }}{{ include (printf "%s" "x") (dict "v" .Values.a) }}`, given, "a.c"},
		{`{{ define "x" }}{{ range . }}{{ if kindIs "map" . }}{{ include "x" . }}{{ end }}{{ end }}{{ end }}{{ include "x" .Values }}`, given, ""},
		{"{{ range .Values.hosts }}{{ .name }}{{ end }}", "hosts: [{name: a}, {nmae: b}]", "hosts[1].nmae hosts[1].name?"},
		{"{{ tpl .Values.text . }}", "{text: '{{ .Values.a.b }}', a: {b: 1, c: 2}}", "a.c"},
		{"{{ .Values.text }}", "{text: '{{ .Values.a }}', a: 1}", "a"},
		{"{{ .Values.replicaCount }}", "replicas: 2", "replicas replicaCount?"},
		{"{{ .Values.image.tag }}{{ .Values.size }}", "image: {size: 1}", "image.size size?"},
		{"{{ .Values.size }}", "shop: {size: 1}", "shop size?"},
		{"{{ with .Values.db }}{{ .size }}{{ end }}", "size: 1", "size db.size?"},
		{"a: b", "{global: {region: a}, empty: {}, gone: null}", ""},
	} {
		if got := unreadIn(t, "-- chart/templates/NOTES.txt --\n"+test.template, test.values); got != test.want {
			t.Errorf("%s with %s: got %q, want %q", test.template, test.values, got, test.want)
		}
	}
}

func TestValuesOfSubcharts(t *testing.T) {
	files := "-- chart/Chart.yaml --\n" + plainChart + `dependencies:
- {name: db, version: 1.x, alias: orders, condition: orders.enabled, import-values: [{child: shared, parent: imported}]}
-- chart/charts/db/templates/NOTES.txt --
{{ .Values.global.region }}
` + subchart("chart/charts/db", "db")
	for values, want := range map[string]string{
		"{orders: {enabled: true, size: a, shared: {x: 1}}, global: {region: a}, tags: {a: true}}": "",
		"orders: {szie: a}":                 "orders.szie orders.size?",
		"db: {size: a}":                     "db",
		"size: a":                           "size orders.size?",
		"global: {regoin: a}":               "global.regoin global.region?",
		"orders: {enabled: false, szie: a}": "",
	} {
		if got := unreadIn(t, files, values); got != want {
			t.Errorf("%s: got %q, want %q", values, got, want)
		}
	}
}

// Helm itself must give the same output without a value that is said to be never read.
func TestUnreadValuesChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// Each takes a table, and gives the one under a key.
	steps := []string{
		`(%s).%s`, `(index %s "%s")`, `(get (deepCopy %s) "%s")`, `(first (list %s)).%s`, `(merge (dict) %s).%s`, `(dict "k" %s).k.%s`,
		`(default (dict) %s).%s`, `(omit %s "z").%s`, `(ternary %s (dict) true).%s`, `(set (dict) "k" %s).k.%s`, `(%s | toYaml | fromYaml).%s`,
	}
	uses := []string{`{{ toJson %s }}`, `{{ with %s }}{{ .a }}{{ end }}`, `{{ range %s }}{{ . }}{{ end }}`, `{{ include "b" %s }}`, `{{ tpl "{{ .a }}" %s }}`}
	table := func(inner string) string { return "{a: " + inner + ", b: " + inner + "}" }
	unread := 0
	for range 40 {
		expression := "$.Values.top"
		for range random.IntN(3) {
			expression = fmt.Sprintf(steps[random.IntN(len(steps))], expression, []string{"a", "b"}[random.IntN(2)])
		}
		template := `{{ define "b" }}{{ .b }}{{ end }}` + configMap("a", "b: |\n    "+fmt.Sprintf(uses[random.IntN(len(uses))], expression))
		var values map[string]any
		must(t, yaml.Unmarshal([]byte("top: "+table(table(table("1")))), &values))
		renderer := enter(t, "-- chart/templates/a.yaml --\n"+template)
		before := renderer.Render(t.Context(), Request{Chart: "chart", Values: values})
		for _, miss := range before.Edits[0].Misses() {
			parent := values
			for _, step := range miss.Value[:len(miss.Value)-1] {
				parent, _ = parent[step.Key].(map[string]any)
			}
			delete(parent, miss.Value[len(miss.Value)-1].Key)
			unread++
		}
		wantEqual(t, dataOf(t, before, "a"), dataOf(t, renderer.Render(t.Context(), Request{Chart: "chart", Values: values}), "a"))
	}
	if unread == 0 {
		t.Error("no value was found unread, so nothing was compared")
	}
}
