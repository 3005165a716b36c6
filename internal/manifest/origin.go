package manifest

import "github.com/slipway-lint/slipway/internal/source"

// Origin finds the source text behind the fields of one object. It is asked only about objects
// with a finding, so it may do its work late. It is safe for concurrent use.
type Origin interface {
	// Locate returns the place of path, or of its nearest parent that is written anywhere.
	// For the empty path it returns a line inside the object.
	Locate(path Path) Place
}

// Built is the Origin of an object that patches and instructions made out of a manifest.
type Built interface {
	// Source returns where that manifest starts, and the name that the object has there.
	Source() (source.Position, string)
}

// Source returns where the object's own manifest starts, before any patch, and the name that it has there.
func (o *Object) Source() (source.Position, string) {
	if built, ok := o.Origin.(Built); ok {
		return built.Source()
	}
	return o.Locate(nil).Key, o.Name()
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
	// Printed is set for a field that a chart's template made of a value.
	Printed *Printed
}

// Printed says where a value was given, and which action printed it. Action is zero in a chart that is packed.
type Printed struct {
	Value, Action source.Position
	Form          PrintedForm
	// IsDefault is true for a value of the chart's own values.yaml.
	IsDefault bool
}

// PrintedForm is what a template made of a value.
type PrintedForm int

const (
	// Table is for a part of a mapping or a list that is printed whole.
	Table PrintedForm = iota
	// MisplacedTable is for one that is printed at the wrong depth.
	MisplacedTable
	// Scalar is for a field that is the value, or whose faulty part is.
	Scalar
	// Retyped is for a number or a boolean, whose type the template decides by its quotes.
	Retyped
	// Fragment is for a field that is mostly the template's own text.
	Fragment
)
