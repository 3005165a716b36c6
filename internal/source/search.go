package source

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"github.com/slipway-lint/slipway/internal/workdir"
)

// Repository returns the top of the git work tree that holds a name, if one does.
func (f *Files) Repository(name string) (workdir.Dir, bool) {
	for dir := range workdir.Upward(f.here.Abs(name)) {
		if f.Has(filepath.Join(dir, ".git")) {
			return workdir.Dir(dir), true
		}
	}
	return "", false
}

// Boundary returns the folder that a file in dir may refer within: its repository, or else dir.
func (f *Files) Boundary(dir string) workdir.Dir {
	if root, ok := f.Repository(dir); ok {
		dir = string(root)
	}
	return workdir.Dir(f.Real(dir))
}

// Above returns the name of base in a file or folder and in each folder above it, up to the root of its repository.
func (f *Files) Above(name, base string) []string {
	var names []string
	for dir := range workdir.Upward(f.here.Abs(name)) {
		if names = append(names, f.here.Rel(filepath.Join(dir, base))); f.Has(filepath.Join(dir, ".git")) {
			break
		}
	}
	return names
}

// FindUpward returns the nearest of the names that Above gives which is there.
func (f *Files) FindUpward(name, base string) (string, bool) {
	names := f.Above(name, base)
	if i := slices.IndexFunc(names, f.Has); i >= 0 {
		return names[i], true
	}
	return "", false
}

// Walk visits what is below a folder, each folder before its entries, and follows no link. visit
// is given the path from dir, and may return fs.SkipDir for a folder.
func (f *Files) Walk(dir string, visit func(below string, kind Kind) error) error {
	var walk func(below string) error
	walk = func(below string) error {
		entries, err := f.List(path.Join(dir, below))
		for _, entry := range entries {
			name := path.Join(below, entry.Name)
			if err = visit(name, entry.Kind); err == nil && entry.Kind == Folder {
				err = walk(name)
			}
			if err != nil && !errors.Is(err, fs.SkipDir) {
				return err
			}
			err = nil
		}
		return err
	}
	return walk("")
}
