package edit

import (
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// Changed returns a copy of JSON data with changes made to it. Their paths must exist.
func Changed(content map[string]any, changes []Change) map[string]any {
	content = runtime.DeepCopyJSON(content)
	for _, change := range changes {
		change.apply(manifest.NewValue(content))
	}
	return content
}

func holderOf(top manifest.Value, path manifest.Path) (map[string]any, string) {
	return top.At(path[:len(path)-1]).Map(), path[len(path)-1].Key
}

func (c Set) apply(top manifest.Value) {
	holder, key := holderOf(top, c.Path)
	holder[key] = c.Text
}

func (c Rename) apply(top manifest.Value) {
	holder, key := holderOf(top, c.Path)
	holder[c.Key] = holder[key]
	delete(holder, key)
}

func (c Remove) apply(top manifest.Value) {
	holder, key := holderOf(top, c.Path)
	delete(holder, key)
}

func (c Add) apply(top manifest.Value) {
	mapping := top.At(c.Path).Map()
	for _, field := range c.Fields {
		mapping[field.Key] = field.data(mapping)
	}
}

func (c Nest) apply(top manifest.Value) {
	mapping := top.At(c.Path).Map()
	value := c.Field.data(mapping)
	for key := range c.Field.Moves() {
		delete(mapping, key)
	}
	mapping[c.Field.Key] = value
}

// data returns the field's value as JSON holds it, with what is moved taken from a mapping.
func (f Field) data(from map[string]any) any {
	switch value := f.Value.(type) {
	case Moved:
		return from[string(value)]
	case Fields:
		mapping := map[string]any{}
		for _, field := range value {
			mapping[field.Key] = field.data(from)
		}
		return mapping
	case []string:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = item
		}
		return list
	}
	return f.Value
}
