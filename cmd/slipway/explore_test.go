package main

import "testing"

// podChart has its labels from line 6 on, and then its container's fields.
func podChart(values, labels, container string) string {
	return "-- web/Chart.yaml --\n{apiVersion: v2, name: web, version: 1.0.0, appVersion: '1'}\n-- web/values.yaml --\n" + values +
		"\n-- web/templates/pod.yaml --\napiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n  labels:\n    app: web" + labels +
		"\nspec:\n  containers:\n  - name: web\n    image: web:1\n" + container + "\n"
}

func TestTheLineToEditInAChart(t *testing.T) {
	checkSlips(t, map[string]slip{
		"a table that leaves its block": {
			"web", podChart("podLabels: {team: a}", "\n{{ toYaml .Values.podLabels | indent [[2||4]] }}", ""), "error unknown-field web/templates/pod.yaml:7", "team",
		},
		"a table that breaks the text": {
			"web", podChart("podLabels: {team: a}", "\n{{ toYaml .Values.podLabels | indent [[6||4]] }}", ""), "error yaml-syntax web/templates/pod.yaml:7", "",
		},
		"a bad key in a table": {
			"web", podChart("resources:\n  request[[||s]]: {cpu: 1}", "", "    resources: {{- toYaml .Values.resources | nindent 6 }}"), "error unknown-field web/values.yaml:2", "requests",
		},
		"a number that lacks its quotes": {
			"web", podChart("port: '80'", "", "    env:\n    - name: PORT\n      value: {{ .Values.port [[||| quote]] }}"), "error wrong-type web/templates/pod.yaml:13", "",
		},
		"a value that passes a helper and a variable": {
			"web", podChart("team: a[[ b||]]", `{{ $team := include "team" . }}`+"\n    team: {{ $team | quote }}", `{{ define "team" }}{{ .Values.team | trim }}{{ end }}`),
			"error invalid-value web/values.yaml:1", "",
		},
	})
}

func TestExploringValues(t *testing.T) {
	const args = "--explore-values web"
	const twice = "\n{{ with .Values.labels }}{{ toYaml . | nindent 4 }}{{ end }}\n{{ with .Values.[[labels||podLabels]] }}{{ toYaml . | nindent 4 }}{{ end }}"
	checkSlips(t, map[string]slip{
		"a table twice": {args, podChart("{labels: {}, podLabels: {}}", twice, ""), "warning duplicate-key web/templates/pod.yaml:8", "with labels set"},
		"only the second key": {
			args, podChart("labels: {}", "\n{{- if .Values.labels }}\n    {{ toYaml .Values.labels | [[||n]]indent 4 }}\n{{- end }}", ""),
			"warning yaml-syntax web/templates/pod.yaml:8", "labels",
		},
		"a lost dot": {
			args, podChart("team: ''", "\n{{- with .Values.team }}\n    team: {{ [[||$]].Release.Name }}\n{{- end }}", ""), "warning render-failed web/templates/pod.yaml:8", "with team set",
		},
		"a constant": {
			args, podChart("{mode: plain, image: {tag: ''}}", "", `{{- if eq .Values.mode "proxy" }}`+"\n  - name: proxy\n    image: 'proxy:{{ .Values.image.tag [[||| default .Chart.AppVersion]] }}'\n{{- end }}"),
			"warning pod-cannot-start web/templates/pod.yaml:13", "with mode=proxy:",
		},
		"only the switch that counts": {
			args, podChart("{a: false, b: false}", "", "{{- if .Values.a }}\n    tty: true{{ end }}\n{{- if .Values.b }}\n    [[stdn||stdin]]: true{{ end }}"),
			"warning unknown-field web/templates/pod.yaml:14", "with b=true:",
		},
		"a default that another name does not mend": {
			args, podChart("{name: '', extra: {enabled: false, restartPolicy: [[Sometimes||Never]]}}", `
    name: {{ .Values.name | default "web" }}`, `{{- if .Values.extra.enabled }}{{ toYaml (omit .Values.extra "enabled") | nindent 2 }}{{ end }}`),
			"warning invalid-value web/values.yaml:1", "with extra.enabled=true:",
		},
		"a text of YAML":               {args: args, files: podChart("more: ''", "", "{{- with .Values.more }}{{ tpl . $ | nindent 4 }}{{ end }}")},
		"a list under a default of {}": {args: args, files: podChart("more: {}", "", "    ports:\n    - containerPort: 80\n{{- with .Values.more }}{{ toYaml . | nindent 4 }}{{ end }}")},
		"a value that the user must add": {
			args: args, files: podChart("proxy: {enabled: false, name: ''}", "", "{{- if .Values.proxy.enabled }}\n  - image: proxy\n    name: {{ .Values.proxy.name }}\n{{- end }}"),
		},
		"a branch that the chart refuses": {
			args: args, files: podChart("old: false", "", "{{- if .Values.old }}\n    stdn: true{{ end }}") + "-- web/templates/NOTES.txt --\n" + `{{ if .Values.old }}{{ fail "gone" }}{{ end }}`,
		},
	})
}
