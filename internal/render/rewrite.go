package render

import (
	"maps"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// Change says what became of a string.
type Change int

// A string is kept as it is, replaced by another value, or kept but not judged.
const (
	Kept Change = iota
	Replaced
	Unknown
)

// Rewrite returns the object with each of its strings, keys included, put through edit, which
// must not keep the path that it is given. What does not change is shared, up to the object itself.
func Rewrite(object *manifest.Object, edit func(at manifest.Path, text string, isKey bool) (any, Change)) *manifest.Object {
	return rewriteAround(object, "", edit)
}

// rewriteAround leaves alone all that is below the key skipped, unless that is empty.
func rewriteAround(object *manifest.Object, skipped string, edit func(manifest.Path, string, bool) (any, Change)) *manifest.Object {
	r := &rewriter{edit: edit, skipped: skipped, path: make(manifest.Path, 0, 32)}
	content, _ := r.mapping(object.Content)
	if len(r.replaced)+len(r.unknown) == 0 {
		return object
	}
	rewritten := *object
	rewritten.Content = content
	byText := func(a, b manifest.Path) int { return strings.Compare(a.String(), b.String()) }
	rewritten.Unknown = slices.Concat(object.Unknown, slices.SortedFunc(slices.Values(r.unknown), byText))
	rewritten.Origin = computedOrigin{object, append(r.replaced, r.unknown...)}
	return &rewritten
}

type rewriter struct {
	edit              func(manifest.Path, string, bool) (any, Change)
	skipped           string
	path              manifest.Path
	replaced, unknown []manifest.Path
}

func (r *rewriter) below(step manifest.Segment, value any) (result any, changed bool) {
	r.path = append(r.path, step)
	switch value := value.(type) {
	case map[string]any:
		result, changed = r.mapping(value)
	case []any:
		if list, ok := r.list(value); ok {
			result, changed = list, true
		}
	case string:
		result, changed = r.text(value, false)
	}
	r.path = r.path[:len(r.path)-1]
	return result, changed
}

// text edits one string. A key counts as a change to its whole mapping.
func (r *rewriter) text(text string, isKey bool) (any, bool) {
	value, change := r.edit(r.path, text, isKey)
	switch change {
	case Replaced:
		r.replaced = append(r.replaced, slices.Clone(r.path))
	case Unknown:
		r.unknown = append(r.unknown, slices.Clone(r.path))
	case Kept:
	}
	return value, change == Replaced
}

func (r *rewriter) mapping(original map[string]any) (map[string]any, bool) {
	result, copied := original, false
	var renamed map[string]string
	for key, value := range original {
		if key == r.skipped && key != "" {
			continue
		}
		newKey, keyChanged := r.text(key, true)
		newValue, valueChanged := r.below(manifest.Segment{Key: key}, value)
		if (keyChanged || valueChanged) && !copied {
			result, copied = maps.Clone(original), true
		}
		if valueChanged {
			result[key] = newValue
		}
		if text, ok := newKey.(string); ok && keyChanged {
			if renamed == nil {
				renamed = map[string]string{}
			}
			renamed[key] = text
		}
	}
	if renamed != nil {
		rename(result, renamed)
	}
	return result, copied
}

// rename goes in order of the keys, so that a clash always ends the same way.
func rename(mapping map[string]any, names map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(names)) {
		value := mapping[key]
		delete(mapping, key)
		mapping[names[key]] = value
	}
}

func (r *rewriter) list(original []any) ([]any, bool) {
	result, copied := original, false
	for i, item := range original {
		if value, changed := r.below(manifest.Segment{Index: i, IsIndex: true}, item); changed {
			if !copied {
				result, copied = slices.Clone(original), true
			}
			result[i] = value
		}
	}
	return result, copied
}

// computedOrigin is the origin of an object some of whose fields are not as they were written.
type computedOrigin struct {
	written  *manifest.Object
	computed []manifest.Path
}

func (o computedOrigin) Locate(path manifest.Path) manifest.Place {
	place := o.written.Locate(path)
	place.Literal = place.Literal && !slices.ContainsFunc(o.computed, path.HasPrefix)
	return place
}

// Unwrap returns the origin of the object as it was written.
func (o computedOrigin) Unwrap() manifest.Origin { return o.written.Origin }
