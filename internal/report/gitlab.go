package report

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/report/escape"
)

var gitlabSeverities = map[finding.Severity]string{finding.Error: "critical", finding.Warning: "minor", finding.Note: "info"}

type gitlabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

// writeGitLab prints a Code Quality report.
func writeGitLab(w *bufio.Writer, report *Report, _ Options) error {
	paths, seen := newRepositoryPaths(report), map[string]int{}
	err := writeJSONList(w, report.Findings, func(f *finding.Finding) gitlabIssue {
		issue := gitlabIssue{Description: escape.Visible(f.Message), CheckName: f.Rule.Name, Severity: gitlabSeverities[f.Severity()]}
		issue.Location.Path, issue.Location.Lines.Begin = paths.of(f.At.File), max(f.At.Line, 1)
		// GitLab compares branches by fingerprint, so it must be unique and outlast a change of line.
		identity := fmt.Sprintf("%q %q %q %q", f.Rule.Name, issue.Location.Path, describeObject(f), f.Subject)
		seen[identity]++
		sum := sha256.Sum256(fmt.Append(nil, identity, seen[identity]))
		issue.Fingerprint = hex.EncodeToString(sum[:16])
		return issue
	})
	fmt.Fprintln(w)
	return err
}
