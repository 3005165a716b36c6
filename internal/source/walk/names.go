package walk

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
)

// Names gives each file one name: relative to the working directory, with forward slashes.
// It is safe for concurrent use.
type Names struct {
	workingDir string
	// reals maps a name to its absolute path, links resolved.
	reals sync.Map
}

// NewNames returns the names of the present working directory.
func NewNames() (*Names, error) {
	workingDir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	// The system takes ".." from the real folder, whatever link led to it.
	workingDir, err = filepath.EvalSymlinks(workingDir)
	return &Names{workingDir: workingDir}, err
}

// Of returns the name of a relative or absolute path.
func (n *Names) Of(file string) string {
	if filepath.IsAbs(file) {
		file = filepath.Clean(file)
		if !Within(filepath.ToSlash(file), filepath.ToSlash(n.workingDir)) {
			file = n.Real(file)
		}
	}
	relative, err := filepath.Rel(n.workingDir, n.Absolute(file))
	if err != nil {
		return filepath.ToSlash(file)
	}
	return filepath.ToSlash(relative)
}

// Join returns the name of a path below dir.
func (n *Names) Join(dir, relative string) string { return n.Of(path.Join(dir, relative)) }

// Absolute returns the absolute path of a name, with forward slashes and its links left in.
func (n *Names) Absolute(name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(n.workingDir, name)
	}
	return filepath.ToSlash(name)
}

// Real returns the absolute path that a name leads to, with forward slashes. Two names of one
// file give the same path. What does not exist keeps its name within its real folder.
func (n *Names) Real(name string) string {
	if known, ok := n.reals.Load(name); ok {
		return known.(string)
	}
	target := n.Absolute(name)
	if parent := filepath.ToSlash(filepath.Dir(target)); parent != target {
		target = path.Join(n.Real(parent), path.Base(target))
	}
	if info, err := os.Lstat(target); err == nil && info.Mode()&os.ModeSymlink != 0 {
		if resolved, err := filepath.EvalSymlinks(target); err == nil {
			target = filepath.ToSlash(resolved)
		}
	}
	n.reals.Store(name, target)
	return target
}

// Contains reports whether name is dir or lies below it.
func (n *Names) Contains(dir, name string) bool { return Within(n.Absolute(name), n.Absolute(dir)) }

// Upward returns dir and each folder above it, nearest first.
func (n *Names) Upward(dir string) []string {
	folders := []string{dir}
	for {
		parent := n.Join(dir, "..")
		if parent == dir {
			return folders
		}
		folders, dir = append(folders, parent), parent
	}
}

// Repository returns the root of the git repository that holds dir, or "" if there is none.
func (n *Names) Repository(dir string) string {
	for _, folder := range n.Upward(dir) {
		if _, err := os.Lstat(path.Join(folder, ".git")); err == nil {
			return folder
		}
	}
	return ""
}

// Within reports whether an absolute path is dir or lies below it.
func Within(file, dir string) bool {
	rest, ok := strings.CutPrefix(file, dir)
	return ok && (rest == "" || rest[0] == '/' || strings.HasSuffix(dir, "/"))
}

// Below returns the part of name under dir, where name came from a walk of dir.
func Below(dir, name string) string {
	if relative, err := filepath.Rel(dir, name); err == nil {
		return filepath.ToSlash(relative)
	}
	return name
}
