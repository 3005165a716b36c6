package kustomize

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
)

// TestCases builds the folder app of each archive, with a cold cache and a warm one. Its header holds:
//
//	finding: SEVERITY RULE FILE:LINE [TEXT]             one for each finding, in order
//	objects: KIND/NAME...                               what an incomplete build leaves
//	at: KIND PATH FILE:LINE literal|indirect|absent     where a field of the first such object is placed
//	unknown: KIND PATH
//
// A complete build must equal the library's own, from the files on disk. No finding and no cache
// entry may hold the word hunter2.
func TestCases(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		archive, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			header, cacheDir := string(txtar.Parse(archive).Comment), t.TempDir()
			enter(t, string(archive))
			for range 2 {
				builder := newTestBuilder(cacheDir)
				result := buildApp(t, builder)
				checkFindings(t, directives(header, "finding"), result)
				checkObjects(t, header, result)
				for _, object := range result.Objects {
					checkOrigins(t, builder.tree.files, object)
				}
			}
			checkNoSecret(t, cacheDir)
		})
	}
}

func directives(header, name string) []string {
	var values []string
	for line := range strings.Lines(header) {
		if value, ok := strings.CutPrefix(line, name+":"); ok {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

func checkFindings(t *testing.T, want []string, result render.Result) {
	t.Helper()
	got := describe(result)
	matches := slices.EqualFunc(want, got, func(want, got string) bool {
		parts := append(strings.SplitN(want, " ", 4), "")
		return strings.HasPrefix(got, strings.Join(parts[:3], " ")+" ") && strings.Contains(got, parts[3]) && !containsAny(got, "hunter2", "slipway-")
	})
	if !matches {
		t.Errorf("findings:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func checkObjects(t *testing.T, header string, result render.Result) {
	t.Helper()
	var names []string
	byKind := map[string]*manifest.Object{}
	for _, object := range slices.Backward(result.Objects) {
		names, byKind[object.Kind()] = slices.Insert(names, 0, object.Kind()+"/"+object.Name()), object
	}
	if want := directives(header, "objects"); want != nil {
		if got := strings.Join(names, " "); got != want[0] {
			t.Errorf("objects: %s", got)
		}
	} else if diff := cmp.Diff(plainBuild(t), contents(result.Objects)); diff != "" || result.Incomplete {
		t.Errorf("incomplete is %v, and it differs from the plain build:\n%s", result.Incomplete, diff)
	}
	for _, want := range directives(header, "at") {
		parts := strings.Fields(want)
		place, manner := byKind[parts[0]].Locate(parsePath(parts[1])), "indirect"
		if !place.Exact {
			manner = "absent"
		} else if place.Literal {
			manner = "literal"
		}
		if got := fmt.Sprint(parts[0], " ", parts[1], " ", place.Value, " ", manner); got != want {
			t.Errorf("at: %s\nwant: %s", got, want)
		}
	}
	for _, want := range directives(header, "unknown") {
		if kind, path, _ := strings.Cut(want, " "); !byKind[kind].IsUnknown(parsePath(path)) {
			t.Errorf("%s is resolved", want)
		}
	}
}

// parsePath reads spec/containers/0/image.
func parsePath(text string) manifest.Path {
	var path manifest.Path
	for part := range strings.SplitSeq(text, "/") {
		if index, err := strconv.Atoi(part); err == nil {
			path = path.Index(index)
		} else if part != "" {
			path = path.Child(part)
		}
	}
	return path
}

func plainBuild(t *testing.T) []map[string]any {
	t.Helper()
	objects, err := tryPlainBuild()
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

func tryPlainBuild() ([]map[string]any, error) {
	if text, _ := os.ReadFile("app/kustomization.yaml"); strings.Contains(string(text), "openapi:") {
		openapi.ResetOpenAPI()
		defer openapi.ResetOpenAPI()
	}
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified
	built, err := krusty.MakeKustomizer(options).Run(filesys.MakeFsOnDisk(), "app")
	if err != nil {
		return nil, err
	}
	text, err := built.AsYaml()
	return contents(manifest.Read("", text, manifest.Kubectl).Objects), err
}

func cacheEntries(dir string) []string {
	names, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
	return names
}

func checkNoSecret(t *testing.T, cacheDir string) {
	t.Helper()
	for _, name := range cacheEntries(cacheDir) {
		if entry, _ := os.ReadFile(name); containsAny(string(entry), "hunter2", "aHVudGVyM") {
			t.Errorf("the cache holds a Secret's value: %q", entry)
		}
	}
}
