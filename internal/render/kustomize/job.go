package kustomize

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	kresource "sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/slipway-lint/slipway/internal/worker"
)

// The library knows each layer, each step's text and each other file by a number.
const (
	layerPrefix = "slipway-layer-"
	stepPrefix  = "slipway-step-"
	filePrefix  = "slipway-file-"
)

func virtualName(prefix string, number int) string { return prefix + strconv.Itoa(number) }

func virtualNumber(prefix, name string) (int, bool) {
	digits, ok := strings.CutPrefix(name, prefix)
	if !ok {
		return 0, false
	}
	number, err := strconv.Atoi(digits)
	return number, err == nil && number >= 0
}

// job is one run of the library.
type job struct {
	Root string
	// Files holds the texts by their virtual names. That of a layer is its kustomization.
	Files map[string]string
	// CustomSchema is true when a kustomization sets openapi.
	CustomSchema bool
	// Objects counts those in its resource files.
	Objects int
	// extraTime allows for the size of the input.
	extraTime time.Duration
}

type jobResult struct {
	Objects []builtObject
	Error   string
	// TooLarge is true when the library would have to take too many objects at once.
	TooLarge bool
}

type builtObject struct {
	JSON  []byte
	Marks []mark
	// MergesLists is true when kustomize knows the kind, and so merges its lists by key.
	MergesLists bool
	// Error says why the object cannot be written as JSON.
	Error string
}

var buildJob = worker.Define("kustomize", runLibrary)

func runLibrary(j job) jobResult {
	if j.Objects > smallRoot {
		if d := divide(j, partSize); d != nil && d.pays() {
			if result, ok := d.build(); ok {
				return result
			}
		}
	}
	if j.Objects > maxObjectsAtOnce {
		return jobResult{TooLarge: true}
	}
	return buildWhole(j)
}

func buildWhole(j job) jobResult {
	if j.CustomSchema {
		// The schema is a global of the library, and would outlive the build.
		openapi.ResetOpenAPI()
		defer openapi.ResetOpenAPI()
	}
	built, err := kustomize(j.Root, j.Files)
	if err != nil {
		return jobResult{Error: err.Error()}
	}
	var result jobResult
	for _, each := range built {
		result.Objects = append(result.Objects, export(each))
	}
	return result
}

func kustomize(root string, files map[string]string) ([]*kresource.Resource, error) {
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified
	options.LoadRestrictions = types.LoadRestrictionsNone
	built, err := krusty.MakeKustomizer(options).Run(virtualFiles{filesys.MakeEmptyDirInMemory(), files}, "/"+root)
	if err != nil {
		return nil, err
	}
	return built.Resources(), nil
}

func export(built *kresource.Resource) builtObject {
	var object builtObject
	top := built.YNode()
	object.Marks = takeMarks(top, markPrefix)
	// Only a merge needs the schema, and has then paid for reading it.
	merged := 0
	for _, mark := range object.Marks {
		if mark.Identity != "" {
			merged++
		}
	}
	if merged > 1 {
		object.MergesLists = openapi.SchemaForResourceType(kyaml.TypeMeta{APIVersion: built.GetApiVersion(), Kind: built.GetKind()}) != nil
	}
	annotations := fieldOf(top, "metadata", "annotations")
	object.Marks = append(object.Marks, takeMarks(annotations, annotationDomain+markPrefix)...)
	slices.SortFunc(object.Marks, func(a, b mark) int { return a.Step - b.Step })
	var err error
	if annotations.Kind != 0 && len(annotations.Content) == 0 {
		err = built.SetAnnotations(nil)
	}
	if err == nil {
		object.JSON, err = toJSON(&built.RNode)
	}
	if err != nil {
		object.Error = err.Error()
	}
	return object
}

func takeMarks(mapping *kyaml.Node, prefix string) []mark {
	var marks []mark
	var kept []*kyaml.Node
	for pair := range slices.Chunk(mapping.Content, 2) {
		if id, ok := virtualNumber(prefix, pair[0].Value); ok {
			marks = append(marks, mark{Step: id, Identity: pair[len(pair)-1].Value})
		} else {
			kept = append(kept, pair...)
		}
	}
	mapping.Content = kept
	return marks
}

// virtualFiles is all that the library can read. It never touches the disk.
type virtualFiles struct {
	filesys.FileSystem
	texts map[string]string
}

func (v virtualFiles) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	if base := filepath.Base(name); strings.HasPrefix(base, layerPrefix) && v.texts[base] != "" {
		return filesys.ConfirmedDir(filepath.Join(filesys.Separator, base)), "", nil
	}
	return "", "", errors.New(notALayer)
}

const notALayer = "not a layer"

func (v virtualFiles) ReadFile(name string) ([]byte, error) {
	base := filepath.Base(name)
	if base == konfig.DefaultKustomizationFileName() {
		base = filepath.Base(filepath.Dir(name))
	} else if strings.HasPrefix(base, layerPrefix) {
		return nil, fs.ErrInvalid
	}
	text, ok := v.texts[base]
	if !ok {
		return nil, fs.ErrNotExist
	}
	return []byte(text), nil
}
