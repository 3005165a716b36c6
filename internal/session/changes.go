package session

import (
	"path/filepath"
	"slices"

	"github.com/slipway-lint/slipway/internal/baseline"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/workdir"
)

// Changes are the files that were added, edited or deleted.
type Changes struct {
	paths   map[string]bool
	deleted []string
	all     bool
}

// NewChanges takes absolute paths. A folder, such as a submodule, stands for all that is in it.
func NewChanges(paths []string) *Changes {
	changes := &Changes{paths: map[string]bool{}}
	for _, path := range paths {
		if changes.paths[path] = true; !workdir.Exists(path) {
			changes.deleted = append(changes.deleted, path)
		}
	}
	return changes
}

// AllChanged returns changes that affect every bundle.
func AllChanged() *Changes { return &Changes{all: true} }

// touches reports whether a file changed, or what it links to.
func (c *Changes) touches(path string) bool {
	for _, spelling := range []string{path, workdir.Real(path)} {
		for above := range workdir.Upward(spelling) {
			if c.paths[above] {
				return true
			}
		}
	}
	return false
}

// touchesBelow reports whether a file changed, or anything in a folder.
func (c *Changes) touchesBelow(path string) bool {
	dir := workdir.Dir(workdir.Real(path))
	for changed := range c.paths {
		if dir.Holds(changed) {
			return true
		}
	}
	return c.touches(path)
}

// selection returns the test for the bundles to report on.
func (l *Linter) selection(tree *bundle.Tree) func(*bundle.Bundle) bool {
	if l.Changes == nil || l.Changes.all || l.settingsChanged() {
		return func(*bundle.Bundle) bool { return true }
	}
	touched := map[string]bool{}
	isTouched := func(name string) bool {
		if _, known := touched[name]; !known {
			_, piped := l.Overlay[name]
			touched[name] = piped || l.Changes.touches(l.Settings.Here.Abs(name))
		}
		return touched[name]
	}
	var names []string
	for path := range l.Changes.paths {
		if name := l.Settings.Here.Rel(path); !l.Settings.Excluded(name) {
			names = append(names, name)
		}
	}
	affected := map[*bundle.Bundle]bool{}
	for _, b := range tree.Bundles {
		affected[b] = slices.ContainsFunc(b.Inputs, isTouched) || slices.ContainsFunc(names, b.Reads) || l.targetChanged(b)
	}
	return func(b *bundle.Bundle) bool { return affected[b] }
}

// settingsChanged also sees a settings file or a baseline that is gone.
func (l *Linter) settingsChanged() bool {
	here, names := l.Settings.Here, l.Settings.Policy.Strings()
	for _, file := range l.Settings.Files {
		names = append(names, file.Name)
	}
	if l.Baseline != nil {
		names = append(names, l.Baseline.Name)
	}
	return slices.ContainsFunc(names, func(name string) bool { return l.Changes.touchesBelow(here.Abs(name)) }) ||
		slices.ContainsFunc(l.Changes.deleted, func(path string) bool {
			base, dir := filepath.Base(path), workdir.Dir(filepath.Dir(path))
			return (base == settings.FileName || base == baseline.FileName) &&
				slices.ContainsFunc(l.Paths, func(name string) bool { return dir.Holds(here.Abs(name)) })
		})
}

func (l *Linter) targetChanged(b *bundle.Bundle) bool {
	profile := l.Settings.For(b.Path)
	return slices.ContainsFunc(slices.Concat(profile.ClusterPaths(), profile.Schemas.Strings()), func(name string) bool {
		return l.Changes.touchesBelow(l.Settings.Here.Abs(name))
	})
}
