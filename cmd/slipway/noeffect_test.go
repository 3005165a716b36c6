package main

import (
	"strings"
	"testing"
)

const (
	webBase = `-- base/kustomization.yaml --
resources: [web.yaml]
-- base/web.yaml --
{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: "example.com/shop/web:1"}]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {name: web}}
`
	addsLabel = `patch: '- {op: add, path: /metadata/labels, value: {a: b}}'`
	atEdit    = "warning no-effect app/kustomization.yaml:2"
)

func overlayWith(edit string) string {
	return "-- app/kustomization.yaml --\nresources: [../base]\n" + edit + "\n" + webBase
}

func TestEditsThatMatchNothing(t *testing.T) {
	patchOf := func(target string) string { return "patches: [{target: {" + target + "}, " + addsLabel + "}]" }
	const removal = `patches: [{target: {kind: ConfigMap, name: %s}, patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, $patch: delete}'}]`
	renaming := strings.Replace(overlayWith("images: [{name: [[example.com/shop/web||example.com/new]], newTag: '2'}]"), "[web.yaml]", "[web.yaml]\nimages: [{name: example.com/shop/web, newName: example.com/new}]", 1)
	checkSlips(t, map[string]slip{
		"a name":            {"app", overlayWith(patchOf("kind: Pod, name: [[wbe||web]]")), atEdit, `did you mean "web"?`},
		"a group":           {"app", overlayWith(patchOf("group: [[apps||'']], kind: Pod")), atEdit, "has the apiVersion v1"},
		"a suffix too soon": {"app", overlayWith(patchOf("kind: Pod, name: web[[-production||]]") + "\nnameSuffix: -production"), atEdit, `still named "web"`},
		"a removal":         {"app", overlayWith(strings.Replace(removal, "%s", "[[flags||settings]]", 1)), atEdit, "flags"},
		"any of a kind":     {"app", overlayWith(patchOf("kind: [[Service||Pod]]")), "note no-effect app/kustomization.yaml:2", "Service"},
		"an image":          {"app", overlayWith("images: [{name: [[||example.com/shop/]]web, newTag: '2'}]"), atEdit, `did you mean "example.com/shop/web"?`},
		"a renamed image":   {"app", renaming, atEdit, "has renamed it"},
		"a count":           {"app", overlayWith("[[replicas: [{name: web, count: 2}] ||]]"), "error render-failed app/kustomization.yaml:2", ""},
		"a replacement": {
			"app", overlayWith("replacements: [{source: {kind: Pod}, targets: [{select: {kind: ConfigMap, name: setting[[||s]]}, fieldPaths: [data.name]}]}]"), atEdit, "settings",
		},
		"a patch on what is removed later": {args: "app", files: strings.Replace(overlayWith(strings.Replace(removal, "%s", "settings", 1)),
			"[web.yaml]", "[web.yaml]\n"+patchOf("kind: ConfigMap, name: settings"), 1)},
		"an image that a patch brings": {args: "app", files: overlayWith(
			"patches: [{target: {kind: Pod}, patch: '- {op: replace, path: /spec/containers/0/image, value: api}'}]\nimages: [{name: api, newTag: '2'}]")},
		"an Application": {"", `-- app.yaml --
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: web, namespace: argocd}
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: default}
  source: {repoURL: "https://git.example.com/fleet", path: base, kustomize: {images: ["example.com/shop/[[wbe||web]]:2"]}}
` + webBase, "warning no-effect app.yaml:7", "did you mean"},
	})
}

func TestSharedEditIsAtFaultOnlyIfNoUseMatches(t *testing.T) {
	files := overlayWith("components: [../extra]") + "-- other/kustomization.yaml --\nresources: [a.yaml]\ncomponents: [../extra]\n" +
		"-- other/a.yaml --\n{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n" +
		"-- extra/kustomization.yaml --\napiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\npatches: [{target: {kind: Pod, name: [[api||web]]}, " + addsLabel + "}]\n"
	shared := slip{"", files, "warning no-effect extra/kustomization.yaml:3", "api"}
	checkSlips(t, map[string]slip{"a component": shared})
	enter(t, shared.tree(1))
	for range 2 {
		// The second run reads the cache.
		lintJSON(t, "other").want(t, "note no-effect extra/kustomization.yaml:3")
	}
}

func TestEditOfWhatIsNotAtHandIsNoFault(t *testing.T) {
	enter(t, "-- app/kustomization.yaml --\nresources: ['https://git.example.com/base.git?ref=v1']\nimages: [{name: web, newTag: '2'}]\n")
	lintJSON(t, "app").want(t, "note render-skipped app/kustomization.yaml:1")
}

const serviceChart = `-- web/Chart.yaml --
{apiVersion: v2, name: web, version: 1.0.0}
-- web/values.yaml --
service: {type: ClusterIP, port: 80}
-- web/templates/service.yaml --
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  type: {{ .Values.service.type | quote }}
  ports: [{port: {{ .Values.service.port }}}]
`

// givers each give serviceChart a value in their own way.
func givers(value string) map[string]struct{ args, files, at string } {
	const application = `-- apps/app.yaml --
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: web, namespace: argocd}
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: default}
  source:
    repoURL: https://git.example.com/fleet
    path: web
    helm:
`
	const release = `-- apps/release.yaml --
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web, namespace: flux-system}
spec:
  interval: 1m
  chart: {spec: {chart: ./web, sourceRef: {kind: GitRepository, name: flux-system}}}
`
	block := func(indent int) string {
		pad := strings.Repeat(" ", indent)
		return pad + "service:\n" + pad + "  " + value + "\n"
	}
	key, text, _ := strings.Cut(value, ": ")
	return map[string]struct{ args, files, at string }{
		"a file":           {"--values prod.yaml web", "-- prod.yaml --\n" + block(0), "prod.yaml:2"},
		"valuesObject":     {"", application + "      valuesObject:\n" + block(8), "apps/app.yaml:13"},
		"values as a text": {"", application + "      values: |\n" + block(8), "apps/app.yaml:13"},
		"a parameter":      {"", application + "      parameters:\n      - {name: 'service." + key + "', value: " + text + "}\n", "apps/app.yaml:12"},
		"a HelmRelease":    {"", release + "  values:\n" + block(4), "apps/release.yaml:9"},
		"valuesFrom": {"", release + "  valuesFrom: [{kind: ConfigMap, name: web}]\n---\napiVersion: v1\nkind: ConfigMap\n" +
			"metadata: {name: web, namespace: flux-system}\ndata:\n  values.yaml: |\n" + block(4), "apps/release.yaml:15"},
		"helmfile": {"", "-- helmfile.yaml --\nreleases: [{name: web, chart: ./web, values: [prod.yaml]}]\n-- prod.yaml --\n" + block(0), "prod.yaml:2"},
		"helmCharts": {"--load-restrictor LoadRestrictionsNone app",
			"-- app/kustomization.yaml --\nhelmGlobals: {chartHome: ..}\nhelmCharts: [{name: web, valuesFile: prod.yaml}]\n-- app/prod.yaml --\n" + block(0), "app/prod.yaml:2"},
	}
}

func TestValuesAreReportedWhereTheyWereGiven(t *testing.T) {
	for value, want := range map[string]string{"tpye: NodePort": "warning no-effect ", "type: Nodeport": "error invalid-value "} {
		for name, giver := range givers(value) {
			t.Run(name+", "+value, func(t *testing.T) {
				enter(t, giver.files+serviceChart)
				var got []string
				for _, f := range lintJSON(t, giver.args).Findings {
					if f.Rule == "no-effect" || f.Rule == "invalid-value" {
						got = append(got, f.String())
					}
				}
				if len(got) != 1 || got[0] != want+giver.at {
					t.Errorf("got %q, want %q", got, want+giver.at)
				}
			})
		}
	}
}

func TestValuesThatServeSomethingElse(t *testing.T) {
	const other = "-- db/Chart.yaml --\n{apiVersion: v2, name: db, version: 1.0.0}\n" +
		"-- db/templates/a.yaml --\n{apiVersion: v1, kind: ConfigMap, metadata: {name: '{{ .Values.database | default \"db\" }}'}}\n"
	checkSlips(t, map[string]slip{
		"an anchor": {"--values prod.yaml web", "-- prod.yaml --\nshared:\n  [[||&service]]\n  port: 81\n[[||service: *service]]\n" + serviceChart, "warning no-effect prod.yaml:1", "shared"},
		"another chart": {"", "-- helmfile.yaml --\nreleases: [{name: web, chart: ./web, values: [all.yaml]}, {name: db, chart: ./db, values: [all.yaml]}]\n" +
			"-- all.yaml --\n[[host||database]]: orders\n" + serviceChart + other, "warning no-effect all.yaml:1", "host"},
	})
}

func TestWhatCoveredAFindingInItsTemplateStillDoes(t *testing.T) {
	for name, file := range map[string][2]string{
		"baseline": {".slipway-baseline.json", `{"version": 1, "findings": [{"file": "web/templates/service.yaml", "rule": "invalid-value",
			"object": "Service default/web", "field": "spec.type", "severity": "error", "count": 1}]}`},
		"exception": {".slipway.yaml", "version: 1\nexceptions: [{rules: [invalid-value], paths: [web/templates/service.yaml], reason: known}]\n"},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, serviceChart+"-- prod.yaml --\nservice: {type: Nodeport}\n")
			lintJSON(t, "--values prod.yaml web").want(t, "error invalid-value prod.yaml:1")
			slipway(t, "lint --values prod.yaml web").want(t, 1, "web/templates/service.yaml:5")
			writeFile(t, file[0], file[1])
			lintJSON(t, "--values prod.yaml web").want(t)
		})
	}
}
