package helm

import (
	"fmt"
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/manifest"
)

const tracedChart = `
-- chart/values.yaml --
names: [one, two]
resources:
  limits:
    cpu: 1
    memory: 1Gi
tolerations:
- key: spot
  effect: NoSchedule
-- prod.yaml --
resources:
  requests:
    cpu: 2
-- chart/templates/_helpers.tpl --
{{- define "labels" -}}
app: {{ .Chart.Name }}
{{ template "version" . }}
{{- end }}
{{- define "version" }}
{{- /* a comment */ -}}
version: {{ .Chart.Version | quote }}
{{- end }}
-- chart/templates/pods.yaml --
{{- range $name := .Values.names }}
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ $name }}
  labels:
    {{- include "labels" $ | nindent 4 }}
  annotations: { {{- "sum" }}: {{ include "labels" $ | sha256sum | quote -}} }
spec:
  {{- if eq (include "version" $) "never" }}
  hostname: never
  {{- else if eq $name "one" }}
  hostname: first
  {{- else }}
  hostname: later
  {{- end }}
  containers:
  - name: main
    resources: {{- toYaml $.Values.resources | nindent 6 }}
  tolerations:
  - key: own
  {{- with $.Values.tolerations }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
  nodeSelector:
    {{- dict "made" "here" | toYaml | nindent 4 }}
{{- end }}
`

func fieldAt(text string) manifest.Path {
	var path manifest.Path
	for step := range strings.SplitSeq(text, ".") {
		if step[0] <= '9' {
			path = path.Index(int(step[0] - '0'))
		} else {
			path = path.Child(step)
		}
	}
	return path
}

func TestFieldsAreTracedToTheirSource(t *testing.T) {
	for _, lineEnd := range []string{"\n", "\r\n"} {
		renderer := enter(t, strings.ReplaceAll(strings.ReplaceAll(tracedChart, "\n", lineEnd), " --\r", " --"))
		result := renderer.Render(t.Context(), Request{Chart: "chart", ValueFiles: []string{"prod.yaml"}, SetValues: []string{"resources.limits.memory=2Gi"}})
		renderer.Close()
		wantFindings(t, result)
		for _, test := range [][3]string{
			{"one", "kind", "chart/templates/pods.yaml:4:1 7"},
			{"two", "metadata.name", "chart/templates/pods.yaml:6:3 9"},
			{"one", "metadata.labels.app", "chart/templates/_helpers.tpl:2:1 6"},
			{"one", "metadata.labels.version", "chart/templates/_helpers.tpl:7:1 10"},
			{"one", "spec.hostname", "chart/templates/pods.yaml:14:3 13"},
			{"two", "spec.hostname", "chart/templates/pods.yaml:16:3 13"},
			{"two", "spec.containers.0.image", "chart/templates/pods.yaml:19:5 5"},
			{"two", "spec.containers.0.resources.limits.cpu", "chart/values.yaml:4:5 5"},
			{"two", "spec.containers.0.resources.requests.cpu", "prod.yaml:3:5 5"},
			{"two", "spec.containers.0.resources.limits.memory", "chart/templates/pods.yaml:20:16 16"},
			{"two", "spec.tolerations.1.effect", "chart/values.yaml:8:3 3"},
			{"two", "spec.nodeSelector.made", "chart/templates/pods.yaml:27:5 5"},
		} {
			place := objectNamed(t, result, test[0]).Locate(fieldAt(test[1]))
			if got := fmt.Sprintf("%s:%d %d", place.Key, place.Key.Column, place.Value.Column); got != test[2] || place.Literal {
				t.Errorf("%s of %s is at %s (literal: %t), want %s", test[1], test[0], got, place.Literal, test[2])
			}
		}
	}
}

func TestInlineValuesAreTracedToTheirDeclaration(t *testing.T) {
	release := manifest.Read("release.yaml", []byte("apiVersion: v1\nkind: Release\nmetadata: {name: a}\nvalues:\n  resources:\n    limits:\n      cpu: 3\n"), manifest.Kubectl).Objects[0]
	result := renderChart(t, tracedChart, Request{Declaration: release, ValuesField: manifest.NewPath("values"), Values: release.Get("values").Map()})
	wantEqual(t, "release.yaml:7", objectNamed(t, result, "one").Locate(fieldAt("spec.containers.0.resources.limits.cpu")).Key.String())
}

func TestLinesOfAPackedLibraryGoToTheInclude(t *testing.T) {
	renderer := enter(t, "-- chart/templates/a.yaml --\n"+configMap("a", `{{- include "library.data" . | nindent 2 }}`))
	write(t, "chart/charts/library-1.0.0.tgz", pack(t, `
-- library/Chart.yaml --
{apiVersion: v2, name: library, version: 1.0.0, type: library}
-- library/templates/_data.tpl --
{{ define "library.data" }}key: value{{ end }}
`))
	result := renderer.Render(t.Context(), Request{Chart: "chart"})
	wantEqual(t, "chart/templates/a.yaml:6", objectNamed(t, result, "a").Locate(fieldAt("data.key")).Key.String())
}
