package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/report"
	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/vendored"
	"github.com/slipway-lint/slipway/internal/workdir"
)

// spareInputs refuses an output that would replace an input of the run, or a manifest under its PATHs.
func spareInputs(command *cobra.Command, linter *session.Session, tree *bundle.Tree, outputs []output) error {
	for _, output := range outputs {
		old, ok := findOccupant(linter.Settings.Here, output.file)
		if !ok {
			continue
		}
		stdin, isFile := command.InOrStdin().(*os.File)
		isRead := linter.Snapshot.IsStream(source.Stdin)
		if isFile && isRead && isOpenOn(stdin, old.info) || old.isRendered(tree) || old.isConfiguration(linter) {
			return fmt.Errorf("--output: %s is an input of this run; name another file", output.file)
		}
		if old.isUnder(linter.Paths, tree) && old.steersBuilds() {
			return fmt.Errorf("--output: %s is among the manifests that this run checks; name another file", output.file)
		}
	}
	return nil
}

// occupant is a file that an output would replace.
type occupant struct {
	here workdir.Dir
	// paths are absolute: as it was named, and with links resolved.
	paths []string
	info  fs.FileInfo
	text  []byte
}

// findOccupant passes over what may go wherever it lies: an earlier report, which a chart around it
// reads like any file, and an empty file that was made to take one.
func findOccupant(here workdir.Dir, name string) (occupant, bool) {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return occupant{}, false
	}
	old := occupant{here: here, paths: []string{here.Abs(name), workdir.Real(here.Abs(name))}, info: info}
	// One that cannot be read is judged by its name.
	old.text, _ = os.ReadFile(name)
	return old, !report.Recognize(old.text) && (info.Size() > 0 || old.endsIn(".yaml", ".yml"))
}

func (o occupant) endsIn(endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		return slices.ContainsFunc(o.paths, func(path string) bool { return strings.HasSuffix(path, ending) })
	})
}

func (o occupant) is(name string) bool {
	info, err := os.Stat(name)
	return err == nil && os.SameFile(info, o.info)
}

func (o occupant) liesIn(name string) bool {
	return slices.ContainsFunc(o.paths, workdir.Dir(workdir.Real(o.here.Abs(name))).Holds)
}

func (o occupant) isRendered(tree *bundle.Tree) bool {
	isVendored := func(path string) bool { return strings.Contains(filepath.ToSlash(path), "/"+vendored.Dir+"/") }
	return slices.ContainsFunc(o.paths, isVendored) ||
		slices.ContainsFunc(tree.Bundles, func(b *bundle.Bundle) bool { return slices.ContainsFunc(b.Inputs, o.is) })
}

// isConfiguration reports whether it is named as a PATH, by a flag or by the settings, or is read
// from a folder that a flag or the settings name.
func (o occupant) isConfiguration(linter *session.Session) bool {
	config := linter.Settings
	named := append(config.Policy.Strings(), linter.BaselineName)
	flagged := config.For(linter.Paths[0])
	named = slices.Concat(named, flagged.ClusterPaths(), flagged.ValueFiles(), flagged.Schemas.Strings())
	for _, file := range config.Files {
		named = slices.Concat(named, []string{file.Name}, file.ClusterPaths(), file.ValueFiles(), file.Schemas.Strings())
		for _, override := range file.Overrides {
			named = slices.Concat(named, override.ClusterPaths(), override.ValueFiles(), override.Schemas.Strings())
		}
	}
	return slices.ContainsFunc(linter.Paths, o.is) || slices.ContainsFunc(named, func(name string) bool {
		return o.is(name) || name != "" && o.liesIn(name) && o.endsIn(".yaml", ".yml", ".json", ".rego")
	})
}

func (o occupant) isUnder(paths []string, tree *bundle.Tree) bool {
	return slices.ContainsFunc(paths, o.liesIn) || slices.ContainsFunc(tree.Files, func(file bundle.File) bool { return o.is(file.Name) })
}

// steersBuilds is true for a manifest, for YAML that may be a part of one, and for the rules that hide one.
func (o occupant) steersBuilds() bool {
	return o.endsIn(".yaml", ".yml", "Kustomization", ".gitignore", ".sourceignore", ".helmignore") ||
		manifest.Read(o.paths[0], o.text, manifest.Kubectl).LooksLikeManifest
}
