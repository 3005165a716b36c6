//go:build bench && conformance && unix

// Package bench times slipway in turns with kubeconform and kustomize, which must be on PATH.
//
// KUBEFLOW names a checkout of kubeflow/manifests; without it those rows are left out. BENCH_ROUNDS
// sets the number of turns. It prints figures and holds them against nothing.
package bench

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

const (
	target     = "1.34"
	editedFile = "applications/jupyter/notebook-controller/upstream/manager/manager.yaml"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type bench struct {
	*testing.T
	slipway, schemas string
	rounds           int
}

// newBench builds slipway, and gives it an empty cache.
func newBench(t *testing.T) bench {
	t.Helper()
	b := bench{T: t, slipway: filepath.Join(t.TempDir(), "slipway")}
	var err error
	b.rounds, err = strconv.Atoi(cmp.Or(os.Getenv("BENCH_ROUNDS"), "5"))
	must(t, err)
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", b.slipway, "../../cmd/slipway").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Setenv("SLIPWAY_CACHE_DIR", t.TempDir())
	return b
}

func TestAgainstPeers(t *testing.T) {
	b := newBench(t)
	b.schemas = kubeconformSchemas(t)
	small, large, huge := generate(t, 1), generate(t, 2000), generate(t, 20000)
	fmt.Println("| work | slipway | peer | ratio of wall times |\n| --- | --- | --- | --- |")
	b.compare("one small file", 8, b.lint(small, "--no-cache", "."), b.kubeconform(small, "."))
	b.compare("10,000 objects in 2,000 files", 1, b.lint(large, "--no-cache", "."), b.kubeconform(large, "."))
	b.compare("100,000 objects, against 10,000", 1, b.lint(huge, "--no-cache", "."), b.lint(large, "--no-cache", "."))
	b.upgrade("10,000 objects", generate(t, 2000), "app-00000.yaml", ".")
	if checkout := os.Getenv("KUBEFLOW"); checkout != "" {
		b.kubeflow(checkout)
	}
}

func (b bench) kubeflow(checkout string) {
	list, err := os.ReadFile("testdata/kubeflow-roots.txt")
	must(b.T, err)
	roots := strings.Fields(string(list))
	// One file is changed before each warm run, so the work is done on a copy.
	dir := filepath.Join(b.TempDir(), "manifests")
	if output, err := exec.CommandContext(b.Context(), "cp", "-R", checkout, dir).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	cold := b.lint(dir, append([]string{"--no-cache"}, roots...)...)
	built := filepath.Join(b.TempDir(), "built.yaml")
	b.compare("Kubeflow's roots", 1, cold, func() (sum cost) {
		for _, root := range roots {
			sum = sum.plus(b.measure(dir, "kustomize", "build", root, "--output", built)).plus(b.kubeconform(dir, built)())
		}
		return sum
	})
	warm, edits := b.lint(dir, roots...), 0
	warm()
	b.compare("the same after one change, against a cold run", 1, func() cost {
		edits++
		b.append(filepath.Join(dir, editedFile), fmt.Sprintf("\n# edit %d\n", edits))
		return warm()
	}, cold)
	b.upgrade("Kubeflow's roots", dir, editedFile, roots...)
}

// upgrade commits a folder, adds an object to one file, and compares cold runs with and without --base.
func (b bench) upgrade(work, dir, file string, paths ...string) {
	must(b.T, os.RemoveAll(filepath.Join(dir, ".git")))
	for _, line := range []string{"init --quiet", "add --all", "-c user.name=test -c user.email=test@example.com commit --quiet --message=base"} {
		b.measure(dir, "git", strings.Fields(line)...)
	}
	b.append(filepath.Join(dir, file), "\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: added}\n")
	cold := append([]string{"--no-cache"}, paths...)
	b.compare(work+" with --base after one file changed, against a plain run", 1, b.lint(dir, append([]string{"--base", "HEAD"}, cold...)...), b.lint(dir, cold...))
}

func (b bench) append(name, more string) {
	text, err := os.ReadFile(name)
	must(b.T, err)
	must(b.T, os.WriteFile(name, append(text, more...), 0o600))
}

func (b bench) lint(dir string, args ...string) func() cost {
	return func() cost {
		return b.measure(dir, b.slipway, append([]string{"lint", "--kube-version", target}, args...)...)
	}
}

func (b bench) kubeconform(dir, path string) func() cost {
	location := filepath.Join(b.schemas, "{{.ResourceKind}}{{.KindSuffix}}.json")
	return func() cost {
		return b.measure(dir, "kubeconform", "-strict", "-ignore-missing-schemas", "-schema-location", location, path)
	}
}
