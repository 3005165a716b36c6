package main

import (
	"strings"
	"testing"
)

const podWithFault = `apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
    - {name: web, image: "registry.example/web:1", colour: red}
`

func TestBaselineSurvivesMovesAndFailsOnNewFaults(t *testing.T) {
	enter(t, overlays(podWithFault))
	slipway(t, "init").want(t, statusClean)
	slipway(t, "baseline").want(t, statusClean, "Recorded 1 finding in .slipway-baseline.json")
	lintJSON(t, "").want(t)
	lintJSON(t, "--no-baseline").want(t, "error unknown-field base/app.yaml:6")

	const sidecar = "  containers:\n    - {name: proxy, image: \"registry.example/proxy:1\"}\n"
	moved := configMap("first") + "---\n" + strings.Replace(podWithFault, "  containers:\n", sidecar, 1)
	writeFile(t, "base/app.yaml", moved)
	t.Chdir("prod")
	lintJSON(t, "").want(t)

	writeFile(t, "../base/app.yaml", strings.Replace(moved, `proxy:1"`, `proxy:1", colour: red`, 1))
	lintJSON(t, "").want(t, "error unknown-field ../base/app.yaml:11")
}

func TestBaselineKnowsMissingAndLateThingsWhereverTheyMove(t *testing.T) {
	const namespace = "---\napiVersion: v1\nkind: Namespace\nmetadata: {name: late}\n"
	enter(t, "-- b.yaml --\n"+inNamespace("a", "absent")+"---\n"+inNamespace("b", "late")+namespace)
	slipway(t, "baseline --cluster empty").want(t, statusClean, "2 findings")
	writeFile(t, "b.yaml", "# moved\n"+readFile(t, "b.yaml"))
	writeFile(t, "a.yaml", inNamespace("c", "absent"))
	lintJSON(t, "--cluster empty").want(t)
}

func TestBaselineCountsAlikeFindings(t *testing.T) {
	const rule = "  - {apiGroups: [\"\"], resources: [pods], verbs: [get], colour: red}\n"
	enter(t, "-- role.yaml --\napiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: {name: a}\nrules:\n"+rule)
	slipway(t, "baseline").want(t, statusClean)
	writeFile(t, "role.yaml", readFile(t, "role.yaml")+rule)
	lintJSON(t, "").want(t, "error unknown-field role.yaml:6")
}

func TestBaselineDoesNotCoverAWorseSeverity(t *testing.T) {
	enter(t, "-- app.yaml --\n"+faulty("a"))
	slipway(t, "baseline --severity unknown-field=warning --baseline known.json").want(t, statusClean)
	lintJSON(t, "--baseline known.json --severity unknown-field=warning").want(t)
	lintJSON(t, "--baseline known.json").want(t, "error unknown-field app.yaml:5")
}

func TestBaselineOfOnePathKeepsTheOthers(t *testing.T) {
	enter(t, "-- a/app.yaml --\n"+faulty("a")+"-- b/app.yaml --\n"+faulty("b"))
	slipway(t, "baseline").want(t, statusClean)
	writeFile(t, "a/app.yaml", configMap("a"))
	slipway(t, "baseline a").want(t, statusClean, "0 findings")
	writeFile(t, "a/app.yaml", faulty("a"))
	lintJSON(t, "").want(t, "error unknown-field a/app.yaml:5")
}

func TestBaselineOfALaterVersionIsRefused(t *testing.T) {
	enter(t, "-- app.yaml --\n"+configMap("a")+"-- .slipway-baseline.json --\n{\"version\": 2, \"findings\": {}}\n")
	slipway(t, "lint").want(t, statusFailed, "version 2")
	slipway(t, "baseline").want(t, statusFailed, "version 2")
}
