package helm

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/worker"
)

func TestLimitsOfRendering(t *testing.T) {
	tests := []struct {
		template string
		limits   worker.Limits
		want     string
	}{
		{
			`{{ range 1000000000000 }}{{ end }}`, worker.Limits{Time: 200 * time.Millisecond, Memory: 1 << 30},
			"error limit-exceeded chart/Chart.yaml:1: time limit",
		},
		{
			`{{ range 1000000 }}{{ repeat 1000000 "x" }}{{ end }}`, worker.Limits{Time: time.Minute, Memory: 64 << 20},
			"error limit-exceeded chart/Chart.yaml:1: memory limit",
		},
		{
			`{{ repeat 2000000000 "xx" }}`, worker.DefaultLimits(),
			"error limit-exceeded chart/templates/a.yaml:1: template output limit of 32 MiB",
		},
		{
			`{{ nindent 2000000000 "x" }}`, worker.DefaultLimits(),
			"error limit-exceeded chart/templates/a.yaml:1: template output limit of 32 MiB",
		},
		{
			`{{ range 2 }}{{ repeat 17000000 "x" }}{{ end }}`, worker.DefaultLimits(),
			"error limit-exceeded chart/templates/a.yaml:1: template output limit of 32 MiB",
		},
		{
			`{{ repeat 50000 "\n---" }}`, worker.DefaultLimits(),
			"error limit-exceeded chart/templates/a.yaml:1: 50000 documents",
		},
	}
	for _, test := range tests {
		renderer := enter(t, "-- chart/templates/a.yaml --\n"+test.template)
		renderer.limits = test.limits
		wantFindings(t, renderer.Render(t.Context(), Request{Chart: "chart"}), test.want)
	}
}

func TestLimitOfChartSize(t *testing.T) {
	renderer := enter(t, "")
	for _, name := range []string{"chart/a.bin", "chart/b.bin"} {
		write(t, name, nil)
		must(t, os.Truncate(name, maxChartSize/2+1))
	}
	wantFindings(t, renderer.Render(t.Context(), Request{Chart: "chart"}), "error limit-exceeded chart/b.bin:1: chart size limit of 100 MiB")
}

func TestLimitOfUnpackedSize(t *testing.T) {
	// The header is enough: the file's bytes are never asked for.
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	must(t, tar.NewWriter(zipper).WriteHeader(&tar.Header{Name: "db/large", Size: maxChartSize + 1}))
	must(t, zipper.Close())
	renderer := enter(t, "")
	write(t, "chart/charts/db.tgz", packed.Bytes())
	wantFindings(t, renderer.Render(t.Context(), Request{Chart: "chart"}),
		"error limit-exceeded chart/Chart.yaml:1: unpacks to more than the chart size limit of 100 MiB")
}

func TestLimitOfChartEntries(t *testing.T) {
	var result Result
	reader := chartReader{environment: enter(t, "-- chart/values.yaml --\n").environment, result: &render.Result{}, entries: maxChartEntries - 1}
	reader.readChart("chart", topOf("chart"))
	result.Result = *reader.result
	wantFindings(t, result, "error limit-exceeded chart/Chart.yaml:1: 50000 files")
}

func TestLimitOfPasses(t *testing.T) {
	var chart strings.Builder
	for i := range 70 {
		fmt.Fprintf(&chart, "-- chart/templates/%d.yaml --\n{{ .Values.a.b }}\n", i)
	}
	findings := renderChart(t, chart.String(), Request{}).Findings
	if len(findings) != 65 || !strings.Contains(findings[64].Message, "so many templates fail") {
		t.Errorf("got %d findings, want 64 failures and a note", len(findings))
	}
}

func TestLargeTemplatesGetFewerPasses(t *testing.T) {
	chart := "-- chart/templates/_large.tpl --\n{{/*" + strings.Repeat("x", 2<<20) + "*/}}\n"
	for i := range 8 {
		chart += fmt.Sprintf("-- chart/templates/%d.yaml --\n{{ .Values.a.b }}\n", i)
	}
	findings := renderChart(t, chart, Request{}).Findings
	if len(findings) != 6 || !strings.Contains(findings[5].Message, "so many templates fail") {
		t.Errorf("got %d findings, want 5 failures and a note", len(findings))
	}
}

func TestATemplateThatOverflowsTheStackIsAFinding(t *testing.T) {
	renderer := enter(t, "-- chart/templates/a.yaml --\n"+`{{ $a := dict }}{{ set $a "a" $a | print }}`)
	wantEqual(t, worker.DefaultLimits(), renderer.limits)
	renderer.limits.Memory = 32 << 20
	wantFindings(t, renderer.Render(t.Context(), Request{Chart: "chart"}), "error limit-exceeded chart/Chart.yaml:1: memory limit")
}

func TestLinks(t *testing.T) {
	tests := []struct{ link, target, want string }{
		{"chart/secret.txt", "../../outside/secret.txt", "note render-skipped chart/Chart.yaml:1: outside the repository"},
		{"chart/files", "../../outside", "note render-skipped chart/Chart.yaml:1: outside the repository"},
		{"chart/again", ".", "error render-failed chart/Chart.yaml:1: a part of itself"},
		{"chart/loop", "loop", "error render-failed chart/Chart.yaml:1: loop of symbolic links"},
	}
	for _, test := range tests {
		renderer := enter(t, "-- ../outside/secret.txt --\nhunter2\n-- chart/templates/a.yaml --\n"+configMap("a", "a: b"))
		if err := os.Symlink(test.target, test.link); err != nil {
			t.Skip("links cannot be made here:", err)
		}
		result := renderer.Render(t.Context(), Request{Chart: "chart"})
		wantFindings(t, result, test.want)
		wantNames(t, result)
	}
}

func TestFileDependenciesStayInBounds(t *testing.T) {
	chart := func(repository string) string {
		return subchart("../outside", "db") + "-- chart/Chart.yaml --\n" + plainChart + "dependencies: [{name: db, repository: '" + repository + "'}]\n"
	}
	wantFindings(t, renderChart(t, chart("file://../../outside"), Request{}), "note render-skipped chart/Chart.yaml:4: not on disk")
	wantFindings(t, renderChart(t, chart("file://."), Request{}), "error render-failed chart/Chart.yaml:1: a part of itself")
}
