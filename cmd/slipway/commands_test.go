package main

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/spf13/pflag"

	"github.com/slipway-lint/slipway/schemas"
)

func TestCommandsThatOnlyTell(t *testing.T) {
	enter(t, "")
	for commandLine, want := range map[string]string{
		"--help":                            "Exit status",
		"lint --help":                       "--kube-version VERSION",
		"version":                           "Kubernetes " + schemas.Oldest().String() + " to " + schemas.Newest().String(),
		"--version":                         "slipway ",
		"rules":                             "api-removed",
		"rules --format json --disable all": `"level": "off"`,
		"explain api-removed":               "This passes:",
		"init --print-schema":               `"kube-version"`,
		"completion bash":                   "__start_slipway",
		"completion zsh":                    "#compdef slipway",
		"completion fish":                   "complete -c slipway",
		"__complete lint --applier a":       "argocd",
		"__complete lint --disable a":       "api-removed",
		"__complete explain a":              "api-removed",
	} {
		t.Run(commandLine, func(t *testing.T) { slipway(t, commandLine).want(t, statusClean, want) })
	}
}

func TestManualNamesEveryCommandAndFlag(t *testing.T) {
	manual := readFile(t, filepath.Join(projectRoot, "docs", "commands.md"))
	for _, command := range newRootCommand().Commands() {
		if !strings.Contains(manual, "slipway "+command.Name()) {
			t.Errorf("docs/commands.md lacks the command %s", command.Name())
		}
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if !regexp.MustCompile("--" + flag.Name + "[ `]").MatchString(manual) {
				t.Errorf("docs/commands.md lacks --%s of %s", flag.Name, command.Name())
			}
		})
	}
}

func TestPlanHasTheStatusOfLintAndWritesStages(t *testing.T) {
	enter(t, "-- app.yaml --\n"+inNamespace("a", "shop")+"---\napiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n-- bad.yaml --\n"+faulty("b"))
	slipway(t, "plan --cluster empty --format json app.yaml").want(t, statusFindings, `"refused"`, "namespace-order")
	slipway(t, "plan --cluster empty --fail-on none app.yaml").want(t, statusClean)
	slipway(t, "plan --cluster empty --write stages bad.yaml").want(t, statusFindings, "bad.yaml")
	slipway(t, "plan --cluster empty --write stages app.yaml").want(t, statusClean)
	slipway(t, "lint --cluster empty stages").want(t, statusClean)
	slipway(t, "plan --cluster empty --write stages app.yaml").want(t, statusFailed, "not empty")
}

const policyFiles = `-- policy/names.rego --
package main

deny contains "no drafts" if input.metadata.name == "draft"
-- policy/names_test.rego --
package main

test_draft if count(deny) == 1 with input as {"metadata": {"name": "draft"}}
`

func TestPoliciesPassTheSameFilters(t *testing.T) {
	enter(t, policyFiles+settingsFile+"policy: policy\n-- app.yaml --\n"+configMap("draft"))
	slipway(t, "lint").want(t, statusFindings, "no drafts", "main.deny")
	slipway(t, "lint --severity main.deny=note").want(t, statusClean, "no drafts")
	slipway(t, "explain main.deny").want(t, statusClean)
	writeFile(t, "app.yaml", "# slipway:ignore main.deny -- renamed on release\n"+configMap("draft"))
	lintJSON(t, "").want(t)
	writeFile(t, "policy/broken.rego", "package main\n\ndeny contains\n")
	slipway(t, "lint").want(t, statusFailed, "policy/broken.rego:")
}

func TestTestRunsAPolicysTests(t *testing.T) {
	enter(t, policyFiles)
	slipway(t, "test").want(t, statusClean, "1 passed, 0 failed")
	writeFile(t, "policy/more_test.rego", "package main\n\ntest_wrong if count(deny) == 2 with input as {}\n")
	slipway(t, "test policy").want(t, statusFindings, "policy/more_test.rego:3", "1 passed, 1 failed")
}

func TestVersionsTellsWhenEachObjectBreaksOrFirstWorks(t *testing.T) {
	enter(t, overlays(oldBudget("old")+"---\n"+strings.Replace(oldBudget("new"), "v1beta1", "v1", 1)))
	slipway(t, "versions").want(t, statusClean, "Breaks at 1.25:", "First works at 1.21:", "Applies on 1.21 to 1.24.")
	var got struct {
		Releases []struct{ Applies bool }
		Failures []struct {
			BreaksAt, WorksFrom string
			Bundles             []string
		}
	}
	must(t, json.Unmarshal([]byte(slipway(t, "versions --format json").out), &got))
	if len(got.Releases) != int(schemas.Newest()-schemas.Oldest())+1 || len(got.Failures) != 2 ||
		got.Failures[0].WorksFrom != "1.21" || got.Failures[1].BreaksAt != "1.25" || len(got.Failures[1].Bundles) != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestVersionsRendersAChartForEachRelease(t *testing.T) {
	enter(t, "-- Chart.yaml --\napiVersion: v2\nname: shop\nversion: 1.0.0\n-- templates/budget.yaml --\n"+
		strings.Replace(oldBudget("a"), "v1beta1", `{{ if semverCompare ">=1.26-0" .Capabilities.KubeVersion.Version }}v1{{ else }}v1beta1{{ end }}`, 1))
	slipway(t, "versions").want(t, statusClean, "Breaks at 1.25, works again from 1.26:", "Applies on 1.15 to 1.24, and on 1.26 to ")
	writeFile(t, "templates/budget.yaml", `{{ if semverCompare ">=1.22-0" .Capabilities.KubeVersion.Version }}`+oldBudget("a")+"{{ end }}")
	slipway(t, "versions").want(t, statusClean, "Breaks at 1.25:")
}

func TestProgressShowsOnlyAfterASecond(t *testing.T) {
	for took, want := range map[time.Duration]string{
		900 * time.Millisecond:  "",
		1050 * time.Millisecond: eraseLine + "slipway: rendering (1 s)" + eraseLine,
	} {
		synctest.Test(t, func(t *testing.T) {
			var shown strings.Builder
			update, stop := showProgress(t.Context(), &shown)
			update("rendering")
			time.Sleep(took)
			if stop(); shown.String() != want {
				t.Errorf("after %s: %q, want %q", took, shown.String(), want)
			}
		})
	}
}
