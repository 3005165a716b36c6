//go:build integration

package integration

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// project is a repository whose one commit is the work tree under test.
var project string

func TestMain(m *testing.M) {
	scratch, err := os.MkdirTemp("", "slipway-integration")
	if err == nil {
		project = filepath.Join(scratch, "slipway")
		err = errors.Join(isolate(scratch), snapshot())
	}
	if err == nil {
		m.Run()
	}
	if err = errors.Join(err, os.RemoveAll(scratch)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// isolate keeps the user's settings and caches out of the tests, but for Go's own caches.
func isolate(scratch string) error {
	// pre-commit moves GOPATH. The module cache would move with it, and all be compiled again.
	modules, err := exec.Command("go", "env", "GOMODCACHE").Output()
	for name, value := range map[string]string{
		"GOMODCACHE": strings.TrimSpace(string(modules)), "CGO_ENABLED": "0",
		"PRE_COMMIT_HOME": filepath.Join(scratch, "pre-commit"), "SLIPWAY_CACHE_DIR": filepath.Join(scratch, "cache"),
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com",
		"GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.com",
	} {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
}

func snapshot() error {
	root, err := filepath.Abs(filepath.Join("..", ".."))
	if err != nil {
		return err
	}
	gitDir := "--git-dir=" + filepath.Join(project, ".git")
	for _, args := range [][]string{
		{"init", "--quiet", project},
		{"-C", root, gitDir, "--work-tree=.", "add", "--all"},
		{"-C", project, "commit", "--quiet", "--message=Snapshot"},
		{"-C", project, "reset", "--quiet", "--hard"},
	} {
		if out, err := exec.Command("git", args...).CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w: %s", args, err, out)
		}
	}
	return nil
}

// folder runs programs and holds files for one test.
type folder struct {
	t    *testing.T
	path string
	env  []string
}

type outcome struct {
	status int
	output string
}

func (f folder) try(program string, args ...string) outcome {
	f.t.Helper()
	command := exec.CommandContext(f.t.Context(), program, args...)
	command.Dir = f.path
	command.Env = append(command.Environ(), f.env...)
	output, err := command.CombinedOutput()
	if command.ProcessState == nil {
		f.t.Fatal(err)
	}
	return outcome{command.ProcessState.ExitCode(), string(output)}
}

func (f folder) run(program string, args ...string) string {
	f.t.Helper()
	got := f.try(program, args...)
	got.expect(f.t, 0)
	return strings.TrimSpace(got.output)
}

func (o outcome) expect(t *testing.T, status int, texts ...string) {
	t.Helper()
	if o.status != status {
		t.Fatalf("got status %d, want %d:\n%s", o.status, status, o.output)
	}
	for _, text := range texts {
		if !strings.Contains(o.output, text) {
			t.Fatalf("%q is missing from:\n%s", text, o.output)
		}
	}
}

func (f folder) write(name, text string) {
	f.t.Helper()
	file := filepath.Join(f.path, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644)); err != nil {
		f.t.Fatal(err)
	}
}

func read(t *testing.T, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func (f folder) commit() outcome {
	f.t.Helper()
	f.run("git", "add", "--all")
	return f.try("git", "commit", "--message=Change")
}

const (
	configMap   = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\n"
	goodSetting = configMap + "immutable: true\n"
	badSetting  = configMap + "imutable: true\n"
)

// newShop returns a repository with no commit. It has two overlays of one base, and a bad patch in prod.
func newShop(t *testing.T) folder {
	shop := folder{t: t, path: t.TempDir()}
	shop.run("git", "init", "--quiet")
	shop.write("deploy/base/kustomization.yaml", "resources:\n- web.yaml\n")
	shop.write("deploy/base/web.yaml", configMap)
	shop.write("deploy/dev/kustomization.yaml", "namePrefix: dev-\nresources:\n- ../base\n")
	shop.write("deploy/prod/kustomization.yaml", "resources:\n- ../base\npatches:\n- path: patch.yaml\n")
	shop.write("deploy/prod/patch.yaml", badSetting)
	return shop
}
