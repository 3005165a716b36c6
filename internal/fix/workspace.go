package fix

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/fix/edit"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/vendored"
	"github.com/slipway-lint/slipway/internal/workdir"
)

var (
	errComputed  = errors.New("the field is not written as plain text, but comes of a template, an alias, an instruction or an encrypted file")
	errStream    = errors.New("it was not read from a file")
	errVendored  = errors.New("the file is vendored")
	errTemplate  = errors.New("the file is a Helm template")
	errEncrypted = errors.New("the file is encrypted")
	errElsewhere = errors.New("the file lies outside this work tree: behind a link, in a submodule or in another checkout")
	errEncoding  = errors.New("the file's encoding cannot be kept")
)

// workspace knows files by their real paths, since links can give one file several names.
type workspace struct {
	here  workdir.Dir
	input *source.Files
	// repositories are the real paths of the work trees that the PATHs lie in. "" stands for none.
	repositories []string
	// names returns the names under which the bundles read each file.
	names func() map[string][]string
	// twins returns the one path that stands for each of the hard links among the inputs.
	twins func() map[string]string
}

func newWorkspace(linter *session.Session, loaded *bundle.Tree) *workspace {
	w := &workspace{here: linter.Settings.Here, input: linter.Snapshot.Files()}
	for _, location := range linter.Locations(linter.Snapshot) {
		w.repositories = append(w.repositories, w.repositoryOf(location))
	}
	w.twins = sync.OnceValue(func() map[string]string { return hardLinks(w.here, loaded) })
	w.names = sync.OnceValue(func() map[string][]string {
		read, names := map[string]bool{}, map[string][]string{}
		for _, b := range loaded.Bundles {
			for _, name := range b.Inputs {
				read[name] = true
			}
		}
		for name := range read {
			path := w.pathOf(name)
			names[path] = append(names[path], name)
		}
		return names
	})
	return w
}

func (w *workspace) repositoryOf(name string) string {
	if root, ok := w.input.Repository(name); ok {
		return w.input.Real(string(root))
	}
	return ""
}

func (w *workspace) pathOf(name string) string {
	path := w.input.Real(name)
	return cmp.Or(w.twins()[path], path)
}

func (w *workspace) overlay(edited map[string]File) map[string][]byte {
	overlay := map[string][]byte{}
	for path, f := range edited {
		overlay[w.here.Rel(path)] = f.After
		for _, name := range w.names()[path] {
			overlay[name] = f.After
		}
	}
	return overlay
}

func (t *tree) changedFiles() []File {
	var files []File
	for _, path := range slices.Sorted(maps.Keys(t.edited)) {
		if f := t.edited[path]; !bytes.Equal(f.Before, f.After) {
			files = append(files, f)
		}
	}
	return files
}

// tree is the input with some files edited, and what a lint made of it.
type tree struct {
	*session.Result
	*workspace
	// edited holds the files that differ, by path.
	edited map[string]File
	// files holds those that were opened, by name and by path.
	files   map[string]*file
	objects func() *census
}

func (w *workspace) newTree(result *session.Result, edited map[string]File) *tree {
	return &tree{
		Result: result, workspace: w, edited: edited, files: map[string]*file{},
		objects: sync.OnceValue(func() *census { return newCensus(result.Tree) }),
	}
}

// file is one that may be edited, unless refusal says why not.
type file struct {
	*edit.File
	path     string
	data     []byte
	encoding source.Encoding
	refusal  error
}

func byPath(a, b *file) int { return strings.Compare(a.path, b.path) }

// open returns the file at a place, if the place may be edited.
func (t *tree) open(place manifest.Place) (*file, error) {
	name := place.Key.File
	if t.input.IsStream(name) {
		return nil, errStream
	}
	if !place.Literal || !place.Exact {
		return nil, errComputed
	}
	if t.files[name] == nil {
		path := t.pathOf(name)
		if t.files[path] == nil {
			t.files[path] = &file{path: path}
			t.files[path].refusal = t.read(t.files[path], name)
		}
		t.files[name] = t.files[path]
	}
	return t.files[name], t.files[name].refusal
}

func (t *tree) read(f *file, name string) error {
	data, err := t.Tree.Sources.Read(name)
	if err != nil {
		return err
	}
	text, encoding := source.Decode(data)
	f.File, f.data, f.encoding = edit.NewFile(text), data, encoding
	switch {
	case strings.Contains(filepath.ToSlash(f.path), "/"+vendored.Dir+"/"):
		return errVendored
	case !slices.Contains(t.repositories, "") && !slices.Contains(t.repositories, t.repositoryOf(t.input.Real(name))):
		return errElsewhere
	case t.isTemplate(f.path):
		return errTemplate
	case f.IsEncrypted():
		return errEncrypted
	case !bytes.Equal(encode(text, encoding), data):
		return errEncoding
	}
	return nil
}

// isTemplate also knows a chart's template that a kustomization takes for a plain file.
func (w *workspace) isTemplate(path string) bool {
	for dir := range workdir.Upward(filepath.Dir(path)) {
		if filepath.Base(dir) == "templates" && w.input.Has(filepath.Join(filepath.Dir(dir), "Chart.yaml")) {
			return true
		}
	}
	return false
}

// entryAt returns the field whose key is at a place.
func (t *tree) entryAt(place manifest.Place, key string) (*file, edit.Entry, error) {
	in, err := t.open(place)
	if err != nil {
		return nil, edit.Entry{}, err
	}
	entry, err := in.KeyAt(place.Key.Line, place.Key.Column)
	if err == nil && !strings.EqualFold(entry.Key(), key) {
		err = errComputed
	}
	return in, entry, err
}

func encode(text string, encoding source.Encoding) []byte {
	order := unicode.LittleEndian
	switch encoding {
	case source.UTF8:
		return []byte(text)
	case source.UTF8WithBOM:
		return []byte("\xef\xbb\xbf" + text)
	case source.UTF16BE:
		order = unicode.BigEndian
	case source.UTF16LE:
	}
	// The text was decoded from UTF-16, so it has a spelling in it.
	data, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	return data
}
