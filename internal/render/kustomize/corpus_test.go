package kustomize

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

// TestCorpus holds every kustomization under $SLIPWAY_CORPUS to the kustomize program on the PATH.
func TestCorpus(t *testing.T) {
	corpus := os.Getenv("SLIPWAY_CORPUS")
	if corpus == "" {
		t.Skip("SLIPWAY_CORPUS names no folder")
	}
	t.Chdir(corpus)
	files := source.Disk().Files()
	builder := NewBuilder(render.Environment{Files: files, CacheDir: t.TempDir()})
	defer builder.Close()
	counts := map[string]int{}
	err := filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			if _, found := Scan(files, dir); found {
				counts[compareWithProgram(t, builder, dir)]++
			}
		}
		return err
	})
	if err != nil || len(counts) == 0 {
		t.Fatalf("no kustomization was read: %v", err)
	}
	t.Log(counts)
}

func compareWithProgram(t *testing.T, builder *Builder, dir string) string {
	result := builder.Build(t.Context(), Request{Dir: dir})
	if slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.Rule == ruleid.RenderSkipped }) {
		t.Log(dir, len(result.Objects), describe(result))
		return "not compared, as a part is remote or a plugin"
	}
	output, err := exec.Command("kustomize", "build", dir).Output()
	if (err != nil) != result.Incomplete {
		t.Errorf("%s: kustomize gives %v, and slipway %q", dir, err, describe(result))
	}
	if err != nil {
		t.Log(dir, describe(result))
		return "refused by both"
	}
	want := contents(manifest.Read("", output, manifest.Kubectl).Objects)
	for _, got := range []render.Result{result, builder.Build(t.Context(), Request{Dir: dir})} {
		if !slices.EqualFunc(want, contents(got.Objects), equalContent) {
			t.Errorf("%s:\n%.1500s", dir, cmp.Diff(want, contents(got.Objects)))
		}
	}
	for _, object := range result.Objects {
		checkOrigins(t, builder.tree.files, object)
	}
	return "equal"
}
