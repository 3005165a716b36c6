package helm

import (
	"fmt"
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/manifest"
)

func TestFailures(t *testing.T) {
	const a, helpers = "-- chart/templates/a.yaml --\n", "-- chart/templates/_helpers.tpl --\n"
	given := Request{SetValues: []string{"other=1"}}
	required := a + configMap("a", `url: {{ required "give a host" .Values.web.host }}`) + "-- chart/values.yaml --\nweb: {}\n"
	tests := []struct {
		name, files string
		request     Request
		want        string
		spoilsAll   bool
	}{
		{name: "syntax", files: a + "a: b\n{{ if }}\n", want: "error render-failed chart/templates/a.yaml:2: missing value for if"},
		{name: "unknown function", files: a + "\n\n{{ env 1 }}\n", want: `error render-failed chart/templates/a.yaml:3: "env" not defined`},
		{name: "nil pointer", files: a + configMap("a", "b: {{ .Values.web.host }}"), want: "error render-failed chart/templates/a.yaml:6: .Values.web.host: nil pointer"},
		{name: "undefined helper", files: a + "\n{{ include \"nme\" . }}\n", want: `error render-failed chart/templates/a.yaml:2: no template defines "nme"`},
		{
			name:  "in a helper that two templates call",
			files: helpers + "{{ define \"x\" }}\n{{ .Values.a.b }}{{ end }}\n" + a + "{{ include \"x\" . }}\n-- chart/templates/b.yaml --\n{{ template \"x\" . }}\n",
			want:  "error render-failed chart/templates/_helpers.tpl:2: nil pointer",
		},
		{
			name: "helpers that do not parse", files: helpers + "{{ define \"x\" }}\n{{ end\n" + a + "{{ include \"x\" . }}\n",
			want: "error render-failed chart/templates/_helpers.tpl:3: unclosed action",
		},
		{name: "endless include", files: a + `{{ define "x" }}{{ include "x" . }}{{ end }}{{ include "x" . }}`, want: "error render-failed chart/templates/a.yaml:1: nested reference"},
		{name: "output is not YAML", files: a + "{{/*\n\n*/}}\n" + configMap("a", "b: c: d"), want: "error yaml-syntax chart/templates/a.yaml:9: "},
		{name: "required, no values", files: required, want: "note render-skipped chart/templates/a.yaml:6: needs the value web.host"},
		{name: "required, other values", files: required, request: given, want: "error render-failed chart/templates/a.yaml:6: give a host"},
		{name: "required, declared install", files: required, request: Request{Declaration: &manifest.Object{}}, want: "error render-failed chart/templates/a.yaml:6: give a host"},
		{
			name: "required, values outside the input", files: required, request: Request{SetValues: given.SetValues, ValuesUnknown: true},
			want: "note render-skipped chart/templates/a.yaml:6: needs the value web.host",
		},
		{
			name: "fail, and a template that reads the same value",
			files: "-- chart/values.yaml --\ntls: true\n" + a + `{{ if and .Values.tls (not .Values.issuer) }}{{ fail "no" }}{{ end }}` +
				"\n-- chart/templates/b.yaml --\n" + configMap("b", "c: {{ .Values.issuer }}"),
			want: "note render-skipped chart/templates/a.yaml:1: needs the value issuer from",
		},
		{
			name: "fail on values that cannot be named", files: "-- chart/templates/NOTES.txt --\n" + `{{ $m := "no" }}{{ if $m }}{{ fail $m }}{{ end }}`,
			want: "note render-skipped chart/templates/NOTES.txt:1: needs values", spoilsAll: true,
		},
		{
			name: "fail on the target", files: a + `{{ if semverCompare ">1.20" .Capabilities.KubeVersion.Version }}{{ fail "too new" }}{{ end }}`,
			want: "error render-failed chart/templates/a.yaml:1: too new", spoilsAll: true,
		},
		{
			name: "fail on an API", files: a + `{{ if not (.Capabilities.APIVersions.Has "example.com/v1") }}{{ fail "no" }}{{ end }}`, request: given,
			want: "note render-skipped chart/templates/a.yaml:1: another API",
		},
		{
			name: "lookup", files: a + configMap("a", `b: {{ (lookup "v1" "Secret" "x" "y").data.key }}`), request: given,
			want: "note render-skipped chart/templates/a.yaml:6: looks up objects",
		},
		{name: "values do not parse", files: "-- chart/values.yaml --\na: b\nc: d: e\n", want: "error render-failed chart/values.yaml:2: ", spoilsAll: true},
		{name: "no version", files: "-- chart/Chart.yaml --\nname: shop\n", want: "error render-failed chart/Chart.yaml:1: version is required", spoilsAll: true},
		{name: "no values file", request: Request{ValueFiles: []string{"gone.yaml"}}, want: "error render-failed chart/Chart.yaml:1: gone.yaml", spoilsAll: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			result := renderChart(t, "-- chart/templates/sound.yaml --\n"+configMap("sound", "a: b")+test.files, test.request)
			wantFindings(t, result, test.want)
			wantEqual(t, true, result.Incomplete)
			if test.spoilsAll {
				wantNames(t, result)
			} else {
				wantNames(t, result, "sound")
			}
		})
	}
}

func TestFailuresQuoteNoValues(t *testing.T) {
	for _, action := range []string{
		`{{ fail (printf "%s is weak" .Values.password) }}`,
		`{{ fail (b64enc .Values.password) }}`,
		`{{ range .Values.password }}{{ end }}`,
		`{{ tpl (print .Values.password "{{ if }}") . }}`,
		`{{ tpl (print .Values.password "{{ .a.b.c }}") . }}`,
		`{{ semver .Values.password }}`,
	} {
		result := renderChart(t, "-- chart/templates/a.yaml --\n"+action, Request{SetValues: []string{"password=hunter2"}})
		if text := fmt.Sprint(result.Findings); len(result.Findings) != 1 || strings.Contains(text, "hunter2") || strings.Contains(text, "aHVudGVy") {
			t.Errorf("%s gives %s", action, text)
		}
	}
}

func TestEmptyFieldsAreUnresolvedWhenValuesAreOutOfSight(t *testing.T) {
	chart := "-- chart/templates/a.yaml --\n" + configMap("a", "host: {{ .Values.host }}\n  port: http")
	wantEqual(t, []manifest.Path{manifest.NewPath("data", "host")}, objectNamed(t, renderChart(t, chart, Request{ValuesUnknown: true}), "a").Unknown)
	wantEqual(t, nil, objectNamed(t, renderChart(t, chart, Request{}), "a").Unknown)
}

func TestChecksumOfAFailingTemplateSpoilsNoOther(t *testing.T) {
	result := renderChart(t, "-- chart/templates/a.yaml --\n{{ .Values.a.b }}\n-- chart/templates/b.yaml --\n"+
		configMap("b", `sum: {{ include (print .Template.BasePath "/a.yaml") . | sha256sum }}`), Request{})
	wantFindings(t, result, "error render-failed chart/templates/a.yaml:1: nil pointer")
	wantNames(t, result, "b")
}
