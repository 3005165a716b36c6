package walk

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/slipway-lint/slipway/internal/source"
)

// Names gives each file one name: relative to the working directory, with forward slashes.
// It is safe for concurrent use.
type Names struct {
	files      *source.Files
	workingDir string
}

// NewNames returns the names of a snapshot's files.
func NewNames(files *source.Files) *Names { return &Names{files, string(files.Here())} }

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
func (n *Names) Real(name string) string { return filepath.ToSlash(n.files.Real(name)) }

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
		if n.files.Has(path.Join(folder, ".git")) {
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
