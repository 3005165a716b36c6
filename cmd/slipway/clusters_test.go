package main

import (
	"strings"
	"testing"
)

func fluxCluster(name string) string {
	return "-- clusters/" + name + `/apps.yaml --
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec:
  interval: 1h
  prune: true
  path: ./apps
  targetNamespace: default
  sourceRef: {kind: GitRepository, name: flux-system}
`
}

// Both clusters deploy a version that 1.25 removed.
var twoClusters = fluxCluster("old") + fluxCluster("new") + `-- apps/budget.yaml --
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {maxUnavailable: 1}
`

func bundlesWith(report jsonReport, rule string) string {
	var bundles []string
	for _, f := range report.Findings {
		if f.Rule == rule {
			bundles = append(bundles, f.Bundles...)
		}
	}
	return strings.Join(bundles, ", ")
}

func TestASharedFolderIsJudgedByTheVersionOfEachCluster(t *testing.T) {
	for name, settings := range map[string]string{
		"by name":     `clusters: {clusters/old: {kube-version: "1.24"}}`,
		"by override": `overrides: [{paths: clusters/old, kube-version: "1.24"}]`,
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, twoClusters+"-- .slipway.yaml --\nversion: 1\nkube-version: \"1.30\"\n"+settings+"\n")
			if got := bundlesWith(lintJSON(t, "."), "api-removed"); got != "apps (from clusters/new)" {
				t.Errorf("removed in %q", got)
			}
			slipway(t, "lint").want(t, 1, "Cluster clusters/old (1.24): ", "Cluster clusters/new (1.30): ")
			slipway(t, "versions").want(t, 0, "Cluster clusters/old, which runs 1.24, applies on 1.15 to 1.24.")
			slipway(t, "versions --format json").want(t, 0, `"name": "clusters/new"`, `"releases"`)
		})
	}
}

func TestInitWritesAnEntryForEachCluster(t *testing.T) {
	enter(t, twoClusters)
	slipway(t, "init --kube-version 1.24").want(t, 0)
	written := readFile(t, ".slipway.yaml")
	entry := "  \"clusters/new\":\n    # kube-version: \"1.24\"\n"
	if !strings.Contains(written, "clusters:\n"+entry+"  \"clusters/old\":\n") {
		t.Fatal(written)
	}
	slipway(t, "lint").want(t, 0)
	writeFile(t, ".slipway.yaml", strings.Replace(written, entry, "  clusters/new: {kube-version: \"1.30\"}\n", 1))
	slipway(t, "lint").want(t, 1, "api-removed")
}

func TestAMisspeltClusterIsToldOf(t *testing.T) {
	enter(t, twoClusters+"-- .slipway.yaml --\nversion: 1\nclusters: {clusters/odl: {kube-version: \"1.24\"}}\n")
	slipway(t, "lint").want(t, 1, `the cluster "clusters/odl", to which nothing is deployed`, `"clusters/old"`)
}

func TestARepeatedVersionTakesTheLastAndSaysSo(t *testing.T) {
	enter(t, twoClusters)
	slipway(t, "lint --kube-version 1.30 --kube-version 1.24").want(t, 0, "only the last counts: 1.24")
}
