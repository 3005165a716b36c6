package lsp

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/slipway-lint/slipway/internal/exceptions"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/fix"
	"github.com/slipway-lint/slipway/internal/report/escape"
	"github.com/slipway-lint/slipway/internal/vendored"
)

func (s *server) CodeAction(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	if only := params.Context.Only; len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return nil, nil
	}
	v, open, err := s.workspace.Load().ask(ctx, params.TextDocument.URI)
	if v == nil {
		return nil, err
	}
	// A cursor anywhere on a finding's line counts.
	lines := params.Range
	lines.Start.Character, lines.End.Character = 0, uint32(len(open.content))
	var fixes, excuses []protocol.CommandOrCodeAction
	for _, i := range v.findingsAt(open, lines) {
		f := v.shown()[i]
		if f.Repair != nil {
			repaired, err := v.withEdits(ctx)
			if err != nil {
				return nil, err
			}
			if edits := repaired[i].Repair.Edits; len(edits) > 0 {
				fixes = append(fixes, v.fixOf(f, edits))
			}
		}
		if action := v.exceptionOf(f, open); action != nil {
			excuses = append(excuses, action)
		}
	}
	return append(fixes, excuses...), nil
}

// withEdits tries the edits of all findings as --fix does, once.
func (v *view) withEdits(ctx context.Context) ([]finding.Finding, error) {
	v.repairing.Lock()
	defer v.repairing.Unlock()
	if v.repaired != nil {
		return v.repaired, nil
	}
	ctx, done := v.state.within(ctx)
	defer done()
	result := *v.result
	result.Report = new(*result.Report)
	result.Report.Findings = slices.Clone(result.Report.Findings)
	switch err := fix.Suggest(ctx, v.linter, &result); {
	case ctx.Err() != nil:
		return nil, protocol.ErrContentModified
	case err != nil:
		return nil, result.Report.Secrets.Error(err)
	}
	v.repaired = result.Report.Findings
	return v.repaired, nil
}

func (v *view) actionOn(f finding.Finding, title string, changes map[uri.URI][]protocol.TextEdit) *protocol.CodeAction {
	return &protocol.CodeAction{
		Title: escape.Visible(title), Kind: new(protocol.CodeActionKindQuickFix),
		Diagnostics: []protocol.Diagnostic{v.diagnosticOf(f)}, Edit: &protocol.WorkspaceEdit{Changes: changes},
	}
}

func (v *view) fixOf(f finding.Finding, edits []finding.Edit) *protocol.CodeAction {
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, edit := range edits {
		in := v.documentOf(edit.Start.File)
		stretch := in.between(in.offsetOf(edit.Start.Line, edit.Start.Column), in.offsetOf(edit.End.Line, edit.End.Column))
		changes[in.uri] = append(changes[in.uri], protocol.TextEdit{Range: stretch, NewText: edit.Text})
	}
	title := "Put the value in quotes"
	if verb, ok := map[finding.RepairKind]string{finding.RenameKey: "Rename", finding.ReplaceValue: "Change", finding.MigrateAPI: "Migrate"}[f.Repair.Kind]; ok {
		title = verb + " to " + v.result.Report.Secrets.Name(f.Repair.Text)
	}
	action := v.actionOn(f, title, changes)
	action.IsPreferred = new(true)
	return action
}

// exceptionOf returns nil where no comment can be written, or would not last.
func (v *view) exceptionOf(f finding.Finding, open *document) *protocol.CodeAction {
	path := filepath.ToSlash(open.uri.FsPath())
	if strings.HasPrefix(f.Rule.Name, "exception-") || strings.HasSuffix(path, ".json") || strings.Contains(path, "/"+vendored.Dir+"/") {
		return nil
	}
	reason := "it is meant as it is"
	if f.Doubts.Has(finding.UnknownCluster) || f.Doubts.Has(finding.UnseenSupplier) {
		reason = "the cluster provides for it"
	}
	start, line := open.lineAt(open.feedLines, exceptions.LineFor(open.content, f.At.Line)-1)
	indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
	comment := fmt.Sprintf("%s# %s %s -- %s%s", indent, exceptions.Marker, f.Rule.Name, reason, open.lineBreak())
	return v.actionOn(f, fmt.Sprintf("Make an exception to %s: %s", f.Rule.Name, reason),
		map[uri.URI][]protocol.TextEdit{open.uri: {{Range: open.between(start, start), NewText: comment}}})
}
