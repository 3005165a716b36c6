package main

import (
	"os"
	"testing"
)

func hardLink(t *testing.T, name, other string) {
	if err := os.Link(name, other); err != nil {
		t.Skip("hard links cannot be made here:", err)
	}
}

func TestFixKeepsHardLinks(t *testing.T) {
	enter(t, "-- dev/role.yaml --\n"+oldRole+"-- prod/README --\n")
	hardLink(t, "dev/role.yaml", "prod/role.yaml")
	hardLink(t, "dev/role.yaml", "role.txt")
	slipway(t, onTarget+"--fix").want(t, statusClean, "in 1 file")
	for _, name := range []string{"dev/role.yaml", "prod/role.yaml", "role.txt"} {
		wantFile(t, name, newRole)
	}
}

func TestFixHeedsTheBundleOfEachHardLink(t *testing.T) {
	const budget = "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: a}\nspec: {minAvailable: 1, selector: {matchLabels: {a: b}}}\n"
	enter(t, "-- .slipway.yaml --\nversion: 1\nkube-version: \"1.34\"\noverrides: [{paths: [legacy], kube-version: \"1.20\"}]\n"+
		"-- prod/a.yaml --\n"+budget+"-- legacy/README --\n")
	hardLink(t, "prod/a.yaml", "legacy/a.yaml")
	slipway(t, "lint --fix").want(t, statusFindings, "fixed 0 findings")
	wantFile(t, "legacy/a.yaml", budget)
}
