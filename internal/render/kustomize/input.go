package kustomize

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/slipway-lint/slipway/internal/cache"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/parallel"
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

// tree is the files as one build reads them.
type tree struct {
	files *source.Files
	cache *cache.Cache
	*parsed
}

// parsed is what the builds of one snapshot share. Each still asks for the files itself, so that its record is whole.
type parsed struct {
	inputs         parallel.Memo[string, *input]
	kustomizations parallel.Memo[*input, *kustomization]
	markers        parallel.Memo[string, marker]
}

func (t *tree) read(name string) (*input, error) {
	data, err := t.files.Read(name)
	if err != nil {
		return nil, err
	}
	return t.inputs.Get(name, func() *input { return t.newInput(name, data) }), nil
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

// join names what a kustomization in dir means by reference. kustomize resolves links in dir
// first, so ".." leads out of a link's target, not back to where the link is.
func (t *tree) join(dir, reference string) string {
	target := filepath.Clean(filepath.FromSlash(reference))
	if !filepath.IsAbs(target) {
		target = filepath.Join(t.files.Real(dir), target)
		if name := path.Join(dir, filepath.ToSlash(reference)); t.files.Real(name) == t.files.Real(filepath.ToSlash(target)) {
			return name
		}
	}
	if relative, err := filepath.Rel(t.files.Real("."), target); err == nil {
		target = relative
	}
	return filepath.ToSlash(target)
}

// within reports whether name is dir or lies below it, links resolved.
func (t *tree) within(name, dir string) bool {
	relative, err := filepath.Rel(t.files.Real(dir), t.files.Real(name))
	return err == nil && filepath.IsLocal(relative)
}

// lacks says nothing of what lies outside the repository.
func (t *tree) lacks(name string) bool {
	_, err := t.read(name)
	return errors.Is(err, fs.ErrNotExist)
}
