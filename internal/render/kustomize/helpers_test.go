package kustomize

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/worker"
	"github.com/slipway-lint/slipway/schemas"
)

func TestMain(m *testing.M) {
	worker.ServeIfAsked()
	code := m.Run()
	worker.StopIdle()
	os.Exit(code)
}

// enter unpacks an archive into a new working directory.
func enter(t *testing.T, archive string) {
	t.Helper()
	t.Chdir(t.TempDir())
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err == nil {
		err = os.CopyFS(".", files)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// newTestBuilder is bound to the working directory. It is not closed, so the tests share their workers.
func newTestBuilder(cacheDir string) *Builder {
	dir, _ := os.Getwd()
	return NewBuilder(render.Environment{Files: source.Disk().Files().Within(dir), CacheDir: cacheDir})
}

func buildApp(t *testing.T, builder *Builder) render.Result {
	return builder.Build(t.Context(), Request{Dir: "app", Version: schemas.Newest()})
}

func describe(result render.Result) []string {
	var lines []string
	for _, found := range result.Findings {
		lines = append(lines, fmt.Sprintf("%s %s %s %s", found.Severity(), found.Rule, found.At, found.Message))
	}
	return lines
}

func contents(objects []*manifest.Object) []map[string]any {
	var all []map[string]any
	for _, object := range objects {
		all = append(all, object.Content)
	}
	return all
}

func equalContent(a, b map[string]any) bool { return reflect.DeepEqual(a, b) }

// checkOrigins demands a place for each value, and that a literal place holds the value's key.
func checkOrigins(t *testing.T, files *source.Files, object *manifest.Object) {
	t.Helper()
	var check func(value manifest.Value)
	check = func(value manifest.Value) {
		path := value.Path()
		if lastKey(path) == schemaKey || value.Get("config.kubernetes.io/origin").Exists() {
			return
		}
		place := object.Locate(path)
		line, _ := files.Line(place.Key.File, place.Key.Line)
		if isScalar(value.Data()) && !place.Exact || line == "" || place.Literal && !strings.Contains(line, lastKey(path)) {
			t.Errorf("%s %s: %s is placed at %+v", object.Kind(), object.Name(), path, place)
			return
		}
		for _, key := range value.Keys() {
			check(value.Get(key))
		}
		for _, item := range value.Items() {
			check(item)
		}
	}
	check(object.Root())
}
