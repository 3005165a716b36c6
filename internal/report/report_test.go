package report

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

const sampleText = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec: {名前: x, replica: 2}
---
apiVersion: v1
kind: Secret
stringData:
  pin: 271828
`

func at(line, column, end int) source.Position {
	return source.Position{File: "base/my app.yaml", Line: line, Column: column, EndColumn: end}
}

func newObject(apiVersion, kind, name string) *manifest.Object {
	return &manifest.Object{Content: map[string]any{"apiVersion": apiVersion, "kind": kind, "metadata": map[string]any{"name": name}}}
}

func repair(kind finding.RepairKind, start, end source.Position, text string) *finding.Repair {
	return &finding.Repair{Kind: kind, Edits: []finding.Edit{{Start: start, End: end, Text: text}}}
}

func sampleReport() *Report {
	web := newObject("apps/v1", "Deployment", "web")
	return &Report{
		Findings: []finding.Finding{
			{Rule: ruleid.RenderSkipped, Effect: finding.Unchecked, Message: "a remote base is not fetched", At: source.Position{File: "dev"}},
			{
				Rule: ruleid.WebhookCycle, Effect: finding.FailsLater, Message: "the webhook guards its own backend", At: at(4, 9, 0),
				Remedy: "Exempt the namespace.\nkubectl delete validatingwebhookconfiguration guard", Object: web, Namespace: "shop",
				Bundles: []string{"prod"}, Related: []finding.Related{{At: at(7, 1, 0), Message: "the Secret is made here"}},
				Cycle: []finding.Link{
					{From: "webhook guard", Relation: "calls", To: "Deployment web", At: at(4, 9, 12)},
					{From: "Deployment web", Relation: "is guarded by", To: "webhook guard", At: at(2, 1, 0)},
				},
			},
			{
				Rule: ruleid.UnknownField, Effect: finding.Refused, Message: `unknown field "replica"`, Remedy: `Did you mean "replicas"?`,
				Cure: finding.CureEdit, At: at(5, 15, 22), Object: web, Field: manifest.NewPath("spec", "replica"), Namespace: "shop",
				Bundles: []string{"dev", "prod"}, Repair: repair(finding.RenameKey, at(5, 15, 0), at(5, 22, 0), "replicas"),
			},
			{
				Rule: ruleid.WrongType, Effect: finding.Refused, Message: "stringData[pin] must be a string", Cure: finding.CureEdit,
				At: at(10, 8, 14), Object: newObject("v1", "Secret", "db"), Field: manifest.NewPath("stringData").Key("pin"),
				Repair: repair(finding.QuoteValue, at(10, 8, 0), at(10, 14, 0), `"271828"`),
			},
		},
		Summary: Summary{
			Files: 3, Coverage: Coverage{Bundles: 2, Objects: 5, Unchecked: 1, Incomplete: 1}, UncheckedKinds: []string{"Widget"},
			Versions: []string{"1.34"}, VersionDefaulted: true, Excepted: 2,
		},
		Rules:          []*analyzers.Rule{{Name: "unknown-field", Severity: finding.Error, Summary: "A field is unknown.", Why: "It is refused.", Remedy: "Mend it."}},
		Sources:        source.Disk().WithUnsaved(map[string][]byte{at(0, 0, 0).File: []byte(sampleText)}).Files(),
		RepositoryRoot: "..", ToolVersion: "v1.2.3",
	}
}

func render(t testing.TB, format string, report *Report) string {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, format, report, Options{}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFormatsMatchTheirSamples(t *testing.T) {
	for _, format := range Formats() {
		got, file := render(t, format, sampleReport()), filepath.Join("testdata", format+".golden")
		if *update {
			if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(want), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", format, diff)
		}
		if strings.Contains(got, "271828") {
			t.Errorf("%s shows the value of a Secret", format)
		}
	}
}

func TestColorAddsOnlyColor(t *testing.T) {
	var out bytes.Buffer
	if err := Write(&out, "text", sampleReport(), Options{Color: true}); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(out.String(), "\x1b[1;31merror:\x1b[0m") {
		t.Errorf("errors are not red:\n%q", out.String())
	}
	plain := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(out.String(), "")
	if diff := cmp.Diff(render(t, "text", sampleReport()), plain); diff != "" {
		t.Error(diff)
	}
}

func TestSummaryOfACleanRun(t *testing.T) {
	mostlyUnchecked := Coverage{Bundles: 3, Objects: 9, Unchecked: 7, Partly: 1, Incomplete: 2, Remote: 2}
	for want, summary := range map[string]Summary{
		"Checked 1 of 1 object in full (1 file, 1 bundle), for Kubernetes 1.31: no findings.\n": {
			Files: 1, Coverage: Coverage{Bundles: 1, Objects: 1}, Versions: []string{"1.31"}, ClusterKnown: true,
		},
		"Checked 1 of 9 objects in full (1 file, 3 bundles): no findings in what was checked.\n" +
			"Cluster prod (1.31): 1 of 9 objects, 2 bundles not rendered whole.\nAny cluster (1.34): 0 of 0 objects.\n" +
			"Not checked: 7 objects with no schema; the unknown values of 1 object; what could not be rendered of 2 bundles.\n" +
			"To check more, run \"slipway vendor\": it fetches the remote charts and bases of 2 bundles.\n": {
			Files: 1, Coverage: mostlyUnchecked, ClusterKnown: true, Clusters: []Cluster{{"prod", "1.31", mostlyUnchecked}, {Version: "1.34"}},
		},
		"No bundle to check. Left out: 2 unchanged bundles.\n": {Unaffected: 2},
	} {
		if got := render(t, "text", &Report{Summary: summary}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEmptyReportHasNoNulls(t *testing.T) {
	for _, format := range Formats() {
		if got := render(t, format, &Report{Sources: source.Disk().Files()}); got == "" || strings.Contains(got, "null") {
			t.Errorf("%s: got %q", format, got)
		}
	}
}

func TestJUnitFailsWarningsOnlyIfTheRunDoes(t *testing.T) {
	report := sampleReport()
	report.WarningsFail = true
	if got := strings.Count(render(t, "junit", report), "<failure "); got != 3 {
		t.Errorf("got %d failures, want the 2 errors and the warning", got)
	}
}

func TestGitLabFingerprintsAreUniqueAndOutlastAMove(t *testing.T) {
	fingerprints := func(line int) []string {
		report := &Report{Sources: source.Disk().Files(), Findings: []finding.Finding{{Rule: ruleid.ID{Name: "a"}, At: at(line, 1, 0)}, {Rule: ruleid.ID{Name: "a"}, At: at(line+1, 1, 0)}}}
		return regexp.MustCompile(`[0-9a-f]{32}`).FindAllString(render(t, "gitlab", report), -1)
	}
	if before, after := fingerprints(1), fingerprints(9); !cmp.Equal(before, after) || before[0] == before[1] {
		t.Errorf("got %v, then %v", before, after)
	}
}

func TestPathsAreResolvedFromTheRepositoryRoot(t *testing.T) {
	root := t.TempDir()
	if err := os.Mkdir(filepath.Join(root, "real"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("real", filepath.Join(root, "link")); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	t.Chdir(filepath.Join(root, "link"))
	paths := newRepositoryPaths(&Report{Sources: source.Disk().Files(), RepositoryRoot: root})
	for file, want := range map[string]string{"a.yaml": "real/a.yaml", "../link/b/c.yaml": "real/b/c.yaml", source.Stdin: source.Stdin} {
		if got := paths.of(file); got != want {
			t.Errorf("%s: got %s, want %s", file, got, want)
		}
	}
}

type closedWriter struct{}

func (closedWriter) Write([]byte) (int, error) { return 0, os.ErrClosed }

func TestWriteErrorsAreReturned(t *testing.T) {
	for _, format := range Formats() {
		if err := Write(closedWriter{}, format, sampleReport(), Options{}); !errors.Is(err, os.ErrClosed) {
			t.Errorf("%s: got %v", format, err)
		}
	}
	if err := Write(closedWriter{}, "yaml", sampleReport(), Options{}); err == nil || !strings.Contains(err.Error(), `"yaml"`) {
		t.Errorf("unknown format: got %v", err)
	}
}
