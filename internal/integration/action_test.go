//go:build integration

package integration

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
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
