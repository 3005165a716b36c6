// Package workdir converts between absolute paths and the names that findings carry. Real,
// Exists and IsDir ask the disk, and so are for the files that are written, not for the input.
package workdir

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Dir is an absolute folder that names are relative to.
type Dir string

// Current returns the working directory with links resolved, so that ".." means what it does to the system.
func Current() (Dir, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", fmt.Errorf("cannot find the working directory: %w", err)
	}
	return Dir(Real(dir)), nil
}

// Abs returns the absolute path of a name.
func (d Dir) Abs(name string) string {
	if name = filepath.FromSlash(name); filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(string(d), name)
}

// Rel returns the name of an absolute path, with forward slashes.
func (d Dir) Rel(path string) string {
	if relative, err := filepath.Rel(string(d), path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Name returns the name of a path as a user typed it, perhaps through a link to the working directory.
func (d Dir) Name(typed string) string {
	path := d.Abs(typed)
	if filepath.IsAbs(typed) && !d.Holds(path) {
		if resolved := Real(path); d.Holds(resolved) {
			path = resolved
		}
	}
	return d.Rel(path)
}

// Holds reports whether an absolute path is the folder or lies below it.
func (d Dir) Holds(path string) bool {
	const separator = string(filepath.Separator)
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(string(d), separator))
	return ok && (rest == "" || strings.HasPrefix(rest, separator))
}

// AnyHolds reports whether an absolute path is, or lies below, one of the names.
func (d Dir) AnyHolds(names []string, path string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return Dir(d.Abs(name)).Holds(path) })
}

// Real resolves the links in an absolute path, as far as it exists.
func Real(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Real(parent), filepath.Base(path))
	}
	return path
}

// Upward yields an absolute path, then each folder above it.
func Upward(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(path) && filepath.Dir(path) != path {
			path = filepath.Dir(path)
		}
	}
}

// Exists reports whether anything, even a broken link, has the name.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsDir reports whether a path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
