package apiserver

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

// maxSchemaBytes is well above the OpenAPI document of a cluster with a thousand CRDs.
const maxSchemaBytes = 256 << 20

// Schemas are those that the user supplies beside the built-in ones.
type Schemas struct {
	files       *source.Files
	definitions []*manifest.Object
	// published holds the schemas that come without a CRD. Each is made into one when it is needed.
	published map[schema.GroupVersionKind]publishedSchema
	// catalog holds the paths of JSON schemas by the lowercase names that kubeconform looks for.
	catalog map[string]string
	made    parallel.Memo[schema.GroupVersionKind, *manifest.Object]
}

// LoadSchemas reads CRDs, saved OpenAPI documents and folders of JSON schemas.
func LoadSchemas(files *source.Files, paths []string) (*Schemas, error) {
	s := &Schemas{files: files, published: map[schema.GroupVersionKind]publishedSchema{}, catalog: map[string]string{}}
	for _, path := range paths {
		if err := s.loadPath(path); err != nil {
			return nil, fmt.Errorf("schemas %s: %w", filepath.ToSlash(path), err)
		}
	}
	return s, nil
}

// Definitions returns the CRDs among the schemas. A nil Schemas has none.
func (s *Schemas) Definitions() []*manifest.Object {
	if s == nil {
		return nil
	}
	return s.definitions
}

// Describes reports whether an OpenAPI document or a JSON schema, which are no CRDs, gives the kind.
func (s *Schemas) Describes(gvk schema.GroupVersionKind) bool { return s.definitionOf(gvk) != nil }

// ClusterScoped reports whether a saved OpenAPI document serves the kind outside namespaces.
func (s *Schemas) ClusterScoped(gvk schema.GroupVersionKind) bool {
	return s != nil && s.published[gvk].clusterScoped
}

func (s *Schemas) loadPath(root string) error {
	kind, err := s.files.Kind(root)
	found := false
	switch kind {
	case source.Regular:
		found, err = s.loadFile(root)
	case source.Folder:
		err = s.files.Walk(root, func(below string, kind source.Kind) error {
			switch {
			case kind == source.Folder && strings.HasPrefix(filepath.Base(below), "."):
				return fs.SkipDir
			case kind != source.Regular || !slices.Contains([]string{".json", ".yaml", ".yml"}, filepath.Ext(below)):
				return nil
			}
			gave, err := s.loadFile(filepath.Join(root, below))
			found = found || gave
			return err
		})
	}
	if err == nil && !found {
		return errors.New("found no CRD, OpenAPI document or JSON schema named like kind_version.json")
	}
	return err
}

// catalogName matches the files of a kubeconform catalog: kind_v1.json, kind-group-v1.json.
const catalogName = `^[a-z0-9]+([-_][a-z0-9.-]+)?[-_]v\d+((alpha|beta)\d*)?\.json$`

// loadFile reports whether a file gave any schema. A catalog holds thousands, so those are read late.
func (s *Schemas) loadFile(path string) (bool, error) {
	name := strings.ToLower(filepath.Base(path))
	if pattern(catalogName).MatchString(name) && !s.isDocumentOrManifest(path) {
		folder := strings.ToLower(filepath.Base(filepath.Dir(s.files.Real(path))))
		s.catalog[folder+"/"+name] = path
		// A folder named like an API group holds the schemas of that group alone.
		if !pattern(`^[a-z][a-z0-9.-]*\.[a-z]{2,}$`).MatchString(folder) {
			s.catalog[name] = path
		}
		return true, nil
	}
	data, err := s.files.Skim(path, maxSchemaBytes)
	if err != nil {
		return false, err
	}
	if document := parseDocument(data); document["swagger"] != nil || document["openapi"] != nil {
		s.addPublished(document)
		return true, nil
	}
	file := manifest.Read(filepath.ToSlash(path), data, manifest.Kubectl)
	before := len(s.definitions)
	for _, object := range file.Objects {
		if object.GVK().GroupKind() == crdKind {
			s.definitions = append(s.definitions, object)
		}
	}
	for _, problem := range file.Problems {
		if problem.Refused && problem.Rule != ruleid.NotAnObject {
			return false, fmt.Errorf("%s: %s", problem.At, problem.Message)
		}
	}
	return len(s.definitions) > before, nil
}

// isDocumentOrManifest tells by its first bytes that a file is no JSON schema, whatever its name.
func (s *Schemas) isDocumentOrManifest(path string) bool {
	file, _, err := s.files.Open(path)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }()
	start := make([]byte, 256)
	length, _ := file.Read(start)
	return pattern(`^\W*\{\s*"(openapi|swagger|components|definitions|info|apiVersion|kind)"`).Match(start[:length])
}

// parseDocument returns a file that is one JSON mapping or an OpenAPI document in YAML, or else nil.
func parseDocument(data []byte) map[string]any {
	var document map[string]any
	if json.Unmarshal(data, &document) == nil || !pattern(`(?m)^(swagger|openapi):`).Match(data) {
		return document
	}
	if converted, err := yaml.YAMLToJSON(data); err != nil || json.Unmarshal(converted, &document) != nil {
		return nil
	}
	return document
}

// definitionOf returns a CRD made from the published or catalogued schema of a kind, or nil.
func (s *Schemas) definitionOf(gvk schema.GroupVersionKind) *manifest.Object {
	if s == nil || len(s.published)+len(s.catalog) == 0 {
		return nil
	}
	return s.made.Get(gvk, func() *manifest.Object {
		if published, ok := s.published[gvk]; ok {
			return published.asDefinition(gvk)
		}
		kind := strings.ToLower(gvk.Kind)
		shortGroup, _, _ := strings.Cut(gvk.Group, ".")
		for _, name := range []string{
			gvk.Group + "/" + kind + "_", gvk.Group + "/" + kind + "-" + shortGroup + "-",
			kind + "-" + gvk.Group + "-", kind + "-" + shortGroup + "-", kind + "_",
		} {
			if path, ok := s.catalog[name+gvk.Version+".json"]; ok {
				data, _ := s.files.Skim(path, maxSchemaBytes)
				if document := parseDocument(data); document != nil {
					return publishedSchema{document: document, root: document, openByDefault: true}.asDefinition(gvk)
				}
			}
		}
		return nil
	})
}
