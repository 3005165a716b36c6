package declared

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
)

var (
	placeholder       = regexp.MustCompile(`\$\{[^{}]*\}`)
	notInPlaceholders = regexp.MustCompile(`[^A-Za-z0-9]+`)
)

// Placeholder returns the text that stands for an unknown value. It has the form of a variable, which
// nothing judges and which is a plain scalar in YAML.
func Placeholder(name string) string {
	name = strings.Trim(notInPlaceholders.ReplaceAllString(name, "_"), "_")
	if name == "" || name[0] <= '9' {
		name = "_" + name
	}
	return "${" + name + "}"
}

// HoldsPlaceholder reports whether a placeholder or a variable stands anywhere in the values of data.
func HoldsPlaceholder(data any) bool {
	switch data := data.(type) {
	case string:
		return strings.Contains(data, "${")
	case []any:
		return slices.ContainsFunc(data, HoldsPlaceholder)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(data)), HoldsPlaceholder)
	case map[string]string:
		return HoldsPlaceholder(strings.Join(slices.Collect(maps.Values(data)), " "))
	}
	return false
}

// UnknownNames returns the names of the placeholders in an object's unknown fields.
func UnknownNames(object *manifest.Object) (names []string) {
	for _, at := range object.Unknown {
		for _, written := range placeholder.FindAllString(object.Root().At(at).Text(), -1) {
			names = append(names, strings.Trim(written, "${}"))
		}
	}
	return names
}

// Bindings give placeholders, as they are written, a value.
type Bindings map[string]string

// Fit returns the values that make a text with placeholders the given path. None of them holds a slash.
func Fit(pattern string) func(path string) (Bindings, bool) {
	literals := placeholder.Split(pattern, -1)
	for i, literal := range literals {
		literals[i] = regexp.QuoteMeta(literal)
	}
	names := placeholder.FindAllString(pattern, -1)
	shape, err := regexp.Compile("^" + strings.Join(literals, "([^/]+)") + "$")
	return func(path string) (Bindings, bool) {
		if err != nil || !shape.MatchString(path) {
			return nil, false
		}
		bindings := Bindings{}
		for i, value := range shape.FindStringSubmatch(path)[1:] {
			bindings[names[i]] = value
		}
		return bindings, bindings.fill(pattern) == path
	}
}

func (b Bindings) fill(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(written string) string {
		if value, isBound := b[written]; isBound {
			return value
		}
		return written
	})
}

// Bind returns the object with the values filled in. A field that has no placeholder left is known.
func (b Bindings) Bind(object *manifest.Object) *manifest.Object {
	bound := *render.Rewrite(object, func(_ manifest.Path, text string, _ bool) (any, render.Change) {
		if filled := b.fill(text); filled != text {
			return filled, render.Replaced
		}
		return nil, render.Kept
	})
	bound.Unknown = slices.DeleteFunc(slices.Clone(bound.Unknown), func(at manifest.Path) bool {
		return HoldsPlaceholder(object.Root().At(at).Text()) && !HoldsPlaceholder(bound.Root().At(at).Text())
	})
	return &bound
}

// WithPlaceholders returns the object with a placeholder for each unknown string that has none, such as ciphertext.
func WithPlaceholders(object *manifest.Object) *manifest.Object {
	if len(object.Unknown) == 0 {
		return object
	}
	return render.Rewrite(object, func(at manifest.Path, text string, isKey bool) (any, render.Change) {
		isListed := slices.ContainsFunc(object.Unknown, func(unknown manifest.Path) bool { return len(unknown) == len(at) && at.HasPrefix(unknown) })
		if isKey || !isListed || HoldsPlaceholder(text) {
			return nil, render.Kept
		}
		return Placeholder(at.String()), render.Replaced
	})
}
