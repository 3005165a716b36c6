package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/report/escape"
	"github.com/slipway-lint/slipway/internal/secret"
)

const (
	objectsShown = 3
	valuesShown  = 12
	bundlesShown = 3
	longestValue = 160
)

func (s *server) Hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	v, open, err := s.workspace.Load().ask(ctx, params.TextDocument.URI)
	if v == nil || v.result == nil {
		return nil, err
	}
	var sections []string
	for _, i := range v.findingsAt(open, protocol.Range{Start: params.Position, End: params.Position}) {
		if text := v.explain(v.shown()[i].Rule.Name); text != "" && !slices.Contains(sections, text) {
			sections = append(sections, text)
		}
	}
	if at := v.spotAt(open, open.offsetAt(params.Position)); at != nil {
		fields := at.fields(ctx)
		for _, f := range fields[:min(len(fields), objectsShown)] {
			sections = append(sections, v.describe(f))
		}
		if more := len(fields) - objectsShown; more > 0 {
			sections = append(sections, fmt.Sprintf("and %d more", more))
		}
	}
	if sections = slices.DeleteFunc(sections, func(text string) bool { return text == "" }); len(sections) == 0 {
		return nil, nil
	}
	// Plain text, so that nothing in a manifest becomes a link or an image.
	return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.Join(sections, "\n\n")}}, nil
}

func (v *view) explain(name string) string {
	rules := v.result.Report.Rules
	at := slices.IndexFunc(rules, func(rule *analyzers.Rule) bool { return rule.Name == name })
	if at < 0 {
		return ""
	}
	return escape.Lines(strings.TrimSpace(fmt.Sprintf("%s: %s\n%s\n%s", name, rules[at].Summary, rules[at].Why, rules[at].Remedy)), escape.Visible)
}

// describe gives each value that a field has, with the bundles that have it and the line that sets it.
func (v *view) describe(f field) string {
	var outcomes []string
	bundles, mask, isSet := map[string][]string{}, v.result.Report.Secrets, false
	for _, each := range v.everywhere(f) {
		outcome := "not set"
		if each.Exists() {
			outcome, isSet = fmt.Sprintf("%s, from %s", v.show(each), each.Object.Locate(each.Path()).Key), true
		}
		if bundles[outcome] == nil {
			outcomes = append(outcomes, outcome)
		}
		bundles[outcome] = append(bundles[outcome], mask.Name(each.Run.Bundle.Name))
	}
	if !isSet {
		return ""
	}
	_, name := f.Object.Source()
	lines := []string{mask.Name(fmt.Sprintf("%s %s, %s", f.Item.Kind, name, f.Path()))}
	for _, outcome := range outcomes[:min(len(outcomes), valuesShown)] {
		names := bundles[outcome]
		if more := len(names) - bundlesShown; more > 0 {
			names = append(names[:bundlesShown], fmt.Sprintf("%d more", more))
		}
		lines = append(lines, fmt.Sprintf("  %s: %s", strings.Join(names, ", "), outcome))
	}
	if more := len(outcomes) - valuesShown; more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more", more))
	}
	for i, line := range lines {
		lines[i] = escape.Visible(line)
	}
	return strings.Join(lines, "\n")
}

func (v *view) show(f field) string {
	switch path := f.Path(); {
	case f.Object.IsUnknown(path):
		return "not known offline"
	case secret.Is(f.Object) && (len(path) == 0 || path[0].Key == "data" || path[0].Key == "stringData"):
		return secret.Hidden
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v.result.Report.Secrets.In(f.Object).Show(f.Value)); err != nil {
		return "not JSON"
	}
	if shown := []rune(strings.TrimSpace(text.String())); len(shown) > longestValue {
		return string(shown[:longestValue]) + "..."
	}
	return strings.TrimSpace(text.String())
}
