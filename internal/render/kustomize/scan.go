package kustomize

import (
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
)

// References are what one kustomization names. Remote ones are left out.
type References struct {
	// File is the kustomization itself.
	File        string
	IsComponent bool
	// Dirs are its bases, components and charts.
	Dirs []string
	// Files are its resources, patches, generator inputs and settings.
	Files []string
	// Resources are those of Files that hold its objects.
	Resources []string
}

// Scan reads the kustomization in dir without building it, and reports whether there is one.
// Of one that is broken it gives what can be read.
func Scan(files *source.Files, dir string) (References, bool) {
	s := scanner{tree: &tree{files: files, parsed: &parsed{}}, dir: dir}
	k := s.kustomizationIn(dir)
	if k == nil {
		return References{}, false
	}
	s.File, s.IsComponent = k.name, k.Kind == types.ComponentKind
	s.add(slices.Concat(k.Resources, k.Bases)...)
	s.Resources = slices.Clone(s.Files)
	s.add(slices.Concat(k.Components, k.Crds, k.Configurations)...)
	s.add(k.OpenAPI["path"])
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) {
		s.add(patch.Path)
	}
	for _, field := range []string{"patchesStrategicMerge", "patches"} {
		s.add(k.at(field).value.Texts()...)
	}
	for _, field := range []string{"replacements", "configMapGenerator", "secretGenerator", "helmCharts"} {
		for _, entry := range k.at(field).value.Items() {
			s.addNamedBy(entry)
		}
	}
	for _, chart := range chartsOf(&k.Kustomization) {
		if name := s.join(dir, chart.folder()); s.files.IsFolder(name) {
			s.Dirs = append(s.Dirs, name)
		}
	}
	for _, entry := range slices.Concat(k.Generators, k.Transformers, k.Validators) {
		s.addPlugin(entry)
	}
	return s.References, true
}

type scanner struct {
	*tree
	References
	dir string
}

func (s *scanner) add(references ...string) {
	for _, reference := range references {
		if _, _, remote := ParseRemote(reference); remote || reference == "" || isInline(reference) {
			continue
		}
		if name := s.join(s.dir, reference); s.files.IsFolder(name) {
			s.Dirs = append(s.Dirs, name)
		} else {
			s.Files = append(s.Files, name)
		}
	}
}

// addNamedBy adds the files that a generator, a chart or a plugin's settings name.
func (s *scanner) addNamedBy(entry manifest.Value) {
	for _, field := range []string{"path", "env", "valuesFile", "targetFilePath"} {
		s.add(entry.Get(field).Text())
	}
	for _, field := range []string{"paths", "envs", "additionalValuesFiles"} {
		s.add(entry.Get(field).Texts()...)
	}
	for _, file := range entry.Get("files").Texts() {
		_, reference := splitFileSource(file)
		s.add(reference)
	}
	for _, replacement := range entry.Get("replacements").Items() {
		s.add(replacement.Get("path").Text())
	}
}

func (s *scanner) addPlugin(entry string) {
	s.add(entry)
	in := s.newInput("", []byte(entry))
	if !isInline(entry) {
		var err error
		if in, err = s.read(s.join(s.dir, entry)); err != nil {
			return
		}
	}
	documents, _ := in.documents()
	for _, document := range documents {
		s.addNamedBy(document.value)
	}
}

// isInline tells a document from a path, in the fields that take either.
func isInline(entry string) bool {
	return strings.Contains(strings.TrimSpace(entry), "\n") || strings.HasPrefix(entry, "{")
}

// splitFileSource reads a generator's "key=path" or "path".
func splitFileSource(entry string) (key, reference string) {
	if key, reference, found := strings.Cut(entry, "="); found {
		return key, reference
	}
	return path.Base(entry), entry
}
