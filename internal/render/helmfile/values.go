package helmfile

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
)

// scope is what helmfile hands to a template. Unlike values, it has no keys but those that it shows.
type scope map[string]any

// valueSet is values that are put together from layers.
type valueSet struct {
	*report
	merged map[string]any
	// places says where each key was last written, by its path. It is nil where nobody asks.
	places map[string]source.Position
}

// copyWith returns data with each scalar put through edit. Whole numbers become ints, as in helmfile.
func copyWith(data any, edit func(any) any) any {
	switch data := data.(type) {
	case map[string]any:
		copied := make(map[string]any, len(data))
		for key, value := range data {
			copied[key] = copyWith(value, edit)
		}
		return copied
	case []any:
		copied := make([]any, len(data))
		for i, value := range data {
			copied[i] = copyWith(value, edit)
		}
		return copied
	case int64:
		return edit(int(data))
	}
	return edit(data)
}

// merge returns base with override laid over it. What is laid over an unknown mapping leaves its other keys unknown.
func merge(base, override map[string]any) map[string]any {
	merged := make(map[string]any, len(base)+len(override))
	maps.Copy(merged, base)
	for key, value := range override {
		if inner, isMap := value.(map[string]any); isMap {
			below, _ := merged[key].(map[string]any)
			if merged[key] == unknown {
				below = map[string]any{unknown: nil}
			}
			value = merge(below, inner)
		}
		merged[key] = value
	}
	return merged
}

// add lays a mapping over the set, with each of its texts put through edit.
func (v *valueSet) add(mapping node, edit func(any) any) {
	values, _ := copyWith(mapping.Data(), func(leaf any) any {
		if written, _ := leaf.(string); isSecretReference(written) {
			return v.note(mapping.at(), "a ref+ value comes from a secret store")
		}
		return edit(leaf)
	}).(map[string]any)
	if v.merged = merge(v.merged, values); v.places != nil {
		v.notePlaces(mapping, len(mapping.Path()))
	}
}

func (v *valueSet) notePlaces(n node, depth int) {
	for _, key := range n.Keys() {
		v.notePlaces(n.get(key), depth)
	}
	for _, item := range n.Items() {
		v.notePlaces(n.child(item), depth)
	}
	v.places[placeKey(slices.Concat(ValuesField, n.Path()[depth:]))] = n.at()
}

func asWritten(leaf any) any { return leaf }

// valueSource says how the entries of one list of values are read.
type valueSource struct {
	*state
	data scope
	// handler is the missingFileHandler.
	handler string
	// name makes a file's name of an entry.
	name func(node) string
}

// read adds a file, or values that are written in place.
func (s valueSource) read(into *valueSet, entry node) {
	if entry.Map() != nil {
		into.add(entry, asWritten)
		return
	}
	for _, name := range s.find(into.report, s.dir, entry, s.name(entry), s.handler) {
		s.parts = append(s.parts, name)
		body, isRead := text{body: s.open(name).Text, start: topOf(name)}, true
		switch path.Ext(name) {
		case ".gotmpl":
			body, isRead = s.expand(into.report, path.Dir(name), body, s.data)
		case ".hcl":
			into.skip(entry.at(), "slipway does not read values in HCL")
			isRead = false
		}
		if isRead {
			for _, root := range body.parse(into.report) {
				into.add(root, asWritten)
			}
		}
	}
}

// readSecret adds the keys of an encrypted file, which sops leaves readable, and none of its values.
func (s valueSource) readSecret(into *valueSet, entry node) {
	into.note(entry.at(), "secrets are not decrypted")
	var quiet report
	roots := []node{entry}
	if entry.Map() == nil {
		roots = nil
		for _, name := range s.find(&quiet, s.dir, entry, s.name(entry), s.handler) {
			s.parts = append(s.parts, name)
			roots = append(roots, text{body: s.open(name).Text, start: topOf(name)}.parse(&quiet)...)
		}
	}
	into.isGuess = into.isGuess || quiet.isGuess
	for _, root := range roots {
		// A file that is encrypted whole has only these two keys.
		into.isGuess = into.isGuess || slices.Equal(layers{root}.keys(), []string{"data", "sops"})
		values, _ := copyWith(root.Data(), func(any) any { return unknown }).(map[string]any)
		delete(values, "sops")
		into.merged = merge(into.merged, values)
	}
}

// unknownKeys returns the keys on the way to each unknown value, and takes out the keys that are
// unknown themselves. isAnywhere is true when one of those is at the top.
func unknownKeys(value manifest.Value) (keys []string, isAnywhere bool) {
	isOpen := isUnknown(value.Data())
	for _, key := range value.Keys() {
		if isUnknown(key) {
			delete(value.Map(), key)
			isOpen = true
			continue
		}
		below, _ := unknownKeys(value.Key(key))
		keys = append(keys, below...)
	}
	for _, item := range value.Items() {
		below, _ := unknownKeys(item)
		keys = append(keys, below...)
	}
	if !isOpen {
		return keys, false
	}
	for _, step := range value.Path() {
		if !step.IsIndex {
			keys = append(keys, step.Key)
		}
	}
	return keys, len(value.Path()) == 0
}

var (
	// escape is what helmfile does to the parts of a --set.
	escape = strings.NewReplacer("{", `\{`, "}", `\}`, ",", `\,`).Replace
	// escapeAll keeps the text of a file as it is.
	escapeAll = strings.NewReplacer("{", `\{`, "}", `\}`, ",", `\,`, `\`, `\\`).Replace
)
