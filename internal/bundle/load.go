package bundle

import (
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/schemas"
)

// Settings are what rendering depends on. They may differ from path to path.
type Settings struct {
	Version schemas.Version
	// Applier and Namespace are empty unless they were asked for.
	Applier   Applier
	Namespace string
	// ReleaseName, ValueFiles and SetValues are for charts, as in Helm.
	ReleaseName string
	ValueFiles  []string
	SetValues   []string
}

// Request says what to load.
type Request struct {
	// Paths are files, folders and source.Stdin, whose text is in Overlay.
	Paths []string
	// Overlay replaces files by name.
	Overlay map[string][]byte
	// Roots are folders to take as bundles of their own, whatever includes them.
	Roots []string
	// Excluded reports whether a walk must pass over a file or folder. It may be nil.
	Excluded func(path string) bool
	// SettingsFor returns the settings of the bundle at a path.
	SettingsFor func(path string) Settings
	// CacheDir is where results may be kept between runs, or empty for nowhere.
	CacheDir string
	// Progress is told how many bundles are rendered, out of how many. It may be nil.
	Progress func(done, total int)
}

// Load finds and renders the bundles under the paths. A broken manifest is a finding of its
// bundle; the error is for a path that cannot be read.
func Load(_ context.Context, request Request) (*Tree, error) {
	tree := &Tree{Sources: source.NewFiles(source.Config{Overlay: request.Overlay})}
	for stage, root := range request.Paths {
		settings := request.SettingsFor(root)
		loose := &Bundle{
			Name: root, Path: root, Stage: stage,
			Applier: cmp.Or(settings.Applier, Kubectl), Namespace: cmp.Or(settings.Namespace, "default"),
		}
		err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name)) {
				return err
			}
			data, err := tree.Sources.Read(name)
			file := manifest.Read(name, data, manifest.Kubectl)
			loose.Objects, loose.Inputs = append(loose.Objects, file.Objects...), append(loose.Inputs, name)
			for _, problem := range file.Problems {
				loose.Findings = append(loose.Findings, finding.FromProblem(problem))
			}
			tree.Files = append(tree.Files, File{Name: name, Role: "manifest", Used: true})
			return err
		})
		if err != nil {
			return nil, err
		}
		tree.Bundles = append(tree.Bundles, loose)
	}
	return tree, nil
}

// ReadObjects returns the objects in files and folders that describe the cluster, not the input.
func ReadObjects(ctx context.Context, paths []string) ([]*manifest.Object, error) {
	tree, err := Load(ctx, Request{Paths: paths, SettingsFor: func(string) Settings { return Settings{} }})
	if err != nil {
		return nil, err
	}
	var objects []*manifest.Object
	for _, found := range tree.Bundles {
		objects = append(objects, found.Objects...)
	}
	return objects, nil
}
