package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
)

// manyReaders is the number of bundles from which an edit gets a glance before its check.
const manyReaders = 12

// wantsGlance reports whether an edit since the last check makes many bundles render again.
func wantsGlance(now, last *state) bool {
	if last == nil || last.disk != now.disk {
		return false
	}
	for path, open := range now.documents {
		before := last.documents[path]
		if before == nil || before.content == open.content {
			continue
		}
		if v := last.viewOf(path); v != nil && len(v.readersOf(before)) >= manyReaders {
			return true
		}
	}
	return false
}

// publishErrors passes on what a glance found in the open documents, where that is an error. Anything
// less can wait for the check, so that findings do not come and go.
func (p *publisher) publishErrors(ctx context.Context, now *state, views []*view) {
	all, _ := diagnosticsOf(now, views)
	for _, open := range now.documents {
		params := all[open.uri]
		if slices.ContainsFunc(params.Diagnostics, func(d protocol.Diagnostic) bool { return d.Severity == protocol.DiagnosticSeverityError }) {
			p.send(ctx, params)
		}
	}
}
