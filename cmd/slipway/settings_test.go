package main

import (
	"os"
	"slices"
	"strings"
	"testing"
)

const settingsFile = "-- .slipway.yaml --\nversion: 1\n"

func TestSettingsAreFoundUpwardAndFlagsWin(t *testing.T) {
	enter(t, settingsFile+"kube-version: 1.20\n-- apps/web/old.yaml --\n"+oldBudget("a"))
	lintJSON(t, "apps/web/old.yaml").want(t)
	lintJSON(t, "--kube-version 1.25").want(t, "error api-removed apps/web/old.yaml:1")
	lintJSON(t, "--no-config").want(t, "error api-removed apps/web/old.yaml:1")
	t.Chdir("apps/web")
	lintJSON(t, "").want(t)
	slipwayWithInput(t, oldBudget("a"), "lint -").want(t, statusClean)

	must(t, os.Mkdir(".git", 0o755))
	lintJSON(t, "").want(t, "error api-removed old.yaml:1")
	lintJSON(t, "--config ../../.slipway.yaml").want(t)
}

func TestEachPathHasItsOwnSettingsFile(t *testing.T) {
	enter(t, "-- a/old.yaml --\n"+oldBudget("a")+"-- a/.slipway.yaml --\nversion: 1\nkube-version: 1.20\n"+
		"-- b/old.yaml --\n"+oldBudget("b")+"-- b/.slipway.yaml --\nversion: 1\nkube-version: 1.21\n")
	lintJSON(t, "a b").want(t, "warning api-deprecated b/old.yaml:1")
	slipway(t, "lint").want(t, statusFindings, "a/.slipway.yaml was not read")
	writeFile(t, "b/.slipway.yaml", "version: 1\nfail-on: none\n")
	slipway(t, "lint a b").want(t, statusFailed, "differ in")
}

func TestOverridesGiveEachPathItsTarget(t *testing.T) {
	const config = settingsFile + "kube-version: 1.25\noverrides:\n  - paths: [prod]\n    kube-version: 1.20\n"
	enter(t, config+overlays(oldBudget("a")))
	if got := lintJSON(t, "").want(t, "error api-removed base/app.yaml:1").Findings[0].Bundles; !slices.Equal(got, []string{"dev"}) {
		t.Errorf("bundles %q", got)
	}
	enter(t, config+"-- dev/old.yaml --\n"+oldBudget("a")+"-- prod/old.yaml --\n"+oldBudget("b"))
	lintJSON(t, "").want(t, "error api-removed dev/old.yaml:1")
}

func TestLevelsApplyBeforeFindingsMerge(t *testing.T) {
	enter(t, settingsFile+"rules: {unknown-field: note}\noverrides:\n  - paths: [prod]\n    rules: {unknown-field: warning}\n"+overlays(faulty("a")))
	lintJSON(t, "").want(t, "warning unknown-field base/app.yaml:5")
	lintJSON(t, "dev").want(t, "note unknown-field base/app.yaml:5")
	lintJSON(t, "--severity unknown-field=error").want(t, "error unknown-field base/app.yaml:5")
	lintJSON(t, "--disable object").want(t)
}

func TestLevelsWinOverTheTemperingOfSamples(t *testing.T) {
	enter(t, "-- app.yaml --\n"+configMap("a")+"-- examples/old/kustomization.yaml --\nresources: [old.yaml]\n-- examples/old/old.yaml --\n"+oldBudget("a"))
	lintJSON(t, "--kube-version 1.21").want(t, "note api-deprecated examples/old/old.yaml:1")
	lintJSON(t, "--kube-version 1.21 --severity api-deprecated=warning").want(t, "warning api-deprecated examples/old/old.yaml:1")
}

func TestRootsExcludesAndAssumptions(t *testing.T) {
	enter(t, settingsFile+"roots: [base]\nexclude: [dev, '*.draft.yaml']\nassume: {namespaces: ['sh*']}\nformat: json\n"+
		overlays(inNamespace("a", "shop"))+"-- a.draft.yaml --\n"+faulty("b"))
	slipway(t, "lint --verbose --fail-on warning").want(t, statusClean, "bundle base:", "bundle prod:", `"findings"`, "skipped dev", "skipped a.draft.yaml")
}

func TestSettingsThatNameWhatIsNotThere(t *testing.T) {
	for text, want := range map[string]string{
		"rules:\n  api-removd: off\n":                   `.slipway.yaml:3: there is no rule or pack called "api-removd"; did you mean "api-removed"?`,
		"exceptions:\n- {rules: zebra, reason: none}\n": `.slipway.yaml:3: there is no rule called "zebra"`,
		"roots: [absent]\n":                             `.slipway.yaml:2: the root "absent" matches no folder`,
		"cluster: absent.yaml\n":                        "absent.yaml",
		"values: absent.yaml\n":                         "absent.yaml",
		"format: sarfi\n":                               `did you mean "sarif"?`,
	} {
		enter(t, settingsFile+text+"-- app.yaml --\n"+configMap("a"))
		slipway(t, "lint").want(t, statusFailed, want)
	}
}

func TestExceptionsInTheSettings(t *testing.T) {
	enter(t, settingsFile+`exceptions:
  - {rules: unknown-field, paths: dev, kind: ConfigMap, name: "dev-*", reason: stripped later}
  - {rules: unknown-field, paths: prod, kind: Secret, reason: stripped later}
`+overlays(faulty("a")))
	report := lintJSON(t, "").want(t, "note exception-unused .slipway.yaml:4", "error unknown-field base/app.yaml:5")
	if got := report.Findings[1].Bundles; !slices.Equal(got, []string{"prod"}) {
		t.Errorf("bundles %q", got)
	}
	lintJSON(t, "dev").want(t)
	lintJSON(t, "--disable unknown-field").want(t)
}

func TestExceptionThatOneOverlayNeedsIsNotIdle(t *testing.T) {
	const config = settingsFile + "kube-version: 1.20\noverrides: [{paths: prod, kube-version: 1.25}]\n"
	for _, app := range []string{
		"# slipway:ignore api-removed -- served by an extension\n" + oldBudget("a"),
		oldBudget("a\n  annotations: {slipway/ignore: api-removed -- served by an extension}"),
	} {
		enter(t, config+overlays(app))
		lintJSON(t, "").want(t)
		if found := lintJSON(t, "dev").Findings; len(found) != 1 || found[0].Rule != "exception-unused" {
			t.Errorf("got %v", found)
		}
	}
}

func TestExceptionWithoutAReasonOrWithASlipHasNoEffect(t *testing.T) {
	enter(t, "-- app.yaml --\n"+configMap("a")+"colour: red # slipway:ignore unknown-field\nsize: big # slipway:ignore unknown-feild -- why\n")
	report := lintJSON(t, "").want(t,
		"error unknown-field app.yaml:5", "warning exception-invalid app.yaml:5", "error unknown-field app.yaml:6", "note exception-unused app.yaml:6")
	if got := report.Findings[3].Message; !strings.Contains(got, `did you mean "unknown-field"?`) {
		t.Error(got)
	}
}

func TestExceptionsPastALimitHaveNoEffect(t *testing.T) {
	enter(t, "-- a.yaml --\n"+faulty("a")+strings.Repeat("# slipway:ignore unknown-field -- why\n", 10_001)+
		"-- b.yaml --\n"+faulty("b\n  annotations: {slipway/ignore: \""+strings.Repeat("unknown-field,", 100)+"unknown-field -- why\"}"))
	lintJSON(t, "").want(t, "error limit-exceeded a.yaml:1", "error unknown-field a.yaml:5", "error limit-exceeded b.yaml:5", "error unknown-field b.yaml:6")
}

func TestInitAssumesThePrerequisites(t *testing.T) {
	enter(t, "-- app/map.yaml --\n"+inNamespace("a", "shop")+`-- app/pod.yaml --
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: default}
spec:
  containers:
    - {name: web, image: "registry.example/web:1", envFrom: [{secretRef: {name: database}}]}
-- app/widget.yaml --
apiVersion: example.com/v1
kind: Widget
metadata: {name: a}
`)
	slipway(t, "lint app --fail-on warning").want(t, statusFindings)
	slipway(t, "init app --kube-version v1.30.2 --allow-registry registry.example").want(t, statusClean, "3 prerequisites")
	written := readFile(t, "app/.slipway.yaml")
	for _, want := range []string{`kube-version: "1.30"`, `- "shop" # for map.yaml`, `- "example.com"`, `- "default/database"`} {
		if !strings.Contains(written, want) {
			t.Errorf("the settings lack %s:\n%s", want, written)
		}
	}
	slipway(t, "lint app --fail-on warning").want(t, statusClean)
	if slipway(t, "init app").want(t, statusFailed, "overwrites nothing"); readFile(t, "app/.slipway.yaml") != written {
		t.Error("init changed an existing file")
	}
}

func TestInitAssumesNothingThatIsKnownToBeMissing(t *testing.T) {
	enter(t, "-- map.yaml --\n"+inNamespace("a", "shop"))
	slipway(t, "init --cluster empty").want(t, statusClean, "0 prerequisites")
	slipway(t, "lint").want(t, statusFindings, "namespace-missing")
}
