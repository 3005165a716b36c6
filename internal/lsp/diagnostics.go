package lsp

import (
	"context"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/report/escape"
	"github.com/slipway-lint/slipway/internal/source"
)

var severities = map[finding.Severity]protocol.DiagnosticSeverity{
	finding.Error: protocol.DiagnosticSeverityError, finding.Warning: protocol.DiagnosticSeverityWarning, finding.Note: protocol.DiagnosticSeverityInformation,
}

// publisher tells the editor what is new.
type publisher struct {
	client protocol.Client
	sent   map[uri.URI]protocol.PublishDiagnosticsParams
	// said are the failures that have no place, as of the last check.
	said []string
}

func (p *publisher) publish(ctx context.Context, now *state) {
	all, failures := diagnosticsOf(now, now.views)
	for _, file := range slices.Sorted(maps.Keys(all)) {
		p.send(ctx, all[file])
	}
	for file := range p.sent {
		if _, stays := all[file]; !stays {
			p.send(ctx, protocol.PublishDiagnosticsParams{URI: file, Diagnostics: []protocol.Diagnostic{}})
			delete(p.sent, file)
		}
	}
	for _, failure := range failures {
		if !slices.Contains(p.said, failure) {
			_ = p.client.ShowMessage(ctx, &protocol.ShowMessageParams{Type: protocol.MessageTypeError, Message: "slipway: " + failure})
		}
	}
	p.said = failures
}

func (p *publisher) send(ctx context.Context, params protocol.PublishDiagnosticsParams) {
	if !reflect.DeepEqual(params, p.sent[params.URI]) {
		// The connection's own end tells of a write that failed.
		p.sent[params.URI], _ = params, p.client.PublishDiagnostics(ctx, &params)
	}
}

func diagnosticsOf(now *state, views []*view) (all map[uri.URI]protocol.PublishDiagnosticsParams, failures []string) {
	all = map[uri.URI]protocol.PublishDiagnosticsParams{}
	for _, open := range now.documents {
		all[open.uri] = protocol.PublishDiagnosticsParams{URI: open.uri, Version: protocol.NewOptional(open.version), Diagnostics: []protocol.Diagnostic{}}
	}
	add := func(file uri.URI, diagnostic protocol.Diagnostic) {
		params := all[file]
		params.URI, params.Diagnostics = file, append(params.Diagnostics, diagnostic)
		all[file] = params
	}
	for _, v := range views {
		for _, f := range v.shown() {
			if f.At.File != "" {
				add(v.documentOf(f.At.File).uri, v.diagnosticOf(f))
			} else {
				failures = append(failures, escape.Visible(f.Message))
			}
		}
		if v.failure == nil {
			continue
		}
		if at, message, ok := v.placeOf(v.failure); ok {
			place := v.locationOf(at)
			add(place.URI, newDiagnostic(place.Range, finding.Error, escape.Visible(message)+"\nNothing is checked until this is mended."))
		} else {
			failures = append(failures, escape.Visible(v.failure.Error()))
		}
	}
	return all, failures
}

func newDiagnostic(stretch protocol.Range, severity finding.Severity, message string) protocol.Diagnostic {
	return protocol.Diagnostic{Range: stretch, Severity: severities[severity], Source: protocol.NewOptional("slipway"), Message: protocol.String(message)}
}

func (v *view) diagnosticOf(f finding.Finding) protocol.Diagnostic {
	lines := v.result.Report.Brief(&f)
	for i, line := range lines {
		lines[i] = escape.Visible(line)
	}
	diagnostic := newDiagnostic(v.locationOf(f.At).Range, f.Severity(), strings.Join(lines, "\n"))
	diagnostic.Code = protocol.String(f.Rule.Name)
	places := slices.Clone(f.Related)
	for _, link := range f.Cycle {
		places = append(places, finding.Related{At: link.At, Message: link.From + " " + link.Relation + " " + link.To})
	}
	for _, place := range places {
		if place.At.File != "" {
			diagnostic.RelatedInformation = append(diagnostic.RelatedInformation,
				protocol.DiagnosticRelatedInformation{Location: v.locationOf(place.At), Message: escape.Visible(place.Message)})
		}
	}
	return diagnostic
}

// placeOf finds the file that a failure opens with, as one in the settings or in a policy does.
func (v *view) placeOf(failure error) (at source.Position, message string, ok bool) {
	match := regexp.MustCompile(`(?s)^(?:\w+: )?([^:\n]+)(?::(\d+))?(?::\d+)?: (.*)`).FindStringSubmatch(failure.Error())
	if match == nil || !v.files.IsRegular(match[1]) {
		return at, "", false
	}
	line, _ := strconv.Atoi(match[2])
	return source.Position{File: match[1], Line: line}, match[3], true
}
