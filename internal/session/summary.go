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
	summary := report.Summary{Files: s.countFiles(tree, selected), Unaffected: len(tree.Bundles)}
	var profiles []*settings.Profile
	type clusterKey struct {
		name    string
		version schemas.Version
	}
	kinds, clusters := map[string]bool{}, map[clusterKey]report.Coverage{}
	for _, run := range rehearsed.Runs {
		if !selected(run.Bundle) {
			continue
		}
		profile, coverage := s.Settings.Of(run.Bundle.Place()), coverageOf(run, kinds)
		key := clusterKey{run.Bundle.Cluster.Title, profile.Version()}
		profiles, clusters[key] = append(profiles, profile), clusters[key].And(coverage)
		summary.Coverage, summary.Unaffected = summary.And(coverage), summary.Unaffected-1
	}
	if len(profiles) == 0 {
		profiles = append(profiles, s.Settings.For(s.Paths[0]))
	}
	describeTargets(&summary, profiles)
	for key, coverage := range clusters {
		summary.Clusters = append(summary.Clusters, report.Cluster{Name: key.name, Version: key.version.String(), Coverage: coverage})
	}
	slices.SortFunc(summary.Clusters, report.Cluster.Compare)
	summary.UncheckedKinds = slices.Sorted(maps.Keys(kinds))
	return summary
}

// coverageOf adds the kinds that had no schema to kinds.
func coverageOf(run *rehearsal.Run, kinds map[string]bool) report.Coverage {
	b := run.Bundle
	coverage := report.Coverage{Bundles: 1, Objects: len(b.Objects)}
	if b.Incomplete {
		coverage.Incomplete = 1
	}
	if b.Incomplete && len(b.Remotes) > 0 {
		coverage.Remote = 1
	}
	for _, step := range run.Steps {
		switch {
		case step.Verdict == nil || !step.Verdict.Checked:
			coverage.Unchecked++
			kinds[step.Object.GVK().GroupKind().String()] = true
		case len(step.Object.Unknown) > 0 || step.Object.Provisional:
			coverage.Partly++
		}
	}
	return coverage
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

func rootsOf(rehearsed *rehearsal.Rehearsal) []report.Root {
	roots := make([]report.Root, len(rehearsed.Runs))
	for i, run := range rehearsed.Runs {
		roots[i] = report.Root{Bundle: run.Bundle.Name, Cluster: run.Bundle.Cluster.Title, Evidence: run.Bundle.Evidence.Kind, Reason: run.Bundle.Evidence.Reason}
	}
	return roots
}
