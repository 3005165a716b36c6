// Package session is the driver: it loads the input, rehearses it, runs the analyzers, and filters
// and merges their findings.
package session

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/baseline"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/report"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/workdir"
	"github.com/slipway-lint/slipway/schemas"
)

// Request says what to lint.
type Request struct {
	// Paths are names from the working directory, or keys of Overlay.
	Paths []string
	// Overlay holds the text of standard input and of pipes.
	Overlay   map[string][]byte
	Settings  *settings.Settings
	Analyzers []*analyzers.Analyzer
	// Baseline holds the findings to leave out. It may be nil.
	Baseline *baseline.Baseline
	// Changes picks the bundles to report on. Nil picks all.
	Changes *Changes
	// CacheDir is where results may be kept between runs, or empty for nowhere.
	CacheDir string
	// Progress is told what the run is busy with. It may be nil.
	Progress func(activity string)
}

// Result is the outcome of a run.
type Result struct {
	Report    *report.Report
	Tree      *bundle.Tree
	Rehearsal *rehearsal.Rehearsal
	// Unmerged has a finding for each bundle that shows it, sorted. Exceptions are left out of
	// it, but not the baseline's findings.
	Unmerged []finding.Finding
}

// Linter carries out a request. It reads the cluster and the schemas once, however often it and
// the linters derived from it run. It is not safe for concurrent use.
type Linter struct {
	Request
	rules      *catalog
	references *references
}

// New returns a linter, or an error if the settings name a rule that no analyzer has.
func New(request Request) (*Linter, error) {
	rules, err := newCatalog(request.Analyzers)
	if err != nil {
		return nil, err
	}
	if err := request.Settings.CheckNames(slices.Collect(maps.Values(rules.byName))); err != nil {
		return nil, err
	}
	return &Linter{Request: request, rules: rules, references: newReferences(request.Overlay)}, nil
}

// WithEdits returns a linter that reports on every bundle as if the named files held those texts.
func (l *Linter) WithEdits(edited map[string][]byte) *Linter {
	derived := *l
	derived.Changes, derived.Overlay = nil, map[string][]byte{}
	maps.Copy(derived.Overlay, l.Overlay)
	maps.Copy(derived.Overlay, edited)
	return &derived
}

// At returns a linter that judges every bundle by one release.
func (l *Linter) At(version schemas.Version) *Linter {
	derived := *l
	derived.Settings = l.Settings.At(version)
	return &derived
}

// Run loads the input and judges it.
func (l *Linter) Run(ctx context.Context) (*Result, error) {
	tree, err := l.Load(ctx)
	if err != nil {
		return nil, err
	}
	return l.Judge(ctx, tree)
}

// Load finds and renders the bundles. It is an error to find none, unless only changes were asked about.
func (l *Linter) Load(ctx context.Context) (*bundle.Tree, error) {
	roots, err := l.Settings.Roots(l.Paths)
	if err != nil {
		return nil, err
	}
	l.progress("reading")
	tree, err := bundle.Load(ctx, bundle.Request{
		Paths: l.Paths, Overlay: l.Overlay, Roots: roots, CacheDir: l.CacheDir,
		Excluded: l.Settings.Excluded, SettingsFor: l.renderSettings,
		Progress: func(done, total int) { l.progress(fmt.Sprintf("rendering: %d of %d bundles", done, total)) },
	})
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, err
	case l.Changes == nil && !slices.ContainsFunc(tree.Bundles, holdsAnything):
		return nil, &NoManifestError{Paths: l.Paths, Tree: tree}
	}
	return tree, nil
}

func holdsAnything(b *bundle.Bundle) bool { return len(b.Objects) > 0 || len(b.Findings) > 0 }

// NoManifestError ends a run that had nothing to check.
type NoManifestError struct {
	Paths []string
	Tree  *bundle.Tree
}

func (e *NoManifestError) Error() string {
	message := "no manifest found in " + strings.Join(e.Paths, ", ")
	switch skipped := slices.DeleteFunc(slices.Clone(e.Tree.Files), func(file bundle.File) bool { return file.Used }); {
	case len(skipped) == 1 && skipped[0].Reason != "":
		return fmt.Sprintf("%s; %s was skipped: %s", message, skipped[0].Name, skipped[0].Reason)
	case len(skipped) > 0:
		return message + "; --verbose says what each file was taken for"
	}
	return message
}

func (l *Linter) renderSettings(path string) bundle.Settings {
	profile := l.Settings.For(path)
	return bundle.Settings{
		Profile: profile.ID, Cluster: fmt.Sprintf("%s %q", profile.Version(), profile.Cluster),
		Version: profile.Version(), Applier: bundle.Applier(profile.Applier), Namespace: profile.Namespace,
		ReleaseName: profile.ReleaseName, ValueFiles: profile.Values.Strings(), SetValues: profile.Set,
		LoadRestrictor: bundle.LoadRestrictor(profile.LoadRestrictor),
	}
}

// Judge rehearses a loaded tree and reports on it.
func (l *Linter) Judge(ctx context.Context, tree *bundle.Tree) (*Result, error) {
	targets, err := l.targetsOf(ctx, tree.Bundles)
	if err != nil {
		return nil, err
	}
	selected := l.selection(tree)
	l.progress("judging objects")
	rehearsed := rehearsal.Rehearse(ctx, rehearsal.Request{
		Bundles:  tree.Bundles,
		TargetOf: func(b *bundle.Bundle) *rehearsal.Target { return targets[b] },
	}).Only(selected)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	found, err := l.analyze(ctx, rehearsed)
	if err != nil {
		return nil, err
	}
	kept, excepted := l.filter(ctx, tree, selected, found)
	fresh, known := l.Baseline.Split(kept)
	summary := l.summarize(tree, selected, rehearsed)
	summary.Excepted, summary.Baselined = len(merge(excepted)), len(merge(known))
	return &Result{Tree: tree, Rehearsal: rehearsed, Unmerged: kept, Report: &report.Report{
		Findings: merge(fresh), Summary: summary, Rules: l.rules.all, Sources: tree.Sources,
		RepositoryRoot: l.repositoryRoot(), WarningsFail: finding.Severity(l.Settings.FailOn) == finding.Warning,
	}}, ctx.Err()
}

// Failing counts the findings that are at or above the threshold.
func (l *Linter) Failing(result *Result) int {
	least, count := finding.Error, 0
	if result.Report.WarningsFail {
		least = finding.Warning
	}
	for _, f := range result.Report.Findings {
		if l.Settings.FailOn != settings.Never && f.Severity().Rank() >= least.Rank() {
			count++
		}
	}
	return count
}

func (l *Linter) repositoryRoot() string {
	here := l.Settings.Here
	for _, path := range []string{l.Paths[0], "."} {
		if root, ok := workdir.Repository(here.Abs(path)); ok {
			return string(root)
		}
	}
	return string(here)
}

func (l *Linter) progress(activity string) {
	if l.Progress != nil {
		l.Progress(activity)
	}
}
