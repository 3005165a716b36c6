package bundle

import (
	"os"
	"path"
	"slices"
	"sync"

	"github.com/slipway-lint/slipway/internal/source/walk"
)

// Reads reports whether a change to the named file, its deletion included, may change the bundle.
func (b *Bundle) Reads(name string) bool {
	if _, found := slices.BinarySearch(b.Inputs, name); found || b.names == nil {
		return found
	}
	return b.lost(name) || b.Sync != nil && b.Sync.Parent != nil && b.Sync.Parent.shapesDeclarations(name)
}

// lost reports whether a file that the bundle would take is gone or empty. One that was added is
// among its inputs.
func (b *Bundle) lost(name string) bool {
	holds := func(dir string) bool { return walk.Within(b.names.Absolute(name), dir) }
	if !slices.ContainsFunc(b.gathers, holds) || slices.ContainsFunc(b.leaves, holds) {
		return false
	}
	info, err := os.Stat(name)
	return (err != nil || info.Size() == 0) && (b.Release != nil || walk.IsManifestName(name))
}

// shapesDeclarations reports whether a file may change any object of the bundle, as a patch, a
// kustomization or values do. A file of objects changes only its own.
func (b *Bundle) shapesDeclarations(name string) bool {
	return b.Reads(name) && !b.lost(name) && !b.objectFiles()[name]
}

// track sorts the inputs of a bundle, and readies it for Reads.
func (l *loader) track(b *Bundle) {
	inputs := make([]string, 0, len(b.Inputs))
	for _, input := range b.Inputs {
		if _, isOverlaid := l.Overlay[input]; !isOverlaid {
			input = l.names.Of(input)
		}
		inputs = append(inputs, input)
		// A change to a linked file shows under the name of its target.
		if target := l.names.Real(input); target != l.names.Absolute(input) {
			inputs = append(inputs, l.names.Of(target))
		}
	}
	slices.Sort(inputs)
	b.Inputs, b.names = slices.Compact(inputs), l.names
	b.objectFiles = sync.OnceValue(func() map[string]bool {
		files := map[string]bool{}
		for _, object := range b.Objects {
			file := object.Locate(nil).Key.File
			// A generated object is written in its kustomization, which shapes the others too.
			files[file] = !slices.Contains(kustomizationFiles, path.Base(file))
		}
		return files
	})
}

// fence keeps a bundle of loose files from taking a deletion in another's folder for its own.
func (l *loader) fence(plain, all []*Bundle) {
	var owned []string
	for _, b := range all {
		owned = append(owned, l.names.Absolute(b.Path))
	}
	for _, r := range l.catalog.recipes {
		if r != nil {
			owned = append(owned, l.names.Absolute(r.dir))
		}
	}
	for _, b := range plain {
		if len(b.gathers) == 0 || b.Release != nil {
			continue
		}
		for _, dir := range owned {
			if dir != b.gathers[0] && walk.Within(dir, b.gathers[0]) {
				b.leaves = append(b.leaves, dir)
			}
		}
	}
}
