// Package source is the only reader of the files under analysis, and names places in them.
package source

import (
	"cmp"
	"fmt"
)

// Stdin is the file name of standard input.
const Stdin = "<stdin>"

// Position is a stretch of one line. Lines and columns start at 1, and columns count code points.
type Position struct {
	// File has forward slashes and is relative to the working directory.
	File   string
	Line   int
	Column int
	// EndColumn is exclusive, and 0 when unknown.
	EndColumn int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Compare orders positions by file, line and column.
func (p Position) Compare(q Position) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}
