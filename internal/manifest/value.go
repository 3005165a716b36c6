package manifest

import (
	"maps"
	"slices"
)

// Value is a field of an object that knows its own path. An absent or mistyped field reads as
// the zero value, so that code can walk objects that the server would refuse.
type Value struct {
	data any
	// The path is trail, and then last if there is one. Most values are leaves, which so cost no allocation.
	trail   *trail
	last    Segment
	hasLast bool
}

// trail is a path that the values below it share.
type trail struct {
	above *trail
	step  Segment
}

// Nearly every walk starts with one of these.
var metadataTrail, specTrail = &trail{step: Segment{Key: "metadata"}}, &trail{step: Segment{Key: "spec"}}

func (t *trail) then(step Segment) *trail {
	switch {
	case t == nil && step == metadataTrail.step:
		return metadataTrail
	case t == nil && step == specTrail.step:
		return specTrail
	}
	return &trail{t, step}
}

func (v Value) wholeTrail() *trail {
	if v.hasLast {
		return v.trail.then(v.last)
	}
	return v.trail
}

func below(above *trail, step Segment, data any) Value {
	if _, isMapping := data.(map[string]any); isMapping {
		return Value{data: data, trail: above.then(step)}
	}
	return Value{data: data, trail: above, last: step, hasLast: true}
}

// NewValue returns the top of some JSON data, to walk from.
func NewValue(data any) Value { return Value{data: data} }

// Get returns the value below v at the named fields.
func (v Value) Get(fields ...string) Value {
	for _, field := range fields {
		v = v.child(Segment{Key: field})
	}
	return v
}

// Key returns an entry of a map whose keys the user chooses.
func (v Value) Key(key string) Value { return v.child(Segment{Key: key, InMap: true}) }

// At returns the value at a path below v.
func (v Value) At(path Path) Value {
	for _, segment := range path {
		v = v.child(segment)
	}
	return v
}

func (v Value) child(step Segment) Value {
	var data any
	if !step.IsIndex {
		data = v.Map()[step.Key]
	} else if list, _ := v.data.([]any); step.Index >= 0 && step.Index < len(list) {
		data = list[step.Index]
	}
	return below(v.wholeTrail(), step, data)
}

// Items returns the items of a list.
func (v Value) Items() []Value {
	list, _ := v.data.([]any)
	if len(list) == 0 {
		return nil
	}
	above, items := v.wholeTrail(), make([]Value, len(list))
	for i, item := range list {
		items[i] = below(above, Segment{Index: i, IsIndex: true}, item)
	}
	return items
}

// Path returns the way from the top of the object to v.
func (v Value) Path() Path {
	var path Path
	if v.hasLast {
		path = append(path, v.last)
	}
	for at := v.trail; at != nil; at = at.above {
		path = append(path, at.step)
	}
	slices.Reverse(path)
	return path
}

// Exists reports whether the field is present and not null.
func (v Value) Exists() bool { return v.data != nil }

// Data returns the value as JSON holds it.
func (v Value) Data() any { return v.data }

// Map returns a mapping, which the caller must not change.
func (v Value) Map() map[string]any {
	mapping, _ := v.data.(map[string]any)
	return mapping
}

// Keys returns the keys of a mapping, sorted.
func (v Value) Keys() []string { return slices.Sorted(maps.Keys(v.Map())) }

// Text returns a string.
func (v Value) Text() string {
	text, _ := v.data.(string)
	return text
}

// Bool returns a boolean.
func (v Value) Bool() bool {
	flag, _ := v.data.(bool)
	return flag
}

// Int returns an integer, and whether the field holds one.
func (v Value) Int() (int64, bool) {
	number, ok := v.data.(int64)
	return number, ok
}

// Texts returns the strings of a list.
func (v Value) Texts() []string {
	list, _ := v.data.([]any)
	var texts []string
	for _, item := range list {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// TextMap returns the string entries of a mapping, such as labels.
func (v Value) TextMap() map[string]string {
	mapping := v.Map()
	if len(mapping) == 0 {
		return nil
	}
	texts := make(map[string]string, len(mapping))
	for key, item := range mapping {
		if text, ok := item.(string); ok {
			texts[key] = text
		}
	}
	return texts
}
