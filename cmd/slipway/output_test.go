package main

import (
	"path/filepath"
	"testing"

	"github.com/slipway-lint/slipway/internal/report"
	"github.com/slipway-lint/slipway/internal/workdir"
)

func TestOutputReplacesNoInput(t *testing.T) {
	enter(t, `-- .git/HEAD --
-- .slipway.yaml --
version: 1
exclude: [app/old]
overrides: [{paths: [app/chart], values: [values/prod.yaml]}]
-- .slipway/vendor/lock.json --
{"version": 1}
-- app/.gitignore --
ignored.json
-- app/a.yaml --
`+faulty("a")+`-- app/ignored.json --
{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "ignored"}}
-- app/old/patch.yaml --
data: {}
-- app/overlay/kustomization.yaml --
resources: [../../base]
-- base/kustomization.yaml --
configMapGenerator: [{name: c, envs: [c.env]}]
-- base/c.env --
a=b
-- app/chart/Chart.yaml --
{apiVersion: v2, name: c, version: 1.0.0}
-- app/chart/values.yaml --
-- app/chart/templates/_helpers.tpl --
{{/* none */}}
-- values/prod.yaml --
a: b
-- cluster/held.yaml --
{apiVersion: v1, kind: Namespace, metadata: {name: held}}
-- policy/none.rego --
package main

deny contains "never" if input.kind == "Never"
`)
	const flags = " app --cluster cluster --policy policy"
	slipway(t, "baseline"+flags).want(t, statusClean)
	for _, name := range []string{
		"app/a.yaml", "app/ignored.json", "app/.gitignore", "app/old/patch.yaml", "base/kustomization.yaml", "base/c.env",
		"app/chart/values.yaml", "app/chart/templates/_helpers.tpl", "values/prod.yaml", "cluster/held.yaml", "policy/none.rego",
		".slipway.yaml", ".slipway-baseline.json", ".slipway/vendor/lock.json",
	} {
		before := readFile(t, name)
		slipway(t, "lint --output junit=first.xml --output json="+name+flags).want(t, statusFailed, filepath.FromSlash(name), "name another file")
		if readFile(t, name) != before || workdir.Exists("first.xml") {
			t.Errorf("a run that refused %s wrote a file", name)
		}
	}
}

func TestOutputReplacesAnEarlierReportAmongTheInput(t *testing.T) {
	for _, object := range []string{faulty("a"), vendoredConfigMap} {
		enter(t, "-- Chart.yaml --\n{apiVersion: v2, name: c, version: 1.0.0}\n-- json.out --\n-- templates/a.yaml --\n"+object)
		commandLine := "lint --fail-on none"
		for _, format := range report.Formats() {
			commandLine += " --output " + format + "=" + format + ".out"
		}
		slipway(t, commandLine).want(t, statusClean)
		slipway(t, commandLine).want(t, statusClean)
	}
	enter(t, "-- app.yaml --\n"+vendoredConfigMap+"-- results.json --\n{\"of\": \"another tool\"}\n-- comment.md --\nold\n")
	slipway(t, "lint --output json=results.json --output markdown=comment.md").want(t, statusClean)
}

func TestOutputUnderTwoSpellingsIsRefused(t *testing.T) {
	enter(t, "-- app.yaml --\n"+vendoredConfigMap+"-- old.out --\n-- dir/README --\n")
	for _, name := range []string{"new.out", "old.out"} {
		absolute, err := filepath.Abs(name)
		must(t, err)
		slipway(t, "lint --output json="+name+" --output junit="+absolute).want(t, statusFailed, "are the same file")
	}
	slipway(t, "lint --output json=new.out --output junit=dir/new.out").want(t, statusClean)
}
