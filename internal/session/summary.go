package session

import (
	"maps"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/report"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/schemas"
)

func (s *Session) summarize(tree *bundle.Tree, selected func(*bundle.Bundle) bool, rehearsed *rehearsal.Rehearsal) report.Summary {
	summary := report.Summary{Files: s.countFiles(tree, selected)}
	var profiles []*settings.Profile
	for _, b := range tree.Bundles {
		if !selected(b) {
			summary.Unaffected++
			continue
		}
		summary.Bundles, summary.Objects = summary.Bundles+1, summary.Objects+len(b.Objects)
		if profiles = append(profiles, s.Settings.For(b.Path)); b.Incomplete {
			summary.Incomplete++
		}
	}
	if len(profiles) == 0 {
		profiles = append(profiles, s.Settings.For(s.Paths[0]))
	}
	describeTargets(&summary, profiles)
	kinds := map[string]bool{}
	for _, run := range rehearsed.Runs {
		for _, step := range run.Steps {
			if selected(run.Bundle) && (step.Verdict == nil || !step.Verdict.Checked) {
				summary.Unchecked++
				kinds[step.Object.GVK().GroupKind().String()] = true
			}
		}
	}
	summary.UncheckedKinds = slices.Sorted(maps.Keys(kinds))
	return summary
}

func describeTargets(summary *report.Summary, profiles []*settings.Profile) {
	versions := map[schemas.Version]bool{}
	summary.ClusterKnown = true
	for _, profile := range profiles {
		versions[profile.Version()] = true
		summary.VersionDefaulted = summary.VersionDefaulted || profile.KubeVersion == ""
		summary.ClusterKnown = summary.ClusterKnown && len(profile.Cluster) > 0
	}
	for _, version := range slices.Sorted(maps.Keys(versions)) {
		summary.Versions = append(summary.Versions, version.String())
	}
}

// countFiles counts the files that were used, by the bundles that are reported on.
func (s *Session) countFiles(tree *bundle.Tree, selected func(*bundle.Bundle) bool) int {
	read := map[string]bool{}
	for _, b := range tree.Bundles {
		if s.base != nil && selected(b) {
			for _, name := range b.Inputs {
				read[name] = true
			}
		}
	}
	count := 0
	for _, file := range tree.Files {
		if file.Used && (s.base == nil || read[file.Name]) {
			count++
		}
	}
	return count
}

// stopsAmong lists the limits that were met, before any setting can hide them.
func stopsAmong(found map[*rehearsal.Run][]finding.Finding, selected func(*bundle.Bundle) bool) []finding.Related {
	stops := map[finding.Related]bool{}
	for run, findings := range found {
		for _, f := range findings {
			if f.Rule == ruleid.LimitExceeded && selected(run.Bundle) {
				stops[finding.Related{At: f.At, Message: f.Message}] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(stops), compareRelated)
}
