package settings

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/slipway-lint/slipway/internal/workdir"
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
func (f *File) roots() ([]string, error) {
	var roots []string
	boundary := workdir.Boundary(f.dir)
	for _, pattern := range f.Roots {
		base, glob := doublestar.SplitPattern(pattern.anchored())
		start, before := f.Dir().Abs(base), len(roots)
		if !boundary.Holds(workdir.Real(start)) {
			return nil, fmt.Errorf("%s:%d: the root %q leads outside the repository", f.Name, f.rootsLine, pattern)
		}
		// The pattern is valid, and a folder that cannot be listed holds no match.
		matches, _ := doublestar.Glob(os.DirFS(start), glob, doublestar.WithNoFollow())
		for _, match := range matches {
			if root := filepath.Join(start, match); workdir.IsDir(root) && boundary.Holds(workdir.Real(root)) {
				roots = append(roots, root)
			}
		}
		if len(roots) == before {
			return nil, fmt.Errorf("%s:%d: the root %q matches no folder", f.Name, f.rootsLine, pattern)
		}
	}
	return roots, nil
}
