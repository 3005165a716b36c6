//go:build integration

package integration

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const prodAnnotation = "::error file=deploy/prod/patch.yaml,line=5,"

func TestAction(t *testing.T) {
	r := newRunner(t)
	for _, test := range []struct {
		name string
		run  func(*testing.T, *runner, folder)
	}{
		{"builds once", buildsOnce},
		{"writes every report", writesEveryReport},
		{"passes its inputs on", passesItsInputsOn},
		{"keeps inputs from the shell", keepsInputsFromTheShell},
		{"checks only what changed", checksOnlyWhatChanged},
		{"judges a pull request as an upgrade", judgesAnUpgrade},
		{"vendors with a cache", vendorsWithACache},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, r, newShop(t)) })
	}
}

func buildsOnce(t *testing.T, r *runner, shop folder) {
	for _, wantBuild := range []bool{true, false} {
		j := r.run(shop, nil)
		j.expect(t, 1, prodAnnotation)
		if slices.Contains(j.stepsRun, "Build slipway") != wantBuild {
			t.Errorf("got the steps %q, want a build: %v", j.stepsRun, wantBuild)
		}
	}
}

func writesEveryReport(t *testing.T, r *runner, shop folder) {
	j := r.run(shop, map[string]string{"working-directory": "deploy"})
	j.expect(t, 1, prodAnnotation)
	if j.outputs["errors"] != "1" || j.outputs["warnings"] != "0" || j.outputs["notes"] != "0" {
		t.Errorf("got the outputs %v", j.outputs)
	}
	if sarif := read(t, j.outputs["sarif-file"]); !strings.Contains(sarif, `"uri":"deploy/prod/patch.yaml"`) {
		t.Errorf("got the SARIF %s", sarif)
	}
	if !strings.Contains(j.summary, "prod/patch.yaml:5") {
		t.Errorf("got the summary %s", j.summary)
	}
}

func passesItsInputsOn(t *testing.T, r *runner, shop folder) {
	shop.write("my apps/web.yaml", goodSetting)
	shop.write("ci/settings.yaml", "version: 1\nkube-version: \"1.29\"\n")
	r.run(shop, map[string]string{"fail-on": "none", "kube-version": "1.30"}).expect(t, 0, prodAnnotation, "Kubernetes 1.30")
	r.run(shop, map[string]string{"paths": "my apps\ndeploy/dev\n", "config": "ci/settings.yaml"}).expect(t, 0, "2 bundles", "Kubernetes 1.29")
	r.run(shop, map[string]string{"paths": "deploy/dev deploy/prod"}).expect(t, 1, prodAnnotation)
	r.run(shop, map[string]string{"paths": "deploy/dev", "args": "--cluster empty\n-n nowhere"}).expect(t, 1, "namespace-missing")
	r.run(shop, map[string]string{"kube-version": "0.1"}).expect(t, 2, "0.1")
	r.run(shop, map[string]string{"changed-only": "yes"}).expect(t, 2, "true or false")
}

func keepsInputsFromTheShell(t *testing.T, r *runner, shop folder) {
	for _, s := range r.action.Runs.Steps {
		if expression.MatchString(s.Run) {
			t.Errorf("the script of %q has an expression in it", s.Name)
		}
	}
	const script = "$(touch marker) `touch marker` \"; touch marker; ' *"
	for _, input := range []string{"paths", "kube-version", "config", "fail-on", "args"} {
		r.run(shop, map[string]string{input: script}).expect(t, 2)
	}
	r.run(shop, map[string]string{"changed-only": "true", "base": script}).expect(t, 1)
	if _, err := os.Stat(filepath.Join(shop.path, "marker")); err == nil {
		t.Error("an input was run")
	}
}

func checksOnlyWhatChanged(t *testing.T, r *runner, shop folder) {
	since := func(base string) *job { return r.run(shop, map[string]string{"changed-only": "true", "base": base}) }
	since("").expect(t, 1, prodAnnotation)
	shop.commit().expect(t, 0)
	base := shop.run("git", "rev-parse", "HEAD")
	shop.write("deploy/dev/kustomization.yaml", "namePrefix: test-\nresources:\n- ../base\n")
	shop.commit().expect(t, 0)
	since(base).expect(t, 0, "1 bundle")
	since(strings.Repeat("0", 40)).expect(t, 1, "every bundle is checked", prodAnnotation)
}

const frozen = goodSetting + "data: {mode: fast}\n"

func judgesAnUpgrade(t *testing.T, r *runner, shop folder) {
	shop.write("deploy/prod/patch.yaml", frozen)
	shop.commit().expect(t, 0)
	base := shop.run("git", "rev-parse", "HEAD")
	shop.write("deploy/prod/patch.yaml", strings.Replace(frozen, "fast", "slow", 1))
	shop.commit().expect(t, 0)
	r.run(shop, map[string]string{"base": base}).expect(t, 0)
	r.run(shop, map[string]string{"base": base, "upgrade": "true"}).expect(t, 1, "immutable-field")

	r.event = "pull_request"
	defer func() { r.event = "" }()
	for _, changedOnly := range []string{"true", "false"} {
		j := r.run(shop, map[string]string{"base": base, "changed-only": changedOnly})
		j.expect(t, 1, "immutable-field")
		if !strings.Contains(j.summary, "immutable-field") || !strings.Contains(j.summary, `data[mode]: "fast" -> "slow"`) {
			t.Errorf("got the summary %s", j.summary)
		}
	}
	r.run(shop, map[string]string{"base": base, "upgrade": "false"}).expect(t, 0)
	r.run(shop, map[string]string{"base": base, "upgrade": "no"}).expect(t, 2, "upgrade must be")

	shallow := folder{t: t, path: t.TempDir()}
	shallow.run("git", "clone", "--quiet", "--depth=1", "file://"+shop.path, ".")
	r.run(shallow, map[string]string{"base": base}).expect(t, 0, "first install", "fetch-depth", "2 bundles")
}

func vendorsWithACache(t *testing.T, r *runner, shop folder) {
	server := httptest.NewServer(http.FileServerFS(fstest.MapFS{
		"v1.yaml": {Data: []byte(frozen)}, "v2.yaml": {Data: []byte(strings.Replace(frozen, "fast", "slow", 1))},
	}))
	defer server.Close()
	inputs := map[string]string{"paths": "remote", "vendor": "true", "upgrade": "true", "base": "HEAD~"}
	for _, version := range []string{"v1", "v2"} {
		shop.write("remote/kustomization.yaml", "resources:\n- "+server.URL+"/"+version+".yaml\n")
		shop.commit().expect(t, 0)
	}
	for _, wantSaved := range []bool{true, false} {
		j := r.run(shop, inputs)
		j.expect(t, 1, "immutable-field")
		if slices.Contains(j.stepsRun, "Save the vendored sources") != wantSaved {
			t.Errorf("got the steps %q, want the sources saved: %v", j.stepsRun, wantSaved)
		}
		server.Close()
		shop.run("git", "clean", "-dffxq")
	}
	shop.write("remote/kustomization.yaml", "resources:\n- "+server.URL+"/v3.yaml\n")
	r.run(shop, inputs).expect(t, 0, "::warning title=slipway::", "render-skipped")
	r.run(shop, map[string]string{"vendor": "yes"}).expect(t, 2, "vendor must be")
}
