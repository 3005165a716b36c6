package helm

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/worker"
)

func TestMain(m *testing.M) {
	worker.ServeIfAsked()
	os.Exit(m.Run())
}

const plainChart = "apiVersion: v2\nname: shop\nversion: 1.0.0\n"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, name string, data []byte) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(t, os.WriteFile(name, data, 0o600))
}

// enter makes a repository of a txtar archive and works in it. It has chart/Chart.yaml in any case.
func enter(t *testing.T, archive string) *Renderer {
	t.Helper()
	root := filepath.Join(t.TempDir(), "repository")
	write(t, filepath.Join(root, "chart", chartFile), []byte(plainChart))
	t.Chdir(root)
	for _, file := range txtar.Parse([]byte(archive)).Files {
		write(t, file.Name, file.Data)
	}
	return NewRenderer(render.Environment{Files: source.Disk().Files().Within(root)})
}

func renderChart(t *testing.T, archive string, request Request) Result {
	t.Helper()
	request.Chart = "chart"
	return enter(t, archive).Render(t.Context(), request)
}

// configMap is a template of five lines and then its data.
func configMap(name, data string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\ndata:\n  " + data + "\n"
}

func pack(t *testing.T, archive string) []byte {
	t.Helper()
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	writer := tar.NewWriter(zipper)
	for _, file := range txtar.Parse([]byte(archive)).Files {
		must(t, writer.WriteHeader(&tar.Header{Name: file.Name, Mode: 0o644, Size: int64(len(file.Data))}))
		_, err := writer.Write(file.Data)
		must(t, err)
	}
	must(t, writer.Close())
	must(t, zipper.Close())
	return packed.Bytes()
}

func wantEqual[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func wantNames(t *testing.T, result Result, want ...string) {
	t.Helper()
	var got []string
	for _, object := range result.Objects {
		got = append(got, object.Name())
	}
	wantEqual(t, want, got)
}

// wantFindings takes "severity rule file:line: part of the message" for each finding.
func wantFindings(t *testing.T, result Result, want ...string) {
	t.Helper()
	var got []string
	for i, found := range result.Findings {
		message := found.Message
		if i < len(want) {
			if _, part, _ := strings.Cut(want[i], ": "); strings.Contains(message, part) {
				message = part
			}
		}
		got = append(got, fmt.Sprintf("%s %s %s: %s", found.Severity(), found.Rule, found.At, message))
	}
	wantEqual(t, want, got)
}

func objectNamed(t *testing.T, result Result, name string) *manifest.Object {
	t.Helper()
	for _, object := range result.Objects {
		if object.Name() == name {
			return object
		}
	}
	t.Fatalf("no object is named %s; findings: %+v", name, result.Findings)
	return nil
}

func dataOf(t *testing.T, result Result, name string) map[string]string {
	t.Helper()
	return objectNamed(t, result, name).Get("data").TextMap()
}
