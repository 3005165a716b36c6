package render

import (
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
)

// Edits are the patches or the values that one rendering was given. One that is written once may go
// into many renderings, and is at fault only if it has no effect in any.
type Edits interface {
	// Misses returns those that had no effect here.
	Misses() []Miss
	// Takes reports whether an edit that missed elsewhere is given here too, and may have an effect.
	Takes(Miss) bool
}

// Miss is an edit that had no effect in one rendering.
type Miss struct {
	// Name and Written tell it from other edits. Written is slow, and is asked only where names are equal.
	Name    string
	Written func() source.Position
	// Value is its path, if it is a value of a chart.
	Value manifest.Path
	// MayBeShared is true for what is made to be used from other folders.
	MayBeShared bool
	Finding     func() finding.Finding
}
