package lsp

import (
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/source"
)

// view is what one project came to in one state. It is safe for concurrent use.
type view struct {
	state *state
	files *source.Files
	paths []string
	// result is nil where there is no manifest, or a failure. linter is nil where the settings are at fault.
	linter  *session.Session
	result  *session.Result
	failure error

	// open has the documents by their real paths.
	open      map[string]*document
	documents parallel.Memo[string, *document]
	// shown are the findings with their secret values masked.
	shown func() []finding.Finding

	repairing sync.Mutex
	repaired  []finding.Finding
}

func newView(now *state, snapshot *source.Snapshot, paths []string) *view {
	v := &view{state: now, files: snapshot.Files(), paths: paths, open: map[string]*document{}}
	for path, open := range now.documents {
		v.open[v.files.Real(path)] = open
	}
	v.shown = sync.OnceValue(func() []finding.Finding {
		if v.result == nil {
			return nil
		}
		return v.result.Report.Secrets.Findings(v.result.Report.Findings)
	})
	return v
}

// viewOf returns that of the project that holds a file, or else the first. It may be nil.
func (s *state) viewOf(path string) *view {
	if len(s.views) == 0 {
		return nil
	}
	return s.views[max(0, slices.IndexFunc(s.views, func(v *view) bool { return v.files.Here().AnyHolds(v.paths, v.files.Real(path)) }))]
}

// documentOf returns a file as the editor knows it, or would if it were opened. What may not be read has no text.
func (v *view) documentOf(name string) *document {
	return v.documents.Get(name, func() *document {
		if open := v.open[v.files.Real(name)]; open != nil {
			return open
		}
		files := v.files
		if v.result != nil {
			files = v.result.Tree.Sources
		}
		data, _ := files.Read(name)
		content, _ := source.Decode(data)
		return &document{uri: uri.File(v.files.Here().Abs(name)), text: newText(content)}
	})
}

func (v *view) locationOf(at source.Position) protocol.Location {
	in := v.documentOf(at.File)
	return protocol.Location{URI: in.uri, Range: in.rangeOf(at)}
}

// is reports whether a name leads to an open document.
func (v *view) is(name string, open *document) bool {
	return name != "" && v.open[v.files.Real(name)] == open
}

// findingsAt returns the indexes of those that touch a stretch of a document.
func (v *view) findingsAt(open *document, stretch protocol.Range) (indexes []int) {
	for i, f := range v.shown() {
		if v.is(f.At.File, open) && overlaps(open.rangeOf(f.At), stretch) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (v *view) runs() []*rehearsal.Run {
	if v.result == nil {
		return nil
	}
	return v.result.Rehearsal.Runs
}

// readersOf returns the runs whose bundles read a document, or are declared in it.
func (v *view) readersOf(open *document) []*rehearsal.Run {
	isOpen := func(name string) bool { return v.is(name, open) }
	return slices.DeleteFunc(slices.Clone(v.runs()), func(run *rehearsal.Run) bool {
		b := run.Bundle
		return !slices.ContainsFunc(b.Inputs, isOpen) && (b.Sync == nil || b.Sync.Declaration == nil || !isOpen(b.Sync.Declaration.Locate(nil).Key.File))
	})
}
