package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
)

const maxKindsListed = 5

// summaryLines says what was found and for which target, and then what that does not cover.
func (r *Report) summaryLines() []string {
	s := r.Summary
	if s.Bundles == 0 && len(r.Findings) == 0 {
		return []string{"No bundle to check." + s.leftOut()}
	}
	lines := []string{fmt.Sprintf("%s in %s (%s, %s)%s.%s", tally(r.Findings), counted(s.Objects, "object"),
		counted(s.Files, "file"), counted(s.Bundles, "bundle"), s.target(), s.leftOut())}
	if gaps := s.gaps(); len(gaps) > 0 {
		lines = append(lines, "Not checked: "+strings.Join(gaps, "; ")+".")
	}
	return lines
}

func tally(findings []finding.Finding) string {
	counts := countBySeverity(findings)
	var parts []string
	for _, severity := range []finding.Severity{finding.Error, finding.Warning, finding.Note} {
		if counts[severity] > 0 {
			parts = append(parts, counted(counts[severity], string(severity)))
		}
	}
	if len(parts) == 0 {
		return "No findings"
	}
	return strings.Join(parts, ", ")
}

func countBySeverity(findings []finding.Finding) map[finding.Severity]int {
	counts := map[finding.Severity]int{}
	for i := range findings {
		counts[findings[i].Severity()]++
	}
	return counts
}

func (s Summary) target() string {
	if len(s.Versions) == 0 {
		return ""
	}
	target := ", for Kubernetes " + strings.Join(s.Versions, ", ")
	switch {
	case !s.VersionDefaulted:
		return target
	case len(s.Versions) == 1:
		return target + " (the default; set --kube-version)"
	}
	return target + " (the newest is the default; set --kube-version)"
}

func (s Summary) leftOut() string {
	var parts []string
	if s.Unaffected > 0 {
		parts = append(parts, counted(s.Unaffected, "unchanged bundle"))
	}
	if s.Excepted > 0 {
		parts = append(parts, counted(s.Excepted, "excepted finding"))
	}
	if s.Baselined > 0 {
		parts = append(parts, counted(s.Baselined, "finding")+" in the baseline")
	}
	if len(parts) == 0 {
		return ""
	}
	return " Left out: " + strings.Join(parts, ", ") + "."
}

func (s Summary) gaps() []string {
	var gaps []string
	if s.Unchecked > 0 {
		gap := counted(s.Unchecked, "object") + " with no schema"
		if len(s.UncheckedKinds) > 0 {
			gap += " (" + listSome(s.UncheckedKinds, maxKindsListed) + ")"
		}
		gaps = append(gaps, gap)
	}
	if s.Incomplete > 0 {
		gaps = append(gaps, "what could not be rendered of "+counted(s.Incomplete, "bundle"))
	}
	if len(s.Stopped) > 0 {
		places := make([]string, len(s.Stopped))
		for i, stop := range s.Stopped {
			places[i] = place(stop.At)
		}
		gaps = append(gaps, "what was stopped at a limit ("+listSome(slices.Compact(places), maxKindsListed)+")")
	}
	if !s.ClusterKnown {
		gaps = append(gaps, "what the cluster already holds (set --cluster)")
	}
	return gaps
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
