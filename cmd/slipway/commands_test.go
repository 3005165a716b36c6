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
