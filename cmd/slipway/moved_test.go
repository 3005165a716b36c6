package main

import "testing"

const missingValuesFile = `-- apps/app.yaml --
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: web, namespace: argocd}
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: default}
  source: {repoURL: "https://git.example.com/fleet", path: web, helm: {valueFiles: [prod.yaml]}}
-- web/Chart.yaml --
{apiVersion: v2, name: web, version: 1.0.0}
`

func TestWhatCoveredAFindingAtItsOldFileStillDoes(t *testing.T) {
	enter(t, missingValuesFile)
	lintJSON(t, "").want(t, "error render-failed apps/app.yaml:7")

	for name, file := range map[string][2]string{
		"baseline":  {".slipway-baseline.json", `{"version": 1, "findings": [{"file": "web/Chart.yaml", "rule": "render-failed", "severity": "error", "count": 1}]}`},
		"exception": {".slipway.yaml", "version: 1\nexceptions: [{rules: [render-failed], paths: [web/Chart.yaml], reason: known}]\n"},
		"level":     {".slipway.yaml", "version: 1\noverrides: [{paths: [web/Chart.yaml], rules: {render-failed: \"off\"}}]\n"},
		"comment":   {"web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0} # slipway:ignore render-failed -- known\n"},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, missingValuesFile)
			writeFile(t, file[0], file[1])
			lintJSON(t, "").want(t)
		})
	}
}

func TestWhatCoveredADroppedObjectCoversAForgottenFile(t *testing.T) {
	tree := fluxCluster("prod") + `-- apps/kustomization.yaml --
resources: [a.yaml]
-- apps/a.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
-- apps/b.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: b}}
`
	enter(t, tree)
	lintJSON(t, "").want(t, "warning not-deployed apps/b.yaml:1")

	for name, file := range map[string][2]string{
		"baseline":  {".slipway-baseline.json", `{"version": 1, "findings": [{"file": "apps/b.yaml", "rule": "object-dropped", "severity": "note", "count": 1}]}`},
		"exception": {".slipway.yaml", "version: 1\nexceptions: [{rules: [object-dropped], paths: [apps/b.yaml], reason: known}]\n"},
		"level":     {".slipway.yaml", "version: 1\nrules: {object-dropped: \"off\"}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, tree)
			writeFile(t, file[0], file[1])
			lintJSON(t, "").want(t)
		})
	}
}
