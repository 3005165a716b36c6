package discover

import (
	"iter"
	"path"
	"slices"

	"github.com/slipway-lint/slipway/internal/source/walk"
)

// holders says whose folder a file is in.
type holders struct {
	// deep recipes own all below their folder, and shallow ones only the files directly in one.
	deep, shallow map[string]*recipe
}

func (f *finder) holders(p *inputPath, recipes []*recipe) holders {
	h := holders{deep: map[string]*recipe{}, shallow: map[string]*recipe{}}
	for _, r := range recipes {
		if r.dir != p.name || !f.isProjectRoot(r.dir) {
			h.deep[r.dir] = r
			continue
		}
		// A recipe at the root of a project does not own the examples and the docs.
		h.shallow[r.dir] = r
		for _, name := range slices.Concat(r.resources, r.parts) {
			h.shallow[path.Dir(name)] = r
		}
		if r.isChart {
			for _, folder := range []string{"charts", "templates", "crds", "files", "ci", "tests"} {
				h.deep[path.Join(r.dir, folder)] = r
			}
		}
	}
	for _, root := range f.Roots {
		if dir := f.names.Of(root); h.deep[dir] == nil {
			h.deep[dir] = nil
		}
	}
	return h
}

func (h holders) of(file string) *recipe {
	if len(h.deep) > 0 {
		for name := range lineage(file) {
			if r, ok := h.deep[name]; ok {
				return r
			}
		}
	}
	return h.shallow[path.Dir(file)]
}

func chartFolders(entries []walk.Entry) map[string]bool {
	folders := map[string]bool{}
	for _, entry := range entries {
		if path.Base(entry.Name) == chartFile && entry.Skipped == "" {
			folders[path.Dir(entry.Name)] = true
		}
	}
	return folders
}

// lineage yields a name and each folder that is spelled out in it, nearest first.
func lineage(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(name) && name != path.Dir(name) && path.Base(name) != ".." {
			name = path.Dir(name)
		}
	}
}

// isInsideChart reports whether Helm reads a folder as part of a chart above it.
func isInsideChart(dir string, charts map[string]bool) bool {
	for folder := range lineage(dir) {
		if slices.Contains([]string{"charts", "templates", "crds", "files"}, path.Base(folder)) && charts[path.Dir(folder)] {
			return true
		}
	}
	return false
}
