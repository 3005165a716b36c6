package main

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const switchedOff = `
-- app/kustomization.yaml --
resources:
  - config.yaml
  # - ../extra
-- app/config.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: config}}
-- extra/kustomization.yaml --
resources: [config.yaml]
-- extra/config.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: Extra}}
`

func evidenceOf(t *testing.T, args string) map[string]string {
	t.Helper()
	var report struct {
		Roots []struct{ Bundle, Evidence, Reason string }
	}
	must(t, json.Unmarshal([]byte(slipway(t, "lint --format json "+args).out), &report))
	evidence := map[string]string{}
	for _, root := range report.Roots {
		if evidence[root.Bundle] = root.Evidence; root.Reason == "" {
			t.Errorf("%s has no reason", root.Bundle)
		}
	}
	return evidence
}

func TestEvidenceIsReportedAndCanBeOverruled(t *testing.T) {
	enter(t, switchedOff)
	if diff := cmp.Diff(map[string]string{"app": "found", "extra": "idle"}, evidenceOf(t, ".")); diff != "" {
		t.Error(diff)
	}
	lintJSON(t, ".").want(t, "note invalid-value extra/config.yaml:1")
	slipway(t, "lint --verbose").want(t, 0, "idle: it is commented out in app/kustomization.yaml")
	lintJSON(t, "extra").want(t, "error invalid-value extra/config.yaml:1")

	writeFile(t, ".slipway.yaml", "version: 1\noverrides: [{paths: extra, deployed: yes}, {paths: app, deployed: no}]\n")
	if diff := cmp.Diff(map[string]string{"app": "idle", "extra": "declared"}, evidenceOf(t, ".")); diff != "" {
		t.Error(diff)
	}
	lintJSON(t, ".").want(t, "error invalid-value extra/config.yaml:1")
}

func TestEachValueSetIsARendering(t *testing.T) {
	enter(t, `
-- .slipway.yaml --
version: 1
value-sets: {dev: envs/dev.yaml, prod: [envs/dev.yaml, envs/prod.yaml]}
-- envs/dev.yaml --
name: dev
-- envs/prod.yaml --
name: Prod
-- chart/Chart.yaml --
{apiVersion: v2, name: chart, version: 1.0.0}
-- chart/templates/config.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: {{ required "a name" .Values.name }} } }
`)
	report := lintJSON(t, ".")
	if got := bundlesWith(report, "invalid-value"); got != "chart (prod)" || report.Summary.Bundles != 2 {
		t.Errorf("invalid in %q, of %d bundles", got, report.Summary.Bundles)
	}
}

func TestFailUnchecked(t *testing.T) {
	enter(t, `
-- known.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: config}}
-- custom.yaml --
{apiVersion: example.com/v1, kind: Oven, metadata: {name: oven}}
-- remote/kustomization.yaml --
resources: ["https://example.com/team/base.git?ref=v1"]
`)
	slipway(t, "lint --fail-unchecked known.yaml").want(t, 0, "Checked 1 of 1 object in full", ": no findings.")
	slipway(t, "lint known.yaml custom.yaml").want(t, 0, "Checked 1 of 2 objects in full", "--schemas")
	slipway(t, "lint --fail-unchecked custom.yaml").want(t, 1, "--fail-unchecked forbids")
	slipway(t, "lint --fail-unchecked --disable all remote").want(t, 1, "no findings in what was checked", "slipway vendor")
}

func TestThePlatformSettingLeavesNoGuess(t *testing.T) {
	enter(t, `
-- config.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: config, namespace: openshift-config}}
`)
	lintJSON(t, ".").want(t, "note namespace-missing config.yaml:1")
	writeFile(t, ".slipway.yaml", "version: 1\nplatform: openshift\n")
	lintJSON(t, ".").want(t)
	writeFile(t, ".slipway.yaml", "version: 1\nplatform: none\n")
	lintJSON(t, ".").want(t, "warning namespace-missing config.yaml:1")
}
