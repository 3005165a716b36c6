package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/discover"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/render/argocd"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/report"
	"github.com/slipway-lint/slipway/internal/secret"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/source"
)

// Result is the outcome of a run.
type Result struct {
	Report    *report.Report
	Tree      *bundle.Tree
	Rehearsal *rehearsal.Rehearsal
	// Before is the tree that the clusters hold, or nil for first installs.
	Before *bundle.Tree
	// Unmerged has a finding for each bundle that shows it, sorted. Exceptions are left out of
	// it, but not the baseline's findings.
	Unmerged []finding.Finding
}

// Check finds, renders and judges the bundles of the snapshot.
func (s *Session) Check(ctx context.Context) (*Result, error) {
	tree, err := s.Load(ctx)
	if err != nil {
		return nil, err
	}
	return s.Judge(ctx, tree)
}

// Load finds and renders the bundles. It is an error to find none, unless only changes were asked about.
func (s *Session) Load(ctx context.Context) (*bundle.Tree, error) {
	tree, err := s.discover(ctx, s.Snapshot)
	if err == nil {
		// A load that was cut short has not asked for all that is still in use.
		s.memory.renderings.Age()
	}
	if err == nil && s.base == nil && !slices.ContainsFunc(tree.Bundles, holdsAnything) && !s.deployedAnything(ctx) {
		return nil, &NoManifestError{Paths: s.Paths, Tree: tree}
	}
	return tree, err
}

func (s *Session) discover(ctx context.Context, snapshot *source.Snapshot) (*bundle.Tree, error) {
	files := snapshot.Files()
	roots, err := s.rootsIn(files)
	if err != nil {
		return nil, err
	}
	s.progress("reading")
	tree, err := discover.Load(ctx, discover.Request{
		Files: files, Paths: s.Paths, SkipsMissing: snapshot.IsRevision(), Roots: roots, Memory: &s.memory.renderings, Allowance: s.allowance, CacheDir: s.cacheDir(),
		Excluded: s.Settings.Excluded, SettingsAt: s.renderSettings,
		Progress: func(done, total int) { s.progress(fmt.Sprintf("rendering: %d of %d bundles", done, total)) },
	})
	return tree, cmp.Or(ctx.Err(), err)
}

func holdsAnything(b *bundle.Bundle) bool { return len(b.Objects)+len(b.Findings)+len(b.Remotes) > 0 }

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

var evidenceBySetting = map[settings.Deployed]bundle.EvidenceKind{settings.IsDeployed: bundle.Declared, settings.IsNotDeployed: bundle.Idle}

func (s *Session) renderSettings(place bundle.Place) discover.Settings {
	profile := s.profileAt(place)
	var valueSets []discover.ValueSet
	for name, files := range profile.ValueSets {
		valueSets = append(valueSets, discover.ValueSet{Name: name, Files: files.Strings()})
	}
	return discover.Settings{
		ValueSets: valueSets, Evidence: evidenceBySetting[profile.Deployed],
		Profile: profile.ID, Cluster: fmt.Sprintf("%s %q", profile.Version(), profile.Cluster),
		Version: profile.Version(), Applier: bundle.Applier(profile.Applier), Namespace: profile.Namespace,
		ReleaseName: profile.ReleaseName, ValueFiles: profile.Values.Strings(), SetValues: profile.Set,
		ArgoVersions:   argocd.ParseVersion(string(profile.ArgoCDVersion)),
		LoadRestrictor: bundle.LoadRestrictor(profile.LoadRestrictor),
		FluxVersion:    declared.ParseFluxVersion(string(profile.FluxVersion)),
	}
}

// Played is a rehearsal, before any rule has read it.
type Played struct {
	// Before is the tree that the clusters hold, or nil for first installs.
	Tree, Before *bundle.Tree
	Rehearsal    *rehearsal.Rehearsal
	Secrets      *secret.Mask

	targets map[*bundle.Bundle]*target
}

// Play finds, renders and rehearses the bundles of the snapshot.
func (s *Session) Play(ctx context.Context) (*Played, error) {
	defer s.memory.cache.Trim()
	tree, err := s.Load(ctx)
	if err != nil {
		return nil, err
	}
	return s.play(ctx, tree)
}

func (s *Session) play(ctx context.Context, tree *bundle.Tree) (*Played, error) {
	targets, err := s.targetsOf(ctx, tree)
	if err != nil {
		return nil, err
	}
	base, before, err := s.baseOf(ctx, tree)
	if err != nil {
		return nil, err
	}
	rehearsed := s.rehearse(ctx, tree, targets, base)
	return &Played{tree, before, rehearsed, s.maskOf(tree).And(s.maskOfChanged(before, rehearsed)), targets}, ctx.Err()
}

// Judge rehearses a loaded tree and reports on it.
func (s *Session) Judge(ctx context.Context, tree *bundle.Tree) (*Result, error) {
	defer s.memory.cache.Trim()
	played, err := s.play(ctx, tree)
	if err != nil {
		return nil, err
	}
	rehearsed, secrets, targets := played.Rehearsal, played.Secrets, played.targets
	found, err := s.analyze(ctx, rehearsed)
	if err != nil {
		return nil, secrets.Error(err)
	}
	s.memory.ageTargets(targets)
	for _, run := range rehearsed.Runs {
		if t := targets[run.Bundle]; t != nil && len(t.notes) > 0 {
			found[run] = append(found[run], t.notes...)
		}
	}
	change := s.changeTo(ctx, tree, targets)
	if err := s.exploreValues(ctx, tree, rehearsed, change.touches, found); err != nil {
		return nil, secrets.Error(err)
	}
	kept, excepted := s.filter(ctx, tree, change.touches, found)
	kept = change.withoutOld(ctx, kept)
	fresh, known := s.Baseline.Split(kept, secrets)
	rehearsed = rehearsed.Only(change.concerns)
	summary := s.summarize(tree, change.concerns, rehearsed)
	summary.Base, summary.BaseUnknown = s.describeBase(rehearsed)
	summary.Stopped = stopsAmong(found, change.concerns)
	summary.Excepted, summary.Baselined = len(merge(change.amongTouched(excepted))), len(merge(known))
	return &Result{Tree: tree, Before: played.Before, Rehearsal: rehearsed, Unmerged: kept, Report: &report.Report{
		Findings: merge(fresh), Summary: summary, Roots: rootsOf(rehearsed), Rules: s.rules.all, Sources: tree.Sources, Secrets: secrets,
		RepositoryRoot: s.repositoryRoot(), WarningsFail: finding.Severity(s.Settings.FailOn) == finding.Warning,
	}}, ctx.Err()
}

func (s *Session) rehearse(ctx context.Context, tree *bundle.Tree, targets map[*bundle.Bundle]*target, base *bundle.Base) *rehearsal.Rehearsal {
	s.progress("judging objects")
	return rehearsal.Rehearse(ctx, rehearsal.Request{
		Bundles: tree.Bundles, Verdicts: &s.memory.verdicts, Base: base, NewRego: s.NewRego,
		TargetOf: func(b *bundle.Bundle) *rehearsal.Target {
			if targets[b] == nil {
				return &rehearsal.Target{Contents: cluster.Contents{Version: s.Settings.Of(b.Place()).Version()}}
			}
			return &targets[b].Target
		},
	})
}

// Failing counts the findings that are at or above the threshold.
func (s *Session) Failing(result *Result) int {
	least, count := finding.Error, 0
	if result.Report.WarningsFail {
		least = finding.Warning
	}
	for _, f := range result.Report.Findings {
		if s.Settings.FailOn != settings.Never && f.Severity().Rank() >= least.Rank() {
			count++
		}
	}
	return count
}

func (s *Session) repositoryRoot() string {
	for _, path := range []string{s.Paths[0], "."} {
		if root, ok := s.Snapshot.Files().Repository(path); ok {
			return string(root)
		}
	}
	return string(s.Settings.Here)
}
