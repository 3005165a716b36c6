package settings

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/workdir"
)

// maxFileSize bounds a settings file, in bytes.
const maxFileSize = 1 << 20

// Find reads the nearest settings file above each path, once each.
func Find(input *source.Files, paths []string) ([]*File, error) {
	var files []*File
	for _, path := range paths {
		name, ok := input.FindUpward(path, FileName)
		if !ok || slices.ContainsFunc(files, func(f *File) bool { return f.Name == name }) {
			continue
		}
		file, err := Load(input, name)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// Load reads one settings file. It comes with the manifests and is trusted no more than they
// are, so neither it nor a path in it may lead out of its repository.
func Load(input *source.Files, name string) (*File, error) {
	here := input.Here()
	dir := filepath.Dir(here.Abs(name))
	boundary := input.Boundary(dir)
	data, err := input.Within(string(boundary)).Read(name)
	if err != nil {
		return nil, err
	}
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB for settings", name, maxFileSize>>20)
	}
	file, err := Parse(name, data)
	if err != nil {
		return nil, err
	}
	file.dir = dir
	for _, path := range file.paths() {
		absolute := workdir.Dir(dir).Abs(string(*path))
		if !boundary.Holds(input.Real(absolute)) {
			return nil, fmt.Errorf("%s: %q leads outside the repository; only a flag may name such a path", name, *path)
		}
		if *path = Path(here.Rel(absolute)); *path == EmptyCluster {
			*path = "./" + *path
		}
	}
	return file, nil
}

func (f *File) scopes() []*Scope {
	scopes := []*Scope{&f.Scope}
	for i := range f.Overrides {
		scopes = append(scopes, &f.Overrides[i].Scope)
	}
	// These share their lists with the file.
	for _, name := range slices.Sorted(maps.Keys(f.Clusters)) {
		scopes = append(scopes, f.Clusters[name].scope())
	}
	return scopes
}

// Paths returns the names of the files and folders that the settings refer to.
func (f *File) Paths() []string {
	var names []string
	for _, path := range f.paths() {
		names = append(names, string(*path))
	}
	return names
}

// paths returns each path in the file.
func (f *File) paths() []*Path {
	var paths []*Path
	add := func(list List[Path], keyword Path) {
		for i := range list {
			if list[i] != keyword {
				paths = append(paths, &list[i])
			}
		}
	}
	if add(f.Policy, ""); f.Baseline != "" {
		paths = append(paths, &f.Baseline)
	}
	for _, scope := range f.scopes() {
		add(scope.Cluster, EmptyCluster)
		add(scope.Values, "")
		add(scope.Schemas, "")
		for _, set := range slices.Sorted(maps.Keys(scope.ValueSets)) {
			add(scope.ValueSets[set], "")
		}
	}
	return paths
}

// Dir returns the folder that the file's paths start from.
func (f *File) Dir() workdir.Dir { return workdir.Dir(f.dir) }
