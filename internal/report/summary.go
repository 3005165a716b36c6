package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
)

const (
	maxKindsListed    = 5
	maxClustersListed = 8
)

// summaryLines says how much was checked and with what result, and then what that does not cover.
func (r *Report) summaryLines() []string {
	s := r.Summary
	if s.Bundles == 0 && len(r.Findings) == 0 {
		return []string{"No bundle to check." + s.leftOut()}
	}
	verdict := tally(r.Findings)
	if len(r.Findings) == 0 && s.LeavesUnchecked() {
		verdict += " in what was checked"
	}
	lines := []string{fmt.Sprintf("Checked %s in full (%s, %s)%s: %s.%s", s.share(),
		counted(s.Files, "file"), counted(s.Bundles, "bundle"), s.target()+s.upgrade(), verdict, s.leftOut())}
	lines = append(lines, s.byCluster()...)
	if gaps := s.gaps(); len(gaps) > 0 {
		lines = append(lines, "Not checked: "+strings.Join(gaps, "; ")+".")
	}
	// A chart brings its CRDs too, so vendoring comes first.
	if s.Remote > 0 {
		lines = append(lines, "To check more, run \"slipway vendor\": it fetches the remote charts and bases of "+counted(s.Remote, "bundle")+".")
	} else if s.Unchecked > 0 {
		lines = append(lines, "To check more, save the output of \"kubectl get crds -o yaml\" and name it with --schemas.")
	}
	return lines
}

func (s Summary) upgrade() string {
	if s.Base == "" {
		return ""
	}
	return ", as an upgrade from " + s.Base
}

func (c Coverage) share() string {
	return fmt.Sprintf("%d of %s", c.InFull(), counted(c.Objects, "object"))
}

func (s Summary) byCluster() []string {
	if len(s.Clusters) < 2 {
		return nil
	}
	var lines []string
	for _, c := range s.Clusters[:min(len(s.Clusters), maxClustersListed)] {
		line := fmt.Sprintf("Cluster %s (%s): %s", c.Name, c.Version, c.share())
		if c.Name == "" {
			line = fmt.Sprintf("Any cluster (%s): %s", c.Version, c.share())
		}
		if c.Incomplete > 0 {
			line += ", " + counted(c.Incomplete, "bundle") + " not rendered whole"
		}
		lines = append(lines, line+".")
	}
	if more := len(s.Clusters) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("And %s, which --format json lists.", counted(more, "more cluster")))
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
		return "no findings"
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
	if s.Partly > 0 {
		gaps = append(gaps, "the unknown values of "+counted(s.Partly, "object"))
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
	if s.BaseUnknown > 0 {
		gaps = append(gaps, "the upgrade of "+counted(s.BaseUnknown, "bundle")+" that the base does not render")
	}
	if !s.ClusterKnown && s.Base != "" {
		gaps = append(gaps, "what the cluster holds beside the base (set --cluster)")
	} else if !s.ClusterKnown {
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
