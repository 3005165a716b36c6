package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/schemas"
)

// configMap is four lines of a correct object.
func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}

// faulty has an unknown field on line 5.
func faulty(name string) string { return configMap(name) + "colour: red\n" }

// oldBudget is served until 1.24, and deprecated from 1.21.
func oldBudget(name string) string {
	return "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata:\n  name: " + name + "\nspec:\n  maxUnavailable: 1\n"
}

func inNamespace(name, namespace string) string {
	return configMap(name) + "  namespace: " + namespace + "\n"
}

// overlays are two that rename a base, whose file is base/app.yaml.
func overlays(app string) string {
	return `-- base/kustomization.yaml --
resources: [app.yaml]
-- dev/kustomization.yaml --
namePrefix: dev-
resources: [../base]
-- prod/kustomization.yaml --
namePrefix: prod-
resources: [../base]
-- base/app.yaml --
` + app
}

func TestExitStatusFollowsFailOn(t *testing.T) {
	enter(t, "-- good.yaml --\n"+configMap("a")+"-- old.yaml --\n"+oldBudget("b"))
	for commandLine, status := range map[string]int{
		"lint good.yaml --fail-on warning":                    statusClean,
		"lint old.yaml":                                       statusFindings,
		"lint old.yaml --fail-on none":                        statusClean,
		"lint old.yaml --kube-version 1.21":                   statusClean,
		"lint old.yaml --kube-version 1.21 --fail-on warning": statusFindings,
	} {
		t.Run(commandLine, func(t *testing.T) { slipway(t, commandLine).want(t, status) })
	}
}

func TestAFailedRunSaysWhyInOneLine(t *testing.T) {
	enter(t, "-- app.yaml --\n"+configMap("a")+"-- docs/readme.txt --\n-- broken.txt --\n: [\n")
	for commandLine, want := range map[string]string{
		"lnt":                              `did you mean "lint"?`,
		"app.yaml":                         `did you mean "slipway lint app.yaml"?`,
		"lint --kube-verison 1.30":         "did you mean --kube-version?",
		"lint --format":                    "needs an argument",
		"lint --kube-version 1.2":          schemas.Oldest().String() + " to " + schemas.Newest().String(),
		"lint --applier argo":              "not one of kubectl",
		"lint --format sarfi":              `did you mean "sarif"?`,
		"lint --fail-on note":              "not one of error, warning, none",
		"lint --set replicas":              "KEY=VALUE",
		"lint --disable api-removd":        `did you mean "api-removed"?`,
		"lint --severity api-removed":      "RULE=LEVEL",
		"lint --enable api --disable api":  "both",
		"lint --staged --changed-since a":  "cannot be given together",
		"lint --output report.json":        "FORMAT=FILE",
		"lint --output json=absent/a.json": "does not exist",
		"lint absent.yaml":                 "absent.yaml",
		"lint --cluster absent":            "--cluster: ",
		"lint --cluster broken.txt":        "broken.txt:1",
		"lint --cluster -":                 "pass --cluster empty",
		"lint --values absent.yaml":        "--values: ",
		"lint --config absent.yaml":        "absent.yaml",
		"lint --baseline absent.json":      "slipway baseline writes it",
		"lint --baseline app.yaml":         "is not a baseline",
		"lint docs":                        "no manifest found in docs",
		"lint -":                           "no manifest found in <stdin>",
		"lint - -":                         "only once",
		"explain api-removd":               `did you mean "api-removed"?`,
		"completion csh":                   "not one of bash",
	} {
		t.Run(commandLine, func(t *testing.T) {
			if got := slipway(t, commandLine).want(t, statusFailed, want); got.out != "" || strings.Count(got.err, "\n") != 1 {
				t.Errorf("want one line on standard error and nothing else, got %q and %q", got.out, got.err)
			}
		})
	}
}

func TestFaultInASharedBaseIsOneFinding(t *testing.T) {
	enter(t, overlays(faulty("a")+"flavour: sweet\n"))
	report := lintJSON(t, ".").want(t, "error unknown-field base/app.yaml:5", "error unknown-field base/app.yaml:6")
	if got := report.Findings[0].Bundles; !slices.Equal(got, []string{"dev", "prod"}) {
		t.Errorf("bundles %q", got)
	}
	if got := report.Summary; got.Files != 4 || got.Bundles != 2 || got.Objects != 2 || got.Unchecked != 0 {
		t.Errorf("summary %+v", got)
	}
}

func TestFaultIsOneFindingThoughAnOverlayShiftsItsIndex(t *testing.T) {
	enter(t, overlays(podWithFault)+`-- prod/kustomization.yaml --
resources: [../base]
patches:
  - target: {kind: Pod}
    patch: '[{"op": "add", "path": "/spec/containers/0", "value": {"name": "proxy", "image": "registry.example/proxy:1"}}]'
`)
	if got := lintJSON(t, "").want(t, "error unknown-field base/app.yaml:6").Findings[0].Bundles; len(got) != 2 {
		t.Errorf("bundles %q", got)
	}
}

func TestOneFindingForEachMissingThing(t *testing.T) {
	enter(t, "")
	for i := range 6 {
		writeFile(t, fmt.Sprintf("%d.yaml", i), inNamespace(fmt.Sprintf("map-%d", i), "shop"))
	}
	report := lintJSON(t, ".")
	if len(report.Findings) != 1 || report.Findings[0].File != "0.yaml" || !strings.Contains(report.Findings[0].raw, "and 2 more") {
		t.Fatalf("got %v", report.Findings)
	}
	// An exception for the first object leaves the finding to the others.
	writeFile(t, "0.yaml", "# slipway:ignore namespace-missing -- made by hand\n"+readFile(t, "0.yaml"))
	if report = lintJSON(t, "."); len(report.Findings) != 1 || report.Findings[0].File != "1.yaml" {
		t.Errorf("got %v", report.Findings)
	}
}

func TestStandardInput(t *testing.T) {
	enter(t, "-- app.yaml --\n"+inNamespace("a", "shop"))
	slipwayWithInput(t, faulty("a"), "lint -").want(t, statusFindings, "<stdin>:5", "colour: red")
	slipwayWithInput(t, "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n", "lint --cluster - app.yaml").want(t, statusClean)
	slipwayWithInput(t, configMap("b"), "lint --cluster - app.yaml").want(t, statusFindings, "namespace-missing")
}

func TestAbsolutePathGivesRelativeNames(t *testing.T) {
	enter(t, "-- app/a.yaml --\n"+faulty("a"))
	path, err := filepath.Abs("app")
	must(t, err)
	lintJSON(t, path).want(t, "error unknown-field app/a.yaml:5")
}

func TestSeveralFormatsFromOneRun(t *testing.T) {
	enter(t, "-- app.yaml --\n"+faulty("a")+"-- out/old.json --\nstale\n")
	slipway(t, "lint app.yaml --output json=out/old.json --output sarif=out/new.sarif").want(t, statusFindings, "app.yaml:5")
	for format, file := range map[string]string{"json": "out/old.json", "sarif": "out/new.sarif"} {
		if readFile(t, file) != slipway(t, "lint app.yaml --format "+format).out {
			t.Errorf("%s differs from --format %s", file, format)
		}
	}
	if left, err := os.ReadDir("out"); err != nil || len(left) != 2 {
		t.Errorf("out holds %v, %v", left, err)
	}
}

func TestColorOnlyWhenWanted(t *testing.T) {
	enter(t, "-- app.yaml --\n"+faulty("a"))
	for flags, want := range map[string]bool{"": false, "--color never": false, "--color always": true} {
		if got := strings.Contains(slipway(t, "lint "+flags).out, "\x1b["); got != want {
			t.Errorf("%q: colour is %t", flags, got)
		}
	}
}

func TestVerboseAccountsForFiles(t *testing.T) {
	enter(t, "-- app.yaml --\n"+configMap("a")+"-- ci.yaml --\njobs: {}\n")
	got := slipway(t, "lint --verbose --format json").want(t, statusClean, "read app.yaml", "skipped ci.yaml")
	if got.out != slipway(t, "lint --format json").out {
		t.Error("--verbose changed the report")
	}
}

func TestNoCacheWritesNothing(t *testing.T) {
	enter(t, overlays(configMap("a")))
	cache := t.TempDir()
	t.Setenv("SLIPWAY_CACHE_DIR", cache)
	slipway(t, "lint --no-cache").want(t, statusClean)
	if entries, err := os.ReadDir(cache); err != nil || len(entries) > 0 {
		t.Errorf("the cache holds %v, %v", entries, err)
	}
}

func TestFindingsThatReadTheSameAreOne(t *testing.T) {
	enter(t, overlays(configMap("a")))
	result, err := runAlone(t, func(pass *analyzers.Pass) error {
		for _, run := range pass.Rehearsal.Runs {
			found := finding.Finding{Rule: ruleid.ID{Name: "own"}, Effect: finding.FailsLater, Message: "too large", Subject: run.Bundle.Name}
			pass.Report(run, found.On(run.Steps[0].Object, manifest.NewPath("kind")))
		}
		return nil
	})
	if must(t, err); len(result.Report.Findings) != 1 || len(result.Report.Findings[0].Bundles) != 2 {
		t.Errorf("got %+v", result.Report.Findings)
	}
}

// runAlone lints the working directory with one analyzer, called "own".
func runAlone(t *testing.T, analyze func(*analyzers.Pass) error) (*session.Result, error) {
	t.Helper()
	linter, err := (&inputFlags{}).linter(newLintCommand(), nil)
	must(t, err)
	linter.Analyzers = []*analyzers.Analyzer{{Name: "own", Run: analyze}}
	return linter.Check(t.Context())
}

func TestPanicInAnAnalyzerIsAnError(t *testing.T) {
	enter(t, "-- app.yaml --\n"+configMap("a"))
	_, err := runAlone(t, func(*analyzers.Pass) error { panic("out of range") })
	if err == nil || err.Error() != "the own rules crashed, which is a bug in slipway: out of range" {
		t.Errorf("got %v", err)
	}
}
