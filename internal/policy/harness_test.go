package policy

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/workdir"
	"github.com/slipway-lint/slipway/internal/worker"
)

func TestMain(m *testing.M) {
	worker.ServeIfAsked()
	os.Exit(m.Run())
}

const twoMaps = `
-- app/maps.yaml --
apiVersion: v1
kind: ConfigMap
metadata: {name: one}
data: {mode: test}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: two}
`

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// enter makes a folder with the files of an archive the working directory.
func enter(t testing.TB, archive string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, file := range txtar.Parse([]byte(archive)).Files {
		must(t, os.MkdirAll(filepath.Dir(file.Name), 0o755))
		must(t, os.WriteFile(file.Name, file.Data, 0o644))
	}
}

// lintApp lints the folder app with the built-in Rego rules, and those in the folder policy if there is one.
func lintApp(t testing.TB, scope settings.Scope, within limits) (*session.Result, error) {
	t.Helper()
	var paths []string
	if workdir.IsDir("policy") {
		paths = []string{"policy"}
	}
	load := func(files *source.Files, _ []string) ([]*analyzers.Analyzer, error) {
		analyzer, err := newAnalyzer(files, paths, within)
		return []*analyzers.Analyzer{analyzer}, err
	}
	linter, err := session.Open(session.Config{Paths: []string{"app"}, Flags: scope, NoSettings: true, LoadAnalyzers: load}, source.Disk())
	if err != nil {
		return nil, err
	}
	return linter.Check(t.Context())
}

func findingsOf(t *testing.T, archive string, scope settings.Scope) []finding.Finding {
	t.Helper()
	enter(t, archive)
	result, err := lintApp(t, scope, defaultLimits)
	must(t, err)
	return result.Report.Findings
}

func expectLines(t *testing.T, found []finding.Finding, want ...string) {
	t.Helper()
	var got []string
	for _, f := range found {
		got = append(got, fmt.Sprintf("%v %s %s: %s", f.At, f.Severity(), f.Rule, f.Message))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("findings (-want +got):\n%s", diff)
	}
}
