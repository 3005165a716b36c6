//go:build unix

package main

import (
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// untrusted is a repository, and what lint must say of it. That shows that the reference was met.
type untrusted struct{ files, says string }

func (u untrusted) check(t *testing.T, flags string) (printed string) {
	t.Helper()
	linted, planned := slipway(t, "lint --verbose "+flags), slipway(t, "plan "+flags)
	if !strings.Contains(linted.out+linted.err, u.says) {
		t.Errorf("lint %s lacks %q:\n%s%s", flags, u.says, linted.out, linted.err)
	}
	return linted.out + linted.err + planned.out + planned.err
}

func untrustedKustomization(text string) string {
	return "-- app/kustomization.yaml --\n" + text + "\n"
}

// untrustedChart has an object with a fault, which is named by a value.
func untrustedChart(dir, more string) string {
	return "-- " + dir + "/Chart.yaml --\napiVersion: v2\nname: shop\nversion: 1.0.0\n" + more + "\n" +
		"-- " + dir + "/templates/a.yaml --\n" + faulty(`{{ .Values.name | default "plain" }}`)
}

func untrustedApplication(source string) string {
	return "-- argocd/app.yaml --\n{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: app, namespace: argocd},\n" +
		"  spec: {project: default, destination: {namespace: default}, source: {" + source + "}}}\n"
}

func untrustedFlux(kind, spec string) string {
	group := map[string]string{"Kustomization": "kustomize.toolkit.fluxcd.io/v1", "HelmRelease": "helm.toolkit.fluxcd.io/v2", "HelmRepository": "source.toolkit.fluxcd.io/v1"}[kind]
	return "-- flux/" + kind + ".yaml --\n{apiVersion: " + group + ", kind: " + kind + ", metadata: {name: app, namespace: flux-system}, spec: {interval: 1m, " + spec + "}}\n"
}

func TestNoInputOpensAConnection(t *testing.T) {
	for name, input := range map[string]untrusted{
		"base":           {untrustedKustomization(`resources: ["http://HOST/o/r//base?ref=v1"]`), "render-skipped"},
		"file":           {untrustedKustomization(`resources: ["http://HOST/a.yaml"]`), "render-skipped"},
		"helmCharts":     {untrustedKustomization(`helmCharts: [{name: db, version: 1.0.0, repo: "http://HOST"}]`), "render-skipped"},
		"dependency":     {untrustedChart("chart", `dependencies: [{name: db, version: 1.0.0, repository: "http://HOST"}]`), "render-skipped"},
		"OCI dependency": {untrustedChart("chart", `dependencies: [{name: db, version: 1.0.0, repository: "oci://HOST"}]`), "render-skipped"},
		"Application":    {untrustedApplication(`repoURL: "http://HOST", chart: db, targetRevision: 1.0.0`), "could not be rendered"},
		"HelmRelease": {
			untrustedFlux("HelmRepository", `url: "http://HOST"`) +
				untrustedFlux("HelmRelease", "chart: {spec: {chart: db, version: 1.0.0, sourceRef: {kind: HelmRepository, name: app}}}"),
			"could not be rendered",
		},
		"values schema": {untrustedChart("chart", "") + "-- chart/values.schema.json --\n" + `{"$ref": "http://HOST/a.json"}`, "unknown-field"},
		"policy": {
			"-- a.yaml --\n" + configMap("a") + "-- .slipway.yaml --\nversion: 1\npolicy: [p]\n-- p/p.rego --\npackage main\n" +
				`deny contains "sent" if http.send({"method": "get", "url": "http://HOST"})`,
			"http.send is not available",
		},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewUnstartedServer(http.NotFoundHandler())
			server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
				if state == http.StateNew {
					t.Error("a connection was opened")
				}
			}
			server.Start()
			defer server.Close()
			enter(t, strings.ReplaceAll(input.files, "HOST", server.Listener.Addr().String()))
			input.check(t, "")
		})
	}
}

func TestNoInputRunsAProgram(t *testing.T) {
	function := func(field, runtime string) string {
		return untrustedKustomization(field+": [plugin.yaml]") + "-- app/plugin.yaml --\n" +
			"{apiVersion: example.com/v1, kind: Probe, metadata: {name: a, annotations: {config.kubernetes.io/function: '" + runtime + "'}}}\n"
	}
	for name, input := range map[string]untrusted{
		"exec function":      {function("generators", "exec: {path: ./probe}"), "was not run"},
		"container function": {function("transformers", "container: {image: probe}"), "was not run"},
		"exec plugin": {
			untrustedKustomization("generators: [plugin.yaml]") + "-- app/plugin.yaml --\n{apiVersion: example.com/v1, kind: Probe, metadata: {name: a}}\n",
			"was not run",
		},
		"helmCharts":     {untrustedKustomization("helmCharts: [{name: shop}]") + untrustedChart("app/charts/shop", ""), "unknown-field"},
		"Argo CD plugin": {untrustedApplication("repoURL: 'https://example.invalid/shop.git', path: app, plugin: {name: probe}"), "only Argo CD can run"},
	} {
		t.Run(name, func(t *testing.T) {
			programs := t.TempDir()
			trace := filepath.Join(programs, "trace")
			enter(t, input.files)
			for _, name := range []string{"app/probe", programs + "/probe", programs + "/helm", programs + "/docker", programs + "/example.com/v1/probe/Probe"} {
				writeFile(t, name, "#!/bin/sh\necho \"$0\" >> '"+trace+"'\n")
				must(t, os.Chmod(name, 0o755))
			}
			t.Setenv("PATH", programs)
			t.Setenv("KUSTOMIZE_PLUGIN_HOME", programs)
			input.check(t, "")
			if ran, err := os.ReadFile(trace); err == nil {
				t.Errorf("it ran %s", ran)
			}
		})
	}
}

// beside lies next to the repository. Each of its files puts the word canary into a finding, if it is read.
var beside = "-- ../away/a.yaml --\n" + faulty("canary") + "-- ../away/kustomization.yaml --\nresources: [a.yaml]\n" +
	"-- ../away/values.yaml --\nname: canary\n-- ../away/a.env --\ncanary key=1\n-- ../away/settings.yaml --\nversion: 1\ncanary: 1\n" +
	"-- ../away/p.rego --\npackage main\ndeny contains \"canary\" if input.kind\n-- ../away/broken.yaml --\na: *canary\n" +
	untrustedChart("../away/chart", "") + "-- ../away/chart/values.yaml --\nname: canary\n"

// enterBeside makes a git repository with all its files staged. A file called "a -> b" is a link.
func enterBeside(t *testing.T, archive string) {
	t.Helper()
	enter(t, "-- repo/own.yaml --\n"+configMap("own"))
	t.Chdir("repo")
	for _, file := range txtar.Parse([]byte(beside + archive)).Files {
		if name, target, isLink := strings.Cut(file.Name, " -> "); isLink {
			must(t, os.MkdirAll(filepath.Dir(name), 0o755))
			must(t, os.Symlink(target, name))
		} else {
			writeFile(t, name, string(file.Data))
		}
	}
	runGit(t, "init -q --template=", "add .")
}

func TestNoInputReadsOutsideTheRepository(t *testing.T) {
	const (
		outside      = "outside the repository"
		unrestricted = "-- .slipway.yaml --\nversion: 1\nload-restrictor: LoadRestrictionsNone\n"
		flux         = "sourceRef: {kind: GitRepository, name: flux-system}"
		argo         = "repoURL: 'https://example.invalid/shop.git', "
	)
	chart := untrustedChart("chart", "")
	for name, input := range map[string]untrusted{
		"link to a file":    {"-- a.yaml -> ../away/a.yaml --\n", outside},
		"link to a folder":  {"-- app -> ../away --\n", outside},
		"base":              {untrustedKustomization("resources: [../../away]"), outside},
		"linked base":       {untrustedKustomization("resources: [base]") + "-- app/base -> ../../away --\n", outside},
		"resource":          {unrestricted + untrustedKustomization("resources: [../../away/a.yaml]"), outside},
		"generator input":   {unrestricted + untrustedKustomization("configMapGenerator: [{name: a, envs: [../../away/a.env]}]"), outside},
		"chartHome":         {unrestricted + untrustedKustomization("helmGlobals: {chartHome: ../../away}\nhelmCharts: [{name: chart}]"), outside},
		"helmCharts values": {unrestricted + untrustedKustomization("helmCharts: [{name: shop, valuesFile: ../../away/values.yaml}]") + untrustedChart("app/charts/shop", ""), outside},
		"linked values":     {chart + "-- chart/values.yaml -> ../../away/values.yaml --\n", outside},
		"dependency":        {untrustedChart("chart", "dependencies: [{name: shop, version: 1.0.0, repository: 'file://../../away/chart'}]"), "render-skipped"},
		"Flux path":         {untrustedFlux("Kustomization", "prune: true, path: app, "+flux) + "-- app -> ../away --\n", "its path leads " + outside},
		"Flux values": {
			chart + untrustedFlux("HelmRelease", "chart: {spec: {chart: chart, valuesFiles: [prod.yaml], "+flux+"}}") + "-- prod.yaml -> ../away/values.yaml --\n",
			outside,
		},
		"Argo CD path":       {untrustedApplication(argo+"path: app") + "-- app -> ../away --\n", "its path leads " + outside},
		"Argo CD values":     {chart + untrustedApplication(argo+"path: chart, helm: {valueFiles: [../../away/values.yaml]}"), "render-"},
		"values of settings": {chart + "-- .slipway.yaml --\nversion: 1\nvalues: [prod]\n-- prod -> ../away/values.yaml --\n", outside},
		"linked settings":    {"-- .slipway.yaml -> ../away/settings.yaml --\n", outside},
		"linked policy":      {"-- .slipway.yaml --\nversion: 1\npolicy: [p]\n-- p/p.rego -> ../../away/p.rego --\n", outside},
		"linked cluster":     {"-- .slipway.yaml --\nversion: 1\ncluster: [live]\n-- live/a.yaml -> ../../away/a.yaml --\n", outside},
		"linked schemas":     {"-- .slipway.yaml --\nversion: 1\nschemas: [crds]\n-- crds/a.yaml -> ../../away/broken.yaml --\n", "found no CRD"},
	} {
		t.Run(name, func(t *testing.T) {
			enterBeside(t, input.files)
			printed := input.check(t, "")
			// From here on, only the index has the files and links.
			entries, err := os.ReadDir(".")
			must(t, err)
			for _, entry := range entries {
				if entry.Name() != ".git" {
					must(t, os.RemoveAll(entry.Name()))
				}
			}
			if printed += input.check(t, "--staged"); strings.Contains(printed, "canary") {
				t.Errorf("a file from outside was read:\n%s", printed)
			}
		})
	}
}
