package report

import (
	"encoding/json"
	"encoding/xml"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

const hostileText = "::error::a\n::error::b\r::error::c ##[error]d %0A,x=y \x1b[31m\u009b\u202e\x00\xff " +
	"</testcase>]]> [link](1) {0} <img src=x> ``` **bold** @team https://example.com \"] --> x"

// hostileReport has that text wherever text from a manifest can stand.
func hostileReport() *Report {
	// The marker starts in the middle of a log command.
	place := source.Position{File: hostileText, Line: 3, Column: 2}
	text := "apiVersion: v1\nkind: Pod\n##[error]" + strings.NewReplacer("\n", "", "\x00", "").Replace(hostileText)
	return &Report{
		Findings: []finding.Finding{{
			Rule: ruleid.ID{Name: hostileText}, Effect: finding.Refused, Message: hostileText, Remedy: hostileText, At: place,
			Object: newObject(hostileText, hostileText, hostileText), Field: manifest.NewPath(hostileText), Namespace: hostileText,
			Bundles: []string{hostileText, hostileText}, Related: []finding.Related{{At: place, Message: hostileText}},
			Cycle: []finding.Link{{From: hostileText, Relation: hostileText, To: hostileText, At: place}},
		}},
		Summary: Summary{Coverage: Coverage{Objects: 1, Unchecked: 1}, UncheckedKinds: []string{hostileText}, Clusters: []Cluster{{Name: hostileText}, {}}},
		Rules:   []*analyzers.Rule{{Name: hostileText, Summary: hostileText, Why: hostileText, Remedy: hostileText}},
		Sources: source.Disk().WithUnsaved(map[string][]byte{hostileText: []byte(text)}).Files(),
	}
}

func TestEveryFormatIsSafeInALog(t *testing.T) {
	for _, format := range Formats() {
		out, commands := render(t, format, hostileReport()), 0
		for line := range strings.SplitSeq(out, "\n") {
			if !utf8.ValidString(line) || strings.Contains(line, "##[") || strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsGraphic(r) }) {
				t.Errorf("%s: unsafe line %q", format, line)
			}
			if strings.HasPrefix(strings.TrimSpace(line), "::") {
				commands++
			}
		}
		if want := map[string]int{"github": 1}[format]; commands != want {
			t.Errorf("%s: got %d workflow commands, want %d", format, commands, want)
		}
	}
	if out := render(t, "text", hostileReport()); !strings.Contains(out, `3 | ##\[error]`) {
		t.Errorf("the source line is not quoted:\n%s", out)
	}
}

func TestHostileAnnotationKeepsItsShape(t *testing.T) {
	line, _, _ := strings.Cut(render(t, "github", hostileReport()), "\n")
	shape := regexp.MustCompile(`^::error file=[^,:]+,line=3,col=2,title=[^,:]+::.* %250A,x=y `)
	if !shape.MatchString(line) {
		t.Errorf("got %s", line)
	}
}

func TestHostileJSONDecodesToTheSameText(t *testing.T) {
	var got struct{ Findings []jsonFinding }
	if err := json.Unmarshal([]byte(render(t, "json", hostileReport())), &got); err != nil {
		t.Fatal(err)
	}
	if want := strings.ToValidUTF8(hostileText, "\ufffd"); got.Findings[0].Message != want {
		t.Errorf("got %q, want %q", got.Findings[0].Message, want)
	}
}

func TestHostileJUnitKeepsItsShape(t *testing.T) {
	var got junitSuites
	if err := xml.Unmarshal([]byte(render(t, "junit", hostileReport())), &got); err != nil {
		t.Fatal(err)
	}
	if len(got.Suites) != 2 || len(got.Suites[1].Cases) != 1 || !strings.Contains(got.Suites[1].Cases[0].Failure.Text, "</testcase>]]>") {
		t.Errorf("got %+v", got)
	}
}

func TestHostileMarkdownHasNoMarkupOfItsOwn(t *testing.T) {
	out := render(t, "markdown", hostileReport())
	diagram := regexp.MustCompile("  ```mermaid\n  flowchart TD\n    n0\\[\"[^\"]+\"] -->\\|\"[^\"]+\"\\| n0\n  ```\n")
	if !diagram.MatchString(out) {
		t.Fatalf("the diagram is out of shape:\n%s", out)
	}
	unescaped := regexp.MustCompile(`\\.`).ReplaceAllString(diagram.ReplaceAllString(out, ""), "")
	for _, markup := range []string{"`", "<img", "</", "[", "**bold", "@", "://"} {
		if strings.Contains(unescaped, markup) {
			t.Errorf("%s is live in:\n%s", markup, out)
		}
	}
}

func decodeSARIF(t *testing.T, text string) (sarifRun, sarifResult) {
	t.Helper()
	var log sarifLog
	var first sarifResult
	if err := json.Unmarshal([]byte(text), &log); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(log.Runs[0].Results[0], &first); err != nil {
		t.Fatal(err)
	}
	return log.Runs[0], first
}

func TestHostileSARIFLinksOnlyItsOwnPlaces(t *testing.T) {
	_, result := decodeSARIF(t, render(t, "sarif", hostileReport()))
	unescaped := regexp.MustCompile(`\\.|\{\{`).ReplaceAllString(result.Message.Text, "")
	if strings.Count(unescaped, "](") != len(result.Related) || strings.Contains(unescaped, "{") {
		t.Errorf("got a stray link or placeholder in %s", result.Message.Text)
	}
	uri, err := url.Parse(result.Locations[0].Physical.Artifact.URI)
	if err != nil || uri.IsAbs() || !strings.HasPrefix(uri.Path, "::error::a\n") {
		t.Errorf("got the URI %v, %v", uri, err)
	}
}
