// Package forecast judges one tree by every built-in release, to show where it applies and what an upgrade breaks.
package forecast

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/report"
	"github.com/slipway-lint/slipway/internal/secret"
	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/schemas"
)

// Forecast is how a tree fares on each release.
type Forecast struct {
	// Releases are in order, from the oldest.
	Releases []Release
	Clusters []Cluster
	Failures []Failure
	// Tree and Summary are those of the newest release.
	Tree    *bundle.Tree
	Summary report.Summary
}

// Release is the verdict of one release.
type Release struct {
	Version          schemas.Version
	Errors, Warnings int
}

// Failure is a stretch of releases on which one object, or one file that gives none, has an error.
type Failure struct {
	From, To schemas.Version
	// Findings are the errors of the failing release that is next to one on which it works.
	Findings []finding.Finding
	Bundles  []string
}

// Breaks reports whether the object works on the release before the stretch.
func (f Failure) Breaks() bool { return f.From > schemas.Oldest() }

// Recovers reports whether the object works on the release after the stretch.
func (f Failure) Recovers() bool { return f.To < schemas.Newest() }

// Make runs a linter on each release. It renders again only for a chart, which can ask for the release.
func Make(ctx context.Context, linter *session.Session) (*Forecast, error) {
	forecast, history := &Forecast{}, &history{latest: map[subject]int{}}
	var secrets *secret.Mask
	var findings [][]finding.Finding
	for version := schemas.Oldest(); version <= schemas.Newest(); version++ {
		at := linter.At(version)
		if linter.Progress != nil {
			at.Progress = func(activity string) { linter.Progress(fmt.Sprintf("%s: %s", version, activity)) }
		}
		var err error
		if forecast.Tree == nil || slices.ContainsFunc(forecast.Tree.Bundles, usesChart) {
			if forecast.Tree, err = load(ctx, at); err != nil {
				return nil, err
			}
		}
		result, err := at.Judge(ctx, forecast.Tree)
		if err != nil {
			return nil, err
		}
		forecast.Releases, forecast.Summary = append(forecast.Releases, releaseOf(version, result.Report.Findings)), result.Report.Summary
		history.add(version, result.Unmerged)
		secrets, findings = result.Report.Secrets, append(findings, gradesOf(result.Report.Findings))
	}
	forecast.Clusters = byCluster(linter, forecast.Tree, findings)
	for i, cluster := range forecast.Clusters {
		forecast.Clusters[i].Name = secrets.Name(cluster.Name)
	}
	forecast.Failures = history.merged()
	for i, failure := range forecast.Failures {
		forecast.Failures[i].Findings = secrets.Findings(failure.Findings)
	}
	return forecast, nil
}

// load bears a chart that has nothing for some releases.
func load(ctx context.Context, linter *session.Session) (*bundle.Tree, error) {
	tree, err := linter.Load(ctx)
	if nothing, ok := errors.AsType[*session.NoManifestError](err); ok && slices.ContainsFunc(nothing.Tree.Bundles, usesChart) {
		return nothing.Tree, nil
	}
	return tree, err
}

// usesChart is false for a release whose chart is not in the tree.
func usesChart(b *bundle.Bundle) bool {
	return b.Release != nil && len(b.Objects) > 0 || slices.ContainsFunc(b.Inputs, func(name string) bool {
		return path.Base(name) == "Chart.yaml" || path.Ext(name) == ".tgz"
	})
}

func releaseOf(version schemas.Version, findings []finding.Finding) Release {
	release := Release{Version: version}
	for _, f := range findings {
		switch f.Severity() {
		case finding.Error:
			release.Errors++
		case finding.Warning:
			release.Warnings++
		}
	}
	return release
}

// subject is what fails, named so that it stays the same when a chart is rendered again.
type subject struct{ bundle, file, kind, namespace, name string }

func subjectOf(f finding.Finding) subject {
	if f.Object == nil {
		return subject{bundle: f.Bundles[0], file: f.At.File}
	}
	return subject{f.Bundles[0], f.Object.Locate(manifest.NewPath("kind")).Key.File, f.Object.Kind(), f.Object.Namespace(), f.Object.Name()}
}

// history gathers the failures, release after release.
type history struct {
	failures []Failure
	// latest is the index of each subject's last failure.
	latest map[subject]int
}

func (h *history) add(version schemas.Version, unmerged []finding.Finding) {
	for _, f := range unmerged {
		if f.Severity() != finding.Error {
			continue
		}
		key := subjectOf(f)
		index, seen := h.latest[key]
		if !seen || h.failures[index].To < version-1 {
			index, h.latest[key] = len(h.failures), len(h.failures)
			h.failures = append(h.failures, Failure{From: version, To: version, Bundles: f.Bundles})
		}
		failure := &h.failures[index]
		if failure.To < version && !failure.Breaks() {
			failure.Findings = nil
		}
		if failure.To = version; failure.From == version || !failure.Breaks() {
			failure.Findings = append(failure.Findings, f)
		}
	}
}

// merged joins the failures that overlays have from one base, and sorts them by the release that matters.
func (h *history) merged() []Failure {
	type cause struct {
		from, to schemas.Version
		at       source.Position
		rule     string
		count    int
	}
	var merged []Failure
	indexes := map[cause]int{}
	for _, f := range h.failures {
		key := cause{f.From, f.To, f.Findings[0].At, f.Findings[0].Rule.Name, len(f.Findings)}
		if index, ok := indexes[key]; ok && !slices.Contains(merged[index].Bundles, f.Bundles[0]) {
			merged[index].Bundles = slices.Concat(merged[index].Bundles, f.Bundles)
		} else {
			indexes[key], merged = len(merged), append(merged, f)
		}
	}
	slices.SortStableFunc(merged, func(a, b Failure) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), a.Findings[0].At.Compare(b.Findings[0].At))
	})
	return merged
}
