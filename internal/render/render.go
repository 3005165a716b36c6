// Package render holds what every renderer takes and gives.
package render

import (
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/vendored"
)

// Environment is shared by the renderers of one run.
type Environment struct {
	Files *source.Files
	// Vendored holds the remote bases and charts that were fetched. It may be nil.
	Vendored *vendored.Store
	// CacheDir is where results may be kept between runs, or empty for nowhere.
	CacheDir string
}

// Result is the outcome of one rendering.
type Result struct {
	// Objects are in the order that the renderer gives them.
	Objects []*manifest.Object
	// Findings are those of the input rules.
	Findings []finding.Finding
	// Inputs are the files that were read, or looked for in vain.
	Inputs []string
	// Incomplete is true when a part could not be rendered, which may provide anything.
	Incomplete bool
	// Remotes are the sources outside the tree that it refers to, vendored or not.
	Remotes []vendored.Remote
}

// Edit replaces each object with what edit makes of it, in a list of the result's own.
func (r *Result) Edit(edit func(*manifest.Object) *manifest.Object) {
	edited := make([]*manifest.Object, len(r.Objects))
	for i, object := range r.Objects {
		edited[i] = edit(object)
	}
	r.Objects = edited
}

// Add appends another result.
func (r *Result) Add(other Result) {
	r.Objects = append(r.Objects, other.Objects...)
	r.Findings = append(r.Findings, other.Findings...)
	r.Inputs = append(r.Inputs, other.Inputs...)
	r.Remotes = append(r.Remotes, other.Remotes...)
	r.Incomplete = r.Incomplete || other.Incomplete
}
