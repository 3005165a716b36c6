package manifest

import "github.com/slipway-lint/slipway/internal/source"

// Origin finds the source text behind the fields of one object. It is asked only about objects
// with a finding, so it may do its work late. It is safe for concurrent use.
type Origin interface {
	// Locate returns the place of path, or of its nearest parent that is written anywhere.
	// For the empty path it returns a line inside the object.
	Locate(path Path) Place
}

// Place is where a person must edit to change a field.
type Place struct {
	// Key is the field's key, or the start of a list item.
	Key source.Position
	// Value is the field's value, if that is a scalar on the key's line; otherwise it equals Key.
	Value source.Position
	// Exact is false when the field is written nowhere, and the place is that of a parent.
	Exact bool
	// Layer is higher for what was set later: a patch is above its base.
	Layer int
	// Literal is true when the text at Key is this very field in plain YAML or JSON: not a
	// template, not encrypted, and not an instruction such as namePrefix.
	Literal bool
}
