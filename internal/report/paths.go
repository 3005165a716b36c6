package report

import (
	"path/filepath"

	"github.com/slipway-lint/slipway/internal/source"
)

// repositoryPaths names files as a code host does: from the repository's root, with links resolved.
type repositoryPaths struct {
	files *source.Files
	root  string
	known map[string]string
}

func newRepositoryPaths(report *Report) repositoryPaths {
	return repositoryPaths{files: report.Sources, root: report.Sources.Real(report.RepositoryRoot), known: map[string]string{}}
}

func (p repositoryPaths) of(file string) string {
	if file == source.Stdin {
		return file
	}
	name, ok := p.known[file]
	if !ok {
		name = file
		if relative, err := filepath.Rel(p.root, p.files.Real(file)); err == nil {
			name = filepath.ToSlash(relative)
		}
		p.known[file] = name
	}
	return name
}
