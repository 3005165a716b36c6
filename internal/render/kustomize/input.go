package kustomize

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/slipway-lint/slipway/internal/cache"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
)

// input is a text that a build reads. What is worked out from it is worked out once, when it is needed.
type input struct {
	name   string
	data   []byte
	digest [sha256.Size]byte
	// manifests reads it as a resource file, and documents as any other.
	manifests func() *manifest.File
	documents func() ([]spot, []manifest.Problem)
	// objects finds a resource by its identity.
	objects func() map[string]spot
	whole   func() *markable
	// slim is the text without its CRD schemas, and heldSchemas are those.
	slim        func() *slimText
	heldSchemas func() []any
}

// tree is the files of one run.
type tree struct {
	files          *source.Files
	cache          *cache.Cache
	inputs         memo[*input]
	kustomizations memo[*kustomization]
	realPaths      memo[string]
}

// memo works out one result for each name.
type memo[T any] struct{ results sync.Map }

func (m *memo[T]) get(name string, work func() (T, error)) (T, error) {
	result, ok := m.results.Load(name)
	if !ok {
		result, _ = m.results.LoadOrStore(name, sync.OnceValues(work))
	}
	return result.(func() (T, error))()
}

func (t *tree) read(name string) (*input, error) {
	return t.inputs.get(name, func() (*input, error) {
		data, err := t.files.Read(name)
		if err != nil {
			return nil, err
		}
		return t.newInput(name, data), nil
	})
}

func (t *tree) newInput(name string, data []byte) *input {
	in := &input{name: name, data: data, digest: sha256.Sum256(data)}
	in.manifests = sync.OnceValue(func() *manifest.File { return manifest.Read(name, data, manifest.Kustomize) })
	in.documents = sync.OnceValues(func() ([]spot, []manifest.Problem) { return parse(name, data, manifest.Kustomize) })
	in.objects = sync.OnceValue(func() map[string]spot {
		objects := map[string]spot{}
		for _, object := range in.manifests().Objects {
			objects[identityOf(object.Root())] = spotOf(object)
		}
		return objects
	})
	in.whole = sync.OnceValue(func() *markable { return newMarkable(normalized(data), nil) })
	in.slim = sync.OnceValue(func() *slimText { return holdSchemas(in) })
	in.heldSchemas = sync.OnceValue(func() []any { return loadSchemas(in, t.cache) })
	return in
}

// inline returns the text that is written as a string at a spot.
func (t *tree) inline(text string, at spot) *input {
	in := t.newInput("", []byte(text))
	in.documents = sync.OnceValues(func() ([]spot, []manifest.Problem) {
		documents, problems := parse("", in.data, manifest.Kustomize)
		lines := strings.Split(text, "\n")
		for i := range documents {
			documents[i].origin = inlineOrigin{t.files, at, lines, documents[i].origin}
		}
		for i := range problems {
			inner := fixedOrigin{Key: problems[i].At, Value: problems[i].At}
			problems[i].At, problems[i].Other = inlineOrigin{t.files, at, lines, inner}.Locate(nil).Key, source.Position{}
		}
		return documents, problems
	})
	return in
}

func parse(name string, data []byte, dialect manifest.Dialect) ([]spot, []manifest.Problem) {
	documents, problems := manifest.Parse(name, data, dialect)
	spots := make([]spot, len(documents))
	for i, document := range documents {
		spots[i] = spot{document.Origin, document.Root}
	}
	return spots, problems
}

// real returns the absolute path of name with its links resolved, as far as it exists.
func (t *tree) real(name string) string {
	resolved, _ := t.realPaths.get(name, func() (string, error) {
		native := filepath.FromSlash(name)
		parent, base := path.Dir(name), path.Base(name)
		if info, err := os.Lstat(native); parent != name && base != ".." && (err != nil || info.Mode()&os.ModeSymlink == 0) {
			return filepath.Join(t.real(parent), base), nil
		}
		absolute, _ := filepath.Abs(native)
		if target, err := filepath.EvalSymlinks(absolute); err == nil {
			return target, nil
		}
		return absolute, nil
	})
	return resolved
}

// join names what a kustomization in dir means by reference. kustomize resolves links in dir
// first, so ".." leads out of a link's target, not back to where the link is.
func (t *tree) join(dir, reference string) string {
	target := filepath.Clean(filepath.FromSlash(reference))
	if !filepath.IsAbs(target) {
		target = filepath.Join(t.real(dir), target)
		if name := path.Join(dir, filepath.ToSlash(reference)); t.real(name) == t.real(filepath.ToSlash(target)) {
			return name
		}
	}
	if relative, err := filepath.Rel(t.real("."), target); err == nil {
		target = relative
	}
	return filepath.ToSlash(target)
}

// within reports whether name is dir or lies below it, links resolved.
func (t *tree) within(name, dir string) bool {
	relative, err := filepath.Rel(t.real(dir), t.real(name))
	return err == nil && filepath.IsLocal(relative)
}

// lacks says nothing of what lies outside the repository.
func (t *tree) lacks(name string) bool {
	_, err := t.read(name)
	return errors.Is(err, fs.ErrNotExist)
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}
