//go:build conformance

package conformance

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/schemas"
)

var (
	oddTexts = []string{
		"", " ", "${VALUE}", "{{ .Values.name }}", "Has_Upper", "two words", "-dash", "9lives", "a.b", "a/b", "a/b/c", "*", "..", "../up",
		"/abs", "/a//b", "x\n", " padded", "true", "80", "0", "-1", "150%", "50%", "1.5", "10mb", "500m", "None", "é", "a=b", "a:b", "_x",
		"010.0.0.1", "10.0.0.1", "10.0.0.1/8", "127.0.0.1", "::ffff:10.0.0.1", "fd00::1", "*.example.com", "example.com.", "a/b/", "k8s.io/x",
		strings.Repeat("a", 16), strings.Repeat("a", 60), strings.Repeat("a", 64), strings.Repeat("a", 254),
	}
	oddNumbers = []int64{-1, 0, 1, 2, 31, 101, 600, 1000, 65536, 100001, 1 << 31, 1 << 33}
	oddValues  = []any{nil, "text", int64(7), 1.5, true, false, map[string]any{}, []any{}, []any{"text"}, map[string]any{"key": "value"}}
)

// mutator makes one slip in a copy of an object.
type mutator struct {
	random *rand.Rand
	api    *schemas.Set
	// seen holds the values that the seeds give each key, so that a field can take another's.
	seen map[string][]any
}

func newMutator(random *rand.Rand, version schemas.Version, seeds []*manifest.Object) *mutator {
	m := &mutator{random: random, api: schemas.For(version), seen: map[string][]any{}}
	for _, seed := range seeds {
		for _, value := range fieldsOf(seed.Root()) {
			key := keyOf(value.Path())
			m.seen[key] = append(m.seen[key], value.Data())
		}
	}
	return m
}

func pick[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

// keyOf returns the last key of a path, marked if the path goes on to an item.
func keyOf(path manifest.Path) string {
	if last := path[len(path)-1]; !last.IsIndex {
		return last.Key
	}
	return keyOf(path[:len(path)-1]) + "[]"
}

// fieldsOf returns all below a value that a slip may touch: not what decides where a request goes.
func fieldsOf(parent manifest.Value) []manifest.Value {
	children := parent.Items()
	for _, key := range parent.Keys() {
		children = append(children, parent.Get(key))
	}
	var fields []manifest.Value
	for _, child := range children {
		if path := child.Path().String(); path != "apiVersion" && path != "kind" && path != "metadata.namespace" {
			fields = append(append(fields, child), fieldsOf(child)...)
		}
	}
	return fields
}

// mutate returns the changed object, and what was done to it.
func (m *mutator) mutate(seed *manifest.Object) (*manifest.Object, string) {
	object := &manifest.Object{Content: runtime.DeepCopyJSON(seed.Content)}
	target := pick(m.random, fieldsOf(object.Root()))
	path := target.Path()
	parent := object.Root().At(path[:len(path)-1])
	key := path[len(path)-1].Key
	set := func(value any) (*manifest.Object, string) {
		if list, isList := parent.Data().([]any); isList {
			list[path[len(path)-1].Index] = runtime.DeepCopyJSONValue(value)
		} else {
			parent.Map()[key] = runtime.DeepCopyJSONValue(value)
		}
		return object, fmt.Sprintf("%s = %.200s", path, fmt.Sprintf("%#v", value))
	}
	switch roll := m.random.IntN(100); {
	case roll < 14 && parent.Map() != nil:
		delete(parent.Map(), key)
		return object, path.String() + " removed"
	case roll < 17 && key != "":
		renamed := pick(m.random, []string{key + "s", strings.ToUpper(key[:1]) + key[1:], pick(m.random, oddTexts)})
		delete(parent.Map(), key)
		parent.Map()[renamed] = target.Data()
		return object, fmt.Sprintf("%s renamed %q", path, renamed)
	case roll < 24:
		return set(pick(m.random, oddValues))
	case roll < 36 && len(m.seen[keyOf(path)]) > 0:
		return set(pick(m.random, m.seen[keyOf(path)]))
	case roll < 44 && parent.Map() != nil:
		return object, m.addField(object, parent)
	}
	switch value := target.Data().(type) {
	case string:
		return set(m.oddText(value))
	case int64:
		return set(pick(m.random, oddNumbers))
	case bool:
		return set(!value)
	case []any:
		if len(value) > 0 {
			return set(pick(m.random, [][]any{append(slices.Clone(value), pick(m.random, value)), value[1:], {}}))
		}
	case map[string]any:
		return object, m.addField(object, target)
	}
	return set(pick(m.random, oddValues))
}

func (m *mutator) oddText(text string) string {
	if text != "" && m.random.IntN(3) == 0 {
		return pick(m.random, []string{strings.ToLower(text), strings.ToUpper(text), text[1:], text + "x", `"` + text + `"`})
	}
	return pick(m.random, oddTexts)
}

// addField gives a mapping any field that its schema has, so that rounds reach those that no seed uses.
func (m *mutator) addField(object *manifest.Object, mapping manifest.Value) string {
	at := m.api.Schema(object.GVK())
	for _, step := range mapping.Path() {
		switch {
		case at == nil:
		case step.IsIndex && at.Items != nil:
			at = m.api.Resolve(at.Items.Schema)
		default:
			at = m.api.Resolve(new(at.Properties[step.Key]))
		}
	}
	name, value := pick(m.random, oddTexts), any(pick(m.random, oddTexts))
	if at != nil && len(at.Properties) > 0 && len(mapping.Path()) > 0 {
		name = pick(m.random, slices.Sorted(maps.Keys(at.Properties)))
		value = m.invent(name, new(at.Properties[name]), 3)
	}
	if mapping.Path().String() == "metadata" && (name == "namespace" || name == "managedFields") {
		return "none"
	}
	mapping.Map()[name] = runtime.DeepCopyJSONValue(value)
	return fmt.Sprintf("%s = %.300s", mapping.Path().Child(name), fmt.Sprintf("%#v", value))
}

func (m *mutator) invent(name string, property *spec.Schema, depth int) any {
	at := m.api.Resolve(property)
	switch {
	case len(m.seen[name]) > 0 && m.random.IntN(4) > 0:
		return pick(m.random, m.seen[name])
	case len(at.Enum) > 0:
		return pick(m.random, at.Enum)
	case at.Type.Contains("boolean"):
		return m.random.IntN(2) == 0
	case at.Type.Contains("integer"), at.Type.Contains("number"):
		return pick(m.random, oddNumbers)
	case at.Type.Contains("array"):
		return []any{m.invent(name+"[]", at.Items.Schema, depth)}
	case at.Type.Contains("string"):
		return pick(m.random, []string{"plain", pick(m.random, oddTexts)})
	}
	invented := map[string]any{}
	for _, field := range slices.Sorted(maps.Keys(at.Properties)) {
		if depth > 0 && (slices.Contains(at.Required, field) || m.random.IntN(len(at.Properties)) == 0) {
			invented[field] = m.invent(field, new(at.Properties[field]), depth-1)
		}
	}
	return invented
}
