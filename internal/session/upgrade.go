package session

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/discover"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/source/walk"
	"github.com/slipway-lint/slipway/internal/vendored"
)

// deployed is the revision that the clusters hold.
type deployed struct {
	snapshot *source.Snapshot
	// name is how the user has called it.
	name string
	// tree is rendered when it is first asked for, by settings.
	tree     *bundle.Tree
	settings *settings.Settings
}

// Over returns a session in which each cluster holds what a revision deploys to it. Nil is for a first install.
func (s *Session) Over(base *source.Snapshot, name string) *Session {
	derived := s.Clone()
	if derived.deployed = nil; base != nil {
		// What says how to check, or was fetched for the check, counts though the base lacks it.
		store := filepath.Join(s.repositoryRoot(), vendored.Dir)
		base = base.FromDisk(slices.Concat(s.untracked, base.Untracked(append(s.namedByFlags(), store)...))...)
		derived.deployed = &deployed{snapshot: base, name: name}
	}
	return derived
}

// Deployed returns the tree that the clusters hold, or nil for a session that judges first installs.
func (s *Session) Deployed(ctx context.Context) (*bundle.Tree, error) {
	d := s.deployed
	if d == nil {
		return nil, nil
	}
	if d.tree == nil || d.settings != s.Settings {
		earlier := s.Clone()
		earlier.Paths = s.earlierPaths(d.snapshot)
		// Settings that cannot be read any more leave today's to stand in.
		earlier.earlierSettings, _ = s.ReadSettings(d.snapshot.Files())
		tree, err := earlier.discover(ctx, d.snapshot)
		if err != nil {
			return nil, fmt.Errorf("at %s: %w", d.name, err)
		}
		d.tree, d.settings = tree, s.Settings
	}
	return d.tree, nil
}

// profileAt takes today's settings for the base too, since a change to them mostly describes what
// was so all along. The base's own count for a path or a values file that only one revision has.
func (s *Session) profileAt(place bundle.Place) *settings.Profile {
	profile := s.Settings.Of(place)
	if s.earlierSettings == nil {
		return profile
	}
	then := s.deployed.snapshot.Files()
	isNew := func(name string) bool { return !then.IsStream(name) && !then.Exists(name) }
	if !s.Snapshot.Files().Exists(place.Path) || slices.ContainsFunc(profile.ValueFiles(), isNew) {
		return s.earlierSettings.Of(place)
	}
	return profile
}

// rootsIn falls back on the base's own roots where it lacks one of today's.
func (s *Session) rootsIn(files *source.Files) ([]string, error) {
	roots, err := s.Settings.Roots(files, s.Paths)
	if s.earlierSettings == nil {
		return roots, err
	}
	earlier, _ := s.earlierSettings.Roots(files, s.Paths)
	if err == nil {
		earlier = slices.DeleteFunc(earlier, s.Snapshot.Files().Exists)
	}
	return slices.Compact(slices.Sorted(slices.Values(append(roots, earlier...)))), nil
}

// baseOf pairs the bundles of a tree with those that are deployed, if any are.
func (s *Session) baseOf(ctx context.Context, tree *bundle.Tree) (*bundle.Base, *bundle.Tree, error) {
	before, err := s.Deployed(ctx)
	if before == nil {
		return nil, nil, err
	}
	base := discover.Pair(before, tree)
	base.IsPartial = s.changesOutside(tree)
	return base, before, nil
}

// changesOutside reports whether the change has a manifest that lies outside the PATHs, and that no bundle reads.
func (s *Session) changesOutside(tree *bundle.Tree) bool {
	files, here := s.Snapshot.Files(), s.Settings.Here
	return slices.ContainsFunc(s.deployed.snapshot.Replaced(), func(path string) bool {
		name := here.Rel(path)
		if here.AnyHolds(s.Paths, path) || !walk.IsManifestName(name) {
			return false
		}
		text, _ := files.Read(name)
		return (bytes.Contains(text, []byte("kind:")) || bytes.Contains(text, []byte("resources:"))) &&
			!slices.ContainsFunc(tree.Bundles, func(b *bundle.Bundle) bool { return slices.Contains(b.Inputs, name) })
	})
}

// deployedAnything reports whether the base has a manifest, whose removal is then a change to judge.
func (s *Session) deployedAnything(ctx context.Context) bool {
	before, _ := s.Deployed(ctx)
	return before != nil && slices.ContainsFunc(before.Bundles, holdsAnything)
}

// describeBase names the base, and counts the bundles whose earlier objects it does not show.
func (s *Session) describeBase(rehearsed *rehearsal.Rehearsal) (name string, unknown int) {
	if s.deployed == nil {
		return "", 0
	}
	for _, run := range rehearsed.Runs {
		if !run.KnowsCreations() && len(run.Steps) > 0 && run.IsChanged() {
			unknown++
		}
	}
	return s.deployed.name, unknown
}
