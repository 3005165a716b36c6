package main

import (
	"fmt"
	"testing"
)

func TestManifestsThatOnlySeemDeployed(t *testing.T) {
	const settings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}}\n"
	files := fluxCluster("prod") + "-- apps/kustomization.yaml --\nresources: [a.yaml[[||, ../web/b.yaml]] ]\npatches: [{path: ../web/more.yaml}]\n" +
		"-- web/kustomization.yaml --\nresources: [../base, b.yaml]\npatches: [{path: more.yaml}]\n-- base/kustomization.yaml --\nresources: [a.yaml]\n" +
		fmt.Sprintf("-- apps/a.yaml --\n"+settings+"-- base/a.yaml --\n"+settings+"-- web/more.yaml --\n"+settings+"-- web/b.yaml --\n"+settings, "a", "a", "a", "b")
	release := "-- apps/web.yaml --\n{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: web}, spec: {values: {a: b}}}\n"
	checkSlips(t, map[string]slip{"a kustomization that is bypassed": {"", files, "warning not-deployed web/b.yaml:1", "only web/kustomization.yaml"}})

	enter(t, fluxCluster("prod")+"-- apps/kustomization.yaml --\nresources: [a.yaml]\n-- apps/a.yaml --\n"+fmt.Sprintf(settings, "a")+release)
	slipway(t, "lint").want(t, 0, `apps/web.yaml:1:1: warning: no kustomization lists "web.yaml"`)
}

func TestVariablesOfAScriptWhereThePostBuildIsInherited(t *testing.T) {
	const sync = "---\n{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: %[1]s, namespace: flux-system}, " +
		"spec: {interval: 1h, prune: true, path: ./%[1]s, targetNamespace: default, sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}}}\n"
	files := fluxCluster("prod") + "  postBuild: {substitute: {DOMAIN: example.com}}\n-- apps/all.yaml --\n" + fmt.Sprintf(sync, "a") + fmt.Sprintf(sync, "b") + fmt.Sprintf(sync, "c") +
		"-- a/a.yaml --\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  run.sh: |\n    log=out\n    curl ${DOMAIN} > [[${log}||$log]]\n" +
		"-- b/b.yaml --\n{apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {host: '${DOMAIN}'}}\n" +
		"-- c/c.yaml --\n{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {host: '${DOMAIN}'}}\n"
	checkSlips(t, map[string]slip{"three rely on it": {"", files, "warning render-failed a/a.yaml:5", `"log"`}})
}

func TestASourceThatStopsAboveItsKustomization(t *testing.T) {
	checkSlips(t, map[string]slip{"one folder short": {"", `-- argo/web.yaml --
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: web, namespace: argocd}
spec:
  project: default
  source: {repoURL: "https://git.example.com/team/fleet.git", path: [[web||web/base]]}
  destination: {server: "https://kubernetes.default.svc", namespace: default}
-- web/base/kustomization.yaml --
resources: [a.yaml]
-- web/base/a.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
`, "warning no-effect argo/web.yaml:6", "deploys nothing"}})
}
