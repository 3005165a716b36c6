package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/slipway-lint/slipway/internal/worker"
)

var update = flag.Bool("update", false, "rewrite the generated files")

// asCommand makes the test binary act as slipway, for the tests that need a process.
const asCommand = "SLIPWAY_TEST_AS_COMMAND"

// projectRoot is absolute, since tests change the working directory.
var projectRoot string

func TestMain(m *testing.M) {
	worker.ServeIfAsked()
	if os.Getenv(asCommand) != "" {
		main()
	}
	status, err := runIsolated(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

// runIsolated keeps the tests from the user's cache, and from the repository of a hook that runs them.
func runIsolated(m *testing.M) (status int, err error) {
	if projectRoot, err = filepath.Abs("../.."); err != nil {
		return 0, err
	}
	cache, err := os.MkdirTemp("", "slipway-cache")
	if err != nil {
		return 0, err
	}
	defer func() { err = firstError(err, os.RemoveAll(cache)) }()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") || strings.HasPrefix(name, "PRE_COMMIT") {
			err = firstError(err, os.Unsetenv(name))
		}
	}
	if err := firstError(err, os.Setenv("SLIPWAY_CACHE_DIR", cache), os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)); err != nil {
		return 0, err
	}
	return m.Run(), nil
}

type outcome struct {
	status   int
	out, err string
}

func slipway(t *testing.T, commandLine string) outcome {
	t.Helper()
	return slipwayWithInput(t, "", commandLine)
}

func slipwayWithInput(t *testing.T, input, commandLine string) outcome {
	t.Helper()
	var out, errs bytes.Buffer
	status := run(t.Context(), strings.Fields(commandLine), streams{strings.NewReader(input), &out, &errs})
	return outcome{status, out.String(), errs.String()}
}

func (o outcome) want(t *testing.T, status int, texts ...string) outcome {
	t.Helper()
	if o.status != status {
		t.Fatalf("status %d, want %d\n%s%s", o.status, status, o.out, o.err)
	}
	for _, text := range texts {
		if !strings.Contains(o.out+o.err, text) {
			t.Errorf("the output lacks %q:\n%s%s", text, o.out, o.err)
		}
	}
	return o
}

type jsonFinding struct {
	Rule, Severity, Message, File, Field string
	Line                                 int
	Bundles                              []string
	// raw is all of it, as it was printed.
	raw string
}

func (f *jsonFinding) UnmarshalJSON(data []byte) error {
	type plain jsonFinding
	f.raw = string(data)
	return json.Unmarshal(data, (*plain)(f))
}

func (f jsonFinding) String() string {
	return fmt.Sprintf("%s %s %s:%d", f.Severity, f.Rule, f.File, f.Line)
}

type jsonReport struct {
	Findings []jsonFinding
	Summary  struct{ Files, Bundles, Objects, Unchecked, Unaffected int }
	status   int
}

func lintJSON(t *testing.T, args string) jsonReport {
	t.Helper()
	got := slipway(t, "lint --format json "+args)
	report := jsonReport{status: got.status}
	if err := json.Unmarshal([]byte(got.out), &report); err != nil || got.status > statusFindings {
		t.Fatalf("lint %s: status %d, %v\n%s", args, got.status, err, got.err)
	}
	return report
}

// want demands exactly these findings, each as "SEVERITY RULE FILE:LINE".
func (r jsonReport) want(t *testing.T, findings ...string) jsonReport {
	t.Helper()
	var got []string
	for _, f := range r.Findings {
		got = append(got, f.String())
	}
	if !slices.Equal(got, findings) {
		t.Fatalf("findings:\n  %s\nwant:\n  %s", strings.Join(got, "\n  "), strings.Join(findings, "\n  "))
	}
	return r
}

// enter makes a new folder with the files of a txtar archive the working directory.
func enter(t *testing.T, archive string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, file := range txtar.Parse([]byte(archive)).Files {
		writeFile(t, file.Name, string(file.Data))
	}
}

func writeFile(t *testing.T, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(t, os.WriteFile(name, []byte(text), 0o644))
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	must(t, err)
	return string(data)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
