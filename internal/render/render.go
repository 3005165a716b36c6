// Package render holds what every renderer takes and gives.
package render

import (
	"cmp"
	"slices"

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
	// Allowance is nil unless outdated builds and charts will do.
	Allowance *source.Allowance
}

// Through returns the environment of one rendering, which reads all by its own files.
func (e Environment) Through(files *source.Files) Environment {
	e.Files, e.Vendored = files, e.Vendored.Through(files)
	return e
}

// Result is the outcome of one rendering.
type Result struct {
	// Objects are in the order that the renderer gives them.
	Objects []*manifest.Object
	// Findings are those of the input rules.
	Findings []finding.Finding
	// Reads are all that it depends on, and Inputs the files among that, read or sought in vain.
	Reads  []*source.Record
	Inputs []string
	// Failure is set when the machine, and not the input, kept it from being rendered.
	Failure error
	// Incomplete is true when a part could not be rendered, which may provide anything.
	Incomplete bool
	// ObjectDoubts say why its objects may not be sent as they were rendered.
	ObjectDoubts finding.Doubts
	// Edits are those that it was given.
	Edits []Edits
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
	r.Reads, r.Failure = append(r.Reads, other.Reads...), cmp.Or(r.Failure, other.Failure)
	r.Inputs = append(r.Inputs, other.Inputs...)
	r.Remotes, r.Edits = append(r.Remotes, other.Remotes...), append(r.Edits, other.Edits...)
	r.Incomplete, r.ObjectDoubts = r.Incomplete || other.Incomplete, r.ObjectDoubts.And(other.ObjectDoubts)
}

// NoteRead notes what was read to make the result.
func (r *Result) NoteRead(record *source.Record, snapshot *source.Snapshot) {
	r.Reads, r.Inputs = append(slices.Clip(r.Reads), record), append(slices.Clip(r.Inputs), record.Files(snapshot)...)
}

// Emptied returns a result that depends on the same files, and has only the findings given.
func (r *Result) Emptied(findings ...finding.Finding) Result {
	return Result{Reads: r.Reads, Inputs: r.Inputs, Findings: findings}
}
