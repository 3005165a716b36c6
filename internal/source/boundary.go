package source

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const separator = string(filepath.Separator)

// Allows reports whether a file or folder lies within the boundaries once links are resolved.
// It need not exist.
func (f *Files) Allows(name string) bool {
	if _, ok := f.overlaid(name); ok || len(f.boundaries) == 0 {
		return true
	}
	info, err := os.Lstat(name)
	return f.confines(name, err == nil && info.Mode()&fs.ModeSymlink != 0)
}

func (f *Files) confines(name string, isLink bool) bool {
	if len(f.boundaries) == 0 {
		return true
	}
	var resolved string
	if isLink {
		resolved = f.resolve(name)
	} else {
		resolved = f.resolveFolderOf(f.absolute(name))
	}
	return slices.ContainsFunc(f.boundaries, func(boundary string) bool {
		rest, ok := strings.CutPrefix(resolved, strings.TrimSuffix(boundary, separator))
		return ok && (rest == "" || strings.HasPrefix(rest, separator))
	})
}

// absolute does not clean the name: the system takes link/.. for the parent of the link's target.
func (f *Files) absolute(name string) string {
	if filepath.IsAbs(name) {
		return filepath.FromSlash(name)
	}
	return f.workingDir + separator + filepath.FromSlash(name)
}

// resolve returns the real path of name, as far as it exists.
func (f *Files) resolve(name string) string {
	name = f.absolute(name)
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return f.resolveFolderOf(strings.TrimRight(name, separator))
}

func (f *Files) resolveFolderOf(name string) string {
	folder, base := filepath.Split(name)
	if folder == "" {
		return name
	}
	resolved, ok := f.folders.Load(folder)
	if !ok {
		resolved = f.resolve(folder)
		f.folders.Store(folder, resolved)
	}
	return filepath.Join(resolved.(string), base)
}
