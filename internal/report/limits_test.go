package report

import (
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

// largeReport has n objects, a hundred to a file, and a finding on each. Only the last is an error.
func largeReport(n int) *Report {
	const object = "---\napiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  replica: 2\n"
	report, files := &Report{}, map[string][]byte{}
	text := []byte(strings.Repeat(object, 100))
	for i := range n {
		place := source.Position{File: fmt.Sprintf("apps/%d.yaml", i/100), Line: (i%100 + 1) * strings.Count(object, "\n"), Column: 3}
		files[place.File] = text
		report.Findings = append(report.Findings, finding.Finding{
			Rule: ruleid.UnknownField, Effect: finding.FailsLater, Message: `unknown field "replica"`, Remedy: `Did you mean "replicas"?`,
			Cure: finding.CureEdit, At: place, Object: newObject("apps/v1", "Deployment", "web"), Field: manifest.NewPath("spec", "replica"),
		})
	}
	report.Findings[n-1].Effect = finding.Refused
	report.Sources = source.Disk().WithUnsaved(files).Files()
	return report
}

func TestSARIFIsCutAtTheResultLimit(t *testing.T) {
	run, first := decodeSARIF(t, render(t, "sarif", largeReport(maxSARIFResults+1)))
	notices := run.Invocations[0].Notifications
	if len(run.Results) != 25_000 || first.Level != "error" || !strings.Contains(notices[0].Message.Text, "25000 of 25001") {
		t.Errorf("got %d results, first a %s, and %v", len(run.Results), first.Level, notices)
	}
}

func TestSARIFIsCutAtTheSizeLimit(t *testing.T) {
	report, random, noise := largeReport(4000), rand.NewChaCha8([32]byte{}), make([]byte, 3000)
	for i := range report.Findings {
		if _, err := random.Read(noise); err != nil {
			t.Fatal(err)
		}
		report.Findings[i].Message = base64.StdEncoding.EncodeToString(noise)
	}
	text := render(t, "sarif", report)
	var size byteCounter
	packer := gzip.NewWriter(&size)
	if _, err := io.WriteString(packer, text); err != nil || packer.Close() != nil {
		t.Fatal("cannot pack the log:", err)
	}
	if size*4/3 > 10_000_000 || !strings.Contains(text, "Cut to fit") {
		t.Errorf("got %d bytes, packed", size)
	}
}

func TestSARIFLimitsRelatedPlacesAndDescriptions(t *testing.T) {
	report := sampleReport()
	report.Rules[0].Why = strings.Repeat("é", 2000)
	report.Findings[2].Related = slices.Repeat(report.Findings[1].Related, 2000)
	run, first := decodeSARIF(t, render(t, "sarif", report))
	if len(first.Related) != 99 || !strings.HasSuffix(first.Message.Text, "and 1901 more") {
		t.Errorf("got %d related places", len(first.Related))
	}
	if got := len(run.Tool.Driver.Rules[0].FullDescription.Text); got > 1024 {
		t.Errorf("got a description of %d bytes", got)
	}
}

func TestMarkdownDropsDetailsBeforeFindings(t *testing.T) {
	for _, test := range []struct {
		findings int
		want     []string
	}{
		{8000, []string{"all findings are shown", "apps/79.yaml:693", "```mermaid"}},
		{20_000, []string{"of 20000 findings are shown", "### Errors"}},
	} {
		report := largeReport(test.findings)
		report.Findings[test.findings-2].Cycle = sampleReport().Findings[1].Cycle
		out := render(t, "markdown", report)
		if len(out) > 1<<20 {
			t.Errorf("%d findings take %d bytes", test.findings, len(out))
		}
		for _, want := range test.want {
			if !strings.Contains(out, want) {
				t.Errorf("%d findings: %q is missing", test.findings, want)
			}
		}
	}
}

func TestAnnotationIsCutWhereGitHubWouldCutIt(t *testing.T) {
	report := largeReport(1)
	report.Findings[0].Message = strings.Repeat("x", 5000)
	if out := render(t, "github", report); !strings.Contains(out, "::"+strings.Repeat("x", 4093)+"...\n") {
		t.Errorf("got %s", out)
	}
}

func BenchmarkWrite100000Findings(b *testing.B) {
	report := largeReport(100_000)
	for _, format := range Formats() {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				if err := Write(io.Discard, format, report, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
