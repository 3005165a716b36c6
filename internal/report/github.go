package report

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/report/escape"
)

// maxAnnotationLength is where GitHub would cut a message without a word.
const maxAnnotationLength = 4096

var githubCommands = map[finding.Severity]string{finding.Error: "error", finding.Warning: "warning", finding.Note: "notice"}

// writeGitHub prints workflow commands. GitHub makes annotations of the first ten of each level and
// only logs the rest, without their properties, so each message repeats its place and rule.
func writeGitHub(w *bufio.Writer, report *Report, _ Options) error {
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	paths := newRepositoryPaths(report)
	for _, f := range mostSevereFirst(report.Findings) {
		fmt.Fprintf(w, "::%s ", githubCommands[f.Severity()])
		if f.At.File != "" {
			fmt.Fprintf(w, "file=%s,%s", property.Replace(escape.Terminal(paths.of(f.At.File))), githubRegion(f))
		}
		lines := slices.Insert(report.explanation(f), 1, fmt.Sprintf("at: %s [%s]", placeWithColumn(f.At), f.Rule.Name))
		message := shorten(joinEscaped(lines), maxAnnotationLength)
		fmt.Fprintf(w, "title=%s::%s\n", property.Replace(escape.Terminal("slipway "+f.Rule.Name)), data.Replace(message))
	}
	fmt.Fprintln(w, joinEscaped(report.summaryLines()))
	return nil
}

func githubRegion(f *finding.Finding) string {
	switch at := f.At; {
	case at.Line <= 0:
		return ""
	case at.Column <= 0:
		return fmt.Sprintf("line=%d,", at.Line)
	case at.EndColumn <= at.Column:
		return fmt.Sprintf("line=%d,col=%d,", at.Line, at.Column)
	default:
		return fmt.Sprintf("line=%d,col=%d,endColumn=%d,", at.Line, at.Column, at.EndColumn-1)
	}
}

func joinEscaped(lines []string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = escape.Terminal(line)
	}
	return strings.Join(escaped, "\n")
}
