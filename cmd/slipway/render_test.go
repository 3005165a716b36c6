package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

func TestRenderPrintsWhatTheApplierSends(t *testing.T) {
	enter(t, webChart+"-- chart/templates/a.yaml --\n"+webDeployment)
	got := slipway(t, "render -n shop chart").want(t, statusClean, "namespace: shop", "meta.helm.sh/release-name: web")
	if strings.Index(got.out, "kind: ConfigMap") > strings.Index(got.out, "kind: Deployment") || got.err != "" {
		t.Errorf("not in Helm's order, or not quiet:\n%s%s", got.out, got.err)
	}
	slipwayWithInput(t, got.out, "lint -").want(t, statusClean, "2 of 2 objects")

	var list struct {
		Kind  string
		Items []struct{ Kind string }
	}
	must(t, json.Unmarshal([]byte(slipway(t, "render --format json").out), &list))
	if list.Kind != "List" || len(list.Items) != 2 {
		t.Errorf("got %+v", list)
	}
}

func TestRenderMasksSecretsUnlessAsked(t *testing.T) {
	enter(t, tokenChart)
	for _, format := range []string{"yaml", "json"} {
		got := slipway(t, "render --format "+format).want(t, statusClean, "user")
		for _, value := range []string{tokenValue, "user: ann", `"ann"`, "c2hvcnQ="} {
			if strings.Contains(got.out, value) {
				t.Errorf("the %s shows %s", format, value)
			}
		}
		slipwayWithInput(t, got.out, "lint -").want(t, statusClean)
	}
	slipway(t, "render --show-secrets").want(t, statusClean, "token: "+tokenValue)
}

func TestRenderChoosesAndWritesFolders(t *testing.T) {
	enter(t, "-- base/kustomization.yaml --\nresources: [flags.yaml]\n-- base/flags.yaml --\n"+flagsMap+
		"-- dev/kustomization.yaml --\nresources: [../base]\n-- prod/kustomization.yaml --\nresources: [../base]\n")
	for _, flag := range []string{"--bundle", "--for-cluster"} {
		if got := slipway(t, "render "+flag+" prod").want(t, statusClean, "bundle prod"); strings.Contains(got.out, "dev") {
			t.Errorf("%s prints dev too", flag)
		}
		slipway(t, "render "+flag+" prd").want(t, statusFailed, "prod")
	}
	out := t.TempDir()
	slipway(t, "render --write "+out).want(t, statusClean, "2 files")
	if !strings.Contains(readFile(t, out+"/prod/prod.yaml"), "mode: fast") {
		t.Error("the file lacks the object")
	}
	slipway(t, "render --write "+out).want(t, statusFailed, "not empty")

	must(t, os.Remove("base/flags.yaml"))
	slipway(t, "render").want(t, statusFindings, "render-failed")
}
