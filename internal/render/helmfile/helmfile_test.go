package helmfile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/worker"
)

func TestMain(m *testing.M) {
	worker.ServeIfAsked()
	m.Run()
}

// describe loads the first file of an archive, or its helmfile.d, and gives a line for each release and finding.
func describe(t *testing.T, archive string) (lines []string) {
	t.Chdir(t.TempDir())
	files := txtar.Parse([]byte(archive)).Files
	for _, file := range files {
		if err := os.MkdirAll(filepath.Dir(file.Name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file.Name, file.Data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	entry, _, _ := strings.Cut(files[0].Name, "/")
	result := Load(t.Context(), source.Disk().Files().Within("."), entry)
	if result.Failure != nil {
		t.Fatal(result.Failure)
	}
	for _, environment := range result.Environments {
		findings := environment.Findings
		for _, r := range environment.Releases {
			line := fmt.Sprintf("%s %s/%s %s", environment.Name, r.Namespace, r.Name, r.Values)
			for _, detail := range []struct {
				applies bool
				text    string
			}{
				{r.Remote != nil, fmt.Sprint(r.Remote)}, {r.SetValues != nil, fmt.Sprint("set", r.SetValues)},
				{r.UnknownKeys != nil, fmt.Sprint("unknown", r.UnknownKeys)}, {r.IsGuess, "guess"}, {r.Needs != nil, fmt.Sprint("needs", len(r.Needs))},
			} {
				if detail.applies {
					line += " " + detail.text
				}
			}
			lines = append(lines, strings.ReplaceAll(strings.ReplaceAll(line, unknown, "?"), `"`, ""))
			findings = append(append(findings, r.ChartFindings...), r.Findings...)
		}
		for _, found := range findings {
			lines = append(lines, fmt.Sprintf("%s %s %s:%d", found.Severity(), found.Rule, found.At.File, found.At.Line))
		}
	}
	return lines
}

func TestLoad(t *testing.T) {
	const withValues = "-- helmfile.yaml --\nreleases: [{name: a, chart: ., values: [v.gotmpl]}]\n-- v.gotmpl --\n"
	for name, test := range map[string]struct {
		files string
		want  []string
	}{
		"layers of values": {`-- helmfile.yaml.gotmpl --
bases: [environments.yaml]
---
templates:
  app: {chart: ., namespace: "{{ .Values.team }}", values: [{a: 1, b: 1}, '{{"{{ .Release.Name }}"}}/*.yaml']}
releases:
- {name: web, inherit: [{template: app}], values: [{b: {{ .Values.size }}}], set: [{name: c, value: "x,y"}]}
- {name: db, inherit: [{template: app, except: [values]}], installed: {{ eq .Environment.Name "prod" }}}
-- environments.yaml --
values: [{team: shop, size: 1}]
environments: {dev: {}, prod: {values: [prod.yaml]}}
-- prod.yaml --
size: 9
-- web/values.yaml --
a: 2
`, []string{`dev shop/web {a:2,b:1} set[c=x\,y]`, `prod shop/web {a:2,b:9} set[c=x\,y]`, "prod shop/db null"}},
		"a part that uses its own environment": {`-- helmfile.yaml --
environments: {default: {values: [{name: web}]}}
releases:
- name: {{ .Values.name }}
  chart: .
`, []string{"default /web null"}},
		"templates of a release in a plain file": {`-- helmfile.yaml --
templates:
  base: &base {chart: 'oci://example.com/{{ .Release.Name }}', version: '{{ (readFile "v.yaml" | fromYaml).tag }}'}
releases: [{name: web, <<: *base}]
-- v.yaml --
tag: 1.2.3
`, []string{"default /web null oci://example.com/web@1.2.3"}},
		"repositories and the lock": {`-- helmfile.yaml --
repositories: [{name: web, url: "https://example.com/"}, {name: oci, url: example.com/charts, oci: true}]
releases:
- {name: a, chart: web/a, version: ~1.2}
- {name: b, chart: oci/team/b, version: 1.10}
- {name: c, chart: other/c}
-- helmfile.lock --
dependencies: [{name: a, repository: "https://example.com", version: 1.2.7}]
`, []string{"default /a null https://example.com/a@1.2.7", "default /b null oci://example.com/charts/team/b@1.10", "default /c null", "note render-skipped helmfile.yaml:5"}},
		"included helmfiles come first": {`-- helmfile.yaml --
helmfiles: [{path: apps/*.yaml.gotmpl, values: [{name: db}]}]
releases: [{name: web, chart: .}]
-- apps/db.yaml.gotmpl --
releases: [{name: {{ .Values.name }}, chart: .}]
`, []string{"default /db null", "default /web null needs1"}},
		"a folder": {"-- helmfile.d/1.yaml --\nreleases: [{name: a, chart: .}]\n-- helmfile.d/2.yaml --\nreleases: [{name: b, chart: .}]\n",
			[]string{"default /a null", "default /b null needs1"}},
		"helpers and functions": {withValues + `a: {{ include "twice" 2 }}
b: {{ .Values | get "x.y" "none" }}
c: {{ tpl "{{ .Release.Name }}" . }}
{{ range $i := until 1 }}d{{ $i }}: {{ (semver "1.2.3").Minor }}{{ end }}
-- _helpers.tpl --
{{ define "twice" }}{{ mul . 2 }}{{ end }}
`, []string{"default /a {a:4,b:none,c:a,d0:2}"}},
		"an unknown value stays so": {withValues + "a:\n  b: {{ (exec \"x\" (list) | fromYaml).key | b64enc }}\nc: 1\n",
			[]string{"default /a {a:{b:?},c:1} unknown[a b]", "note render-skipped v.gotmpl:2"}},
		"a branch on one is a guess": {withValues + `a: {{ if eq (env "A") "x" }}1{{ else }}2{{ end }}`,
			[]string{"default /a {a:2} guess", "note render-skipped v.gotmpl:1", "note render-skipped v.gotmpl:1"}},
		"an unknown function":     {withValues + "a: {{ novel 1 }}", []string{"default /a {a:?} unknown[a]", "note render-skipped v.gotmpl:1"}},
		"a file outside the tree": {withValues + `a: {{ readFile "../x" }}`, []string{"default /a {a:?} unknown[a]", "note render-skipped v.gotmpl:1"}},
		"bad syntax":              {withValues + "a: 1\nb: {{ end }}", []string{"default /a null guess", "error render-failed v.gotmpl:2"}},
		"too much output":         {withValues + `a: {{ repeat 99999999 "x" }}`, []string{"default /a null guess", "error limit-exceeded v.gotmpl:1"}},
		"endless recursion":       {withValues + `{{ define "x" }}{{ include "x" . }}{{ end }}{{ include "x" . }}`, []string{"default /a null guess", "error limit-exceeded v.gotmpl:1"}},
		"a remote base": {"-- helmfile.yaml --\nbases: ['git::https://example.com/x.git@base.yaml']\nreleases: [{name: a, chart: .}]\n",
			[]string{"default /a null guess", "note render-skipped helmfile.yaml:1"}},
		"missing files": {"-- helmfile.yaml --\nreleases:\n- {name: a, chart: ., values: [x.yaml]}\n- {name: b, chart: ., values: [x.yaml], missingFileHandler: Warn}\n",
			[]string{"default /a null guess", "default /b null", "warning render-failed helmfile.yaml:2"}},
		"a helmfile that includes itself": {"-- helmfile.yaml --\nhelmfiles: [helmfile.yaml, helmfile.yaml]\n", []string{"error limit-exceeded helmfile.yaml:1"}},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, describe(t, test.files)); diff != "" {
				t.Error(diff)
			}
		})
	}
}
