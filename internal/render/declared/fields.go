package declared

import (
	"slices"
	"strings"
)

// Treatment is what slipway does with a field of a controller's object.
type Treatment string

// The treatments, as the docs print them.
const (
	Modelled  Treatment = "modelled"
	NoBearing Treatment = "no bearing"
	// Doubted means that the part which it touches counts as unknown.
	Doubted Treatment = "unknown"
)

// Field is one row of a Table.
type Field struct {
	// Path is dotted, with no indexes, or else the name of an annotation or a sync option.
	Path      string
	Treatment Treatment
	// Note says how it is modelled, why it has no bearing, or what becomes unknown.
	Note string
}

// Table says what becomes of each field of one kind, so that none is ignored in silence.
type Table struct {
	Title  string
	Fields []Field
}

// Lacks returns those of a kind's paths that the table does not speak of. Below a modelled field
// each must have its own row, unless the row's path ends in ".*".
func (t Table) Lacks(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return slices.ContainsFunc(t.Fields, func(field Field) bool {
			row, isWhole := strings.CutSuffix(field.Path, ".*")
			return row == path || strings.HasPrefix(row, path+".") ||
				(isWhole || field.Treatment != Modelled) && strings.HasPrefix(path, row+".")
		})
	})
}
