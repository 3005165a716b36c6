package report

import (
	"path/filepath"

	"github.com/slipway-lint/slipway/internal/source"
)

// repositoryPaths names files as a code host does: from the repository's root, with links resolved.
type repositoryPaths struct {
	root  string
	known map[string]string
}

func newRepositoryPaths(root string) repositoryPaths {
	return repositoryPaths{root: realPath(root), known: map[string]string{}}
}

func (p repositoryPaths) of(file string) string {
	if file == source.Stdin {
		return file
	}
	name, ok := p.known[file]
	if !ok {
		name = file
		if relative, err := filepath.Rel(p.root, realPath(filepath.FromSlash(file))); err == nil {
			name = filepath.ToSlash(relative)
		}
		p.known[file] = name
	}
	return name
}

// realPath makes name absolute and resolves its links, as far as it exists.
func realPath(name string) string {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return name
	}
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	if parent := filepath.Dir(absolute); parent != absolute {
		return filepath.Join(realPath(parent), filepath.Base(absolute))
	}
	return absolute
}
