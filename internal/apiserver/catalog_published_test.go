package apiserver

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/schemas"
	"github.com/slipway-lint/slipway/schemas/catalog"
)

var publishedFolder = flag.String("published", "", "a `folder` with PROJECT/crds and PROJECT/examples, to hold the catalogue against")

// TestCatalogAgreesWithPublishedCRDs judges each example, and one mutation of each sort at each of its
// fields, by the project's own CRD and by the catalogue.
func TestCatalogAgreesWithPublishedCRDs(t *testing.T) {
	if *publishedFolder == "" {
		t.Skip("it needs the projects' files: pass -published")
	}
	projects, err := os.ReadDir(*publishedFolder)
	if err != nil {
		t.Fatal(err)
	}
	for _, project := range projects {
		t.Run(project.Name(), func(t *testing.T) {
			c := comparison{T: t, server: New(schemas.Newest(), nil), definitions: map[schema.GroupKind]*manifest.Object{}, tried: map[string]bool{}}
			for _, crd := range objectsBelow(t, filepath.Join(*publishedFolder, project.Name(), "crds")) {
				c.addDefinition(crd)
			}
			for _, example := range objectsBelow(t, filepath.Join(*publishedFolder, project.Name(), "examples")) {
				c.try(example)
			}
			t.Logf("%d examples (%d valid ones get a warning), %d objects in all, %d refused: %d get an error, %d more a warning or note",
				c.examples, c.warned, c.objects, c.refused, c.errors, c.doubts)
		})
	}
}

type comparison struct {
	*testing.T
	server      *Server
	definitions map[schema.GroupKind]*manifest.Object
	// tried holds the fields that have been mutated, so that a thousand like examples count once.
	tried                                              map[string]bool
	examples, warned, objects, refused, errors, doubts int
}

func objectsBelow(t *testing.T, folder string) (objects []*manifest.Object) {
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !strings.HasSuffix(path, "ml") {
			return err
		}
		data, err := os.ReadFile(path)
		objects = append(objects, manifest.Read(path, data, manifest.Kubectl).Objects...)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

func (c *comparison) addDefinition(crd *manifest.Object) {
	spec := crd.Get("spec")
	kind := schema.GroupKind{Group: spec.Get("group").Text(), Kind: spec.Get("names", "kind").Text()}
	if known := catalog.FindAnyVersion(kind); known != nil {
		c.definitions[kind] = crd
		if known.Resource != spec.Get("names", "plural").Text() || known.Namespaced != (spec.Get("scope").Text() == "Namespaced") {
			c.Errorf("%s has another resource name or scope than %q, namespaced: %t", crd.Name(), known.Resource, known.Namespaced)
		}
	}
}

func (c *comparison) try(example *manifest.Object) {
	definition := c.definitions[example.GVK().GroupKind()]
	if definition == nil || catalog.Find(example.GVK()) == nil || !c.server.Judge(Request{Object: example, Definition: definition}).Checked {
		return
	}
	c.examples++
	isValid, worst := c.compare(example, "as it is")
	if !isValid {
		return
	}
	if worst.Severity() == finding.Warning {
		c.warned++
		c.Logf("warning: %s: %s", worst.At, worst.Message)
	}
	for _, key := range example.Root().Keys() {
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, key) {
			c.mutate(example, example.Get(key))
		}
	}
}

func (c *comparison) mutate(example *manifest.Object, at manifest.Value) {
	path := at.Path()
	if name := example.GVK().String() + pattern(`\[\d+\]`).ReplaceAllString(path.String(), ""); !path[len(path)-1].IsIndex && !c.tried[name] {
		c.tried[name] = true
		key := lastKey(path)
		for _, mutation := range slices.Sorted(maps.Keys(fieldMutations)) {
			changed := &manifest.Object{Content: runtime.DeepCopyJSON(example.Content), Origin: example.Origin}
			fieldMutations[mutation](changed.Root().At(parentOf(path)).Map(), key)
			c.compare(changed, fmt.Sprintf("%s %s", path, mutation))
		}
	}
	for _, key := range at.Keys() {
		c.mutate(example, at.Get(key))
	}
	for _, item := range at.Items() {
		c.mutate(example, item)
	}
}

var fieldMutations = map[string]func(parent map[string]any, key string){
	"left out": func(parent map[string]any, key string) { delete(parent, key) },
	"misspelt": func(parent map[string]any, key string) {
		parent[doubleALetter(key)] = parent[key]
		delete(parent, key)
	},
	"beside a new field": func(parent map[string]any, _ string) { parent["frobnicate"] = true },
	"of another type": func(parent map[string]any, key string) {
		if _, isText := parent[key].(string); isText {
			parent[key] = true
		} else {
			parent[key] = "yes"
		}
	},
	"with a slip in its value": func(parent map[string]any, key string) {
		switch value := parent[key].(type) {
		case string:
			parent[key] = doubleALetter(value)
		case int64:
			parent[key] = -1 - value
		case []any:
			parent[key] = append(value, value...)
		}
	},
	"with a wild value": func(parent map[string]any, key string) {
		switch parent[key].(type) {
		case string:
			parent[key] = "No such thing!"
		case int64:
			parent[key] = int64(1_000_000)
		case []any:
			parent[key] = []any{}
		}
	},
}

func doubleALetter(word string) string { return word[:(len(word)+1)/2] + word[max(0, len(word)-1)/2:] }

// compare returns whether the real CRD accepts an object, and the worst that the catalogue says of it.
func (c *comparison) compare(object *manifest.Object, change string) (isValid bool, worst finding.Finding) {
	request := Request{Object: object, Mode: Create}
	for _, found := range c.server.Judge(request).Findings {
		if found.Severity().Rank() > worst.Severity().Rank() {
			worst = found
		}
	}
	request.Definition = c.definitions[object.GVK().GroupKind()]
	isValid = !c.server.Judge(request).Refused
	c.objects++
	switch {
	case isValid && worst.Severity() == finding.Error:
		c.Errorf("false error, %s: %s: %s", change, worst.At, worst.Message)
	case isValid:
	case worst.Severity() == finding.Error:
		c.refused, c.errors = c.refused+1, c.errors+1
	case worst.Severity() != "":
		c.refused, c.doubts = c.refused+1, c.doubts+1
	default:
		c.refused++
	}
	return isValid, worst
}
