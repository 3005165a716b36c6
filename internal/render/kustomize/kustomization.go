package kustomize

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/suggest"
)

// settings are the fields of a kustomization, and where they are written.
type settings struct {
	types.Kustomization
	at func(field string) spot
}

// kustomization is one kustomization file. Even one with a fault has the settings that could be read.
type kustomization struct {
	settings
	name     string
	input    *input
	fault    *finding.Finding
	warnings []finding.Finding
	// empty is true when its fault is that it sets nothing.
	empty bool
	// failsToDecode is true when its fault is an unknown key or a mistyped value.
	failsToDecode bool
}

func kustomizationNames(dir string) []string {
	var names []string
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		names = append(names, path.Join(dir, name))
	}
	return names
}

// kustomizationIn returns nil if dir has none.
func (t *tree) kustomizationIn(dir string) *kustomization {
	var found *kustomization
	for _, name := range kustomizationNames(dir) {
		in, err := t.read(name)
		switch {
		case errors.Is(err, fs.ErrNotExist) || err != nil && (t.files.IsFolder(name) || !t.files.Allows(dir) || !t.files.IsFolder(dir)):
		case found != nil:
			found = new(*found)
			found.failsToDecode = false
			found.fail(failed(startOf(name), "the folder also holds "+path.Base(found.name), "Keep one kustomization file in a folder."))
		case err != nil:
			found = &kustomization{name: name, settings: settings{at: startOf(name).field}}
			found.fail(finding.FromProblem(manifest.Unreadable(name, err)))
		default:
			found = t.kustomizations.Get(in, func() *kustomization { return readKustomization(in) })
		}
	}
	return found
}

func (k *kustomization) fail(fault finding.Finding) {
	if k.fault == nil {
		k.fault = &fault
	}
}

func readKustomization(in *input) *kustomization {
	top := startOf(in.name)
	// A kustomization is read as kubectl reads a manifest: by YAML 1.1, and the last of two keys wins.
	documents, problems := parse(in.name, in.data, manifest.Kubectl)
	if len(documents) > 0 {
		top = documents[0]
	}
	k := &kustomization{name: in.name, input: in, settings: settings{at: top.field}}
	if limit, found := limitAmong(problems); found {
		k.fail(limit)
		return k
	}
	text, err := yaml.YAMLToJSON(in.data)
	if err != nil {
		if refusals := refusalsAmong(problems); len(refusals) > 0 {
			k.fail(refusals[0])
		}
		k.fail(failed(top, "the kustomization is not valid YAML: "+safeReason(err.Error()), "Correct the YAML."))
		return k
	}
	for _, problem := range problems {
		if problem.Rule == ruleid.DuplicateKey {
			problem.Message = "this key stands twice in one mapping; kustomize takes the last and drops the first without a word"
			k.warnings = append(k.warnings, finding.FromProblem(problem))
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&k.Kustomization); err != nil {
		k.fail(decodeFailure(top, err))
		k.failsToDecode = true
	}
	if k.empty = k.fault == nil && k.CheckEmpty() != nil; k.empty {
		k.fail(failed(top, "the kustomization is empty", "List its resources, or write resources: []."))
	}
	k.checkKind()
	return k
}

func (k *kustomization) checkKind() {
	if faults := k.EnforceFields(); len(faults) > 0 {
		field, _, _ := strings.Cut(faults[0], " ")
		k.fail(failed(k.at(field), strings.Replace(faults[0], "for  ", "", 1), "Correct the "+field+"."))
	}
}

const unknownKey = "a kustomization has no field "

func decodeFailure(top spot, err error) finding.Finding {
	var mistyped *json.UnmarshalTypeError
	if errors.As(err, &mistyped) {
		at := findMistyped(top, strings.Split(mistyped.Field, "."), mistyped.Value)
		reason := fmt.Sprintf("%q cannot hold %s", at.value.Path().String(), describeJSONType(mistyped.Value))
		if mistyped.Field == "" {
			reason = "the kustomization is not a mapping"
		}
		if mistyped.Type.Kind() == reflect.String && mistyped.Value != "object" && mistyped.Value != "array" {
			return failed(at, reason, "Put the value in quotes.")
		}
		return failed(at, reason, "Write the field in the form that kustomize 5 takes.")
	}
	key := strings.Trim(strings.TrimPrefix(err.Error(), "json: unknown field "), `"`)
	at, found := findKey(top, key)
	if !found {
		return failed(top, safeReason(err.Error()), "Correct the kustomization.")
	}
	remedy := "Remove the field, or correct its name or indentation."
	if meant := suggest.Nearest(key, kustomizationFields()); len(meant) > 0 && len(at.value.Path()) == 1 {
		remedy = fmt.Sprintf("Did you mean %q?", meant[0])
	}
	fault := failed(at, fmt.Sprintf("%s%q here", unknownKey, key), remedy)
	fault.At = at.place().Key
	return fault
}

func describeJSONType(name string) string {
	words := map[string]string{"object": "a mapping", "array": "a list", "bool": "a boolean", "string": "a string"}
	if word, ok := words[name]; ok {
		return word
	}
	return "this number"
}

func kustomizationFields() []string {
	var names []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[types.Kustomization]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	return names
}

// search returns the shallowest spot that matches.
func search(top spot, matches func(spot) bool) (spot, bool) {
	for queue := []spot{top}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if matches(at) {
			return at, true
		}
		for _, key := range at.value.Keys() {
			queue = append(queue, at.key(key))
		}
		for _, item := range at.value.Items() {
			queue = append(queue, spot{at.origin, item})
		}
	}
	return top, false
}

// findKey finds an unknown key. A name that the top level knows must be misplaced further down.
func findKey(top spot, key string) (spot, bool) {
	known := slices.Contains(kustomizationFields(), key)
	return search(top, func(at spot) bool {
		path := at.value.Path()
		return len(path) > 0 && path[len(path)-1].Key == key && (len(path) > 1 || !known)
	})
}

// findMistyped finds a value of a JSON type below fields, which leave out indexes and map keys.
func findMistyped(top spot, fields []string, jsonType string) spot {
	jsonType, _, _ = strings.Cut(jsonType, " ")
	below := top.field(fields[0])
	at, _ := search(below, func(at spot) bool {
		reached := slices.ContainsFunc(at.value.Path(), func(segment manifest.Segment) bool {
			return strings.EqualFold(segment.Key, fields[len(fields)-1])
		})
		switch at.value.Data().(type) {
		case map[string]any:
			return reached && jsonType == "object"
		case []any:
			return reached && jsonType == "array"
		case string:
			return reached && jsonType == "string"
		case bool:
			return reached && jsonType == "bool"
		}
		return reached && jsonType == "number"
	})
	return at
}

// decodeInto reads JSON data into a type of kustomize's. It fills in what it can before it fails.
func decodeInto[T any](value manifest.Value) (T, error) {
	var decoded T
	text, err := json.Marshal(value.Data())
	if err == nil {
		err = yaml.Unmarshal(text, &decoded)
	}
	return decoded, err
}
