package settings

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/slipway-lint/slipway/internal/source"
)

// Matches reports whether a pattern of the file matches an absolute path or a folder above it.
func (f *File) Matches(patterns List[Pattern], absolute string) bool {
	if len(patterns) == 0 {
		return false
	}
	name := f.Dir().Rel(absolute)
	return slices.ContainsFunc(patterns, func(p Pattern) bool { return p.matches(name) })
}

// matches follows .gitignore: a pattern with no slash, but for a last one, matches at any depth.
func (p Pattern) matches(name string) bool {
	glob := p.anchored()
	switch {
	case isOutside(name) != isOutside(glob):
		return false
	case glob == ".":
		return true
	case !strings.Contains(strings.TrimSuffix(string(p), "/"), "/") && glob != "..":
		glob = "**/" + glob
	}
	return doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
}

func (p Pattern) anchored() string { return path.Clean(strings.TrimPrefix(string(p), "/")) }

func isOutside(name string) bool { return name == ".." || strings.HasPrefix(name, "../") }

// roots returns the absolute folders that the file names as roots.
func (f *File) roots(input *source.Files) ([]string, error) {
	var roots []string
	boundary := input.Boundary(f.dir)
	for _, pattern := range f.Roots {
		base, glob := doublestar.SplitPattern(pattern.anchored())
		start, before := f.Dir().Abs(base), len(roots)
		if !boundary.Holds(input.Real(start)) {
			return nil, fmt.Errorf("%s:%d: the root %q leads outside the repository", f.Name, f.rootsLine, pattern)
		}
		for _, match := range matchesBelow(input, start, glob) {
			if root := filepath.Join(start, match); input.IsFolder(root) && boundary.Holds(input.Real(root)) {
				roots = append(roots, root)
			}
		}
		if len(roots) == before {
			return nil, fmt.Errorf("%s:%d: the root %q matches no folder", f.Name, f.rootsLine, pattern)
		}
	}
	return roots, nil
}

// matchesBelow returns the paths from dir that match a glob. It follows no link.
func matchesBelow(input *source.Files, dir, glob string) (matches []string) {
	if glob == "." || glob == "**" {
		matches = append(matches, ".")
	}
	// A folder that cannot be listed holds no match.
	_ = input.Walk(filepath.ToSlash(dir), func(below string, _ source.Kind) error {
		if doublestar.MatchUnvalidated(glob, below) {
			matches = append(matches, below)
		}
		if !strings.Contains(glob, "**") && strings.Count(below, "/") >= strings.Count(glob, "/") {
			return fs.SkipDir
		}
		return nil
	})
	return matches
}
