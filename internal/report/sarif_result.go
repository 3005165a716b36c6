package report

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/report/escape"
	"github.com/slipway-lint/slipway/internal/source"
)

// maxSARIFLine keeps one result from using up the size of the log.
const maxSARIFLine = 4096

var (
	// In a message, braces mark a placeholder and brackets a link.
	sarifBraces   = strings.NewReplacer("{", "{{", "}", "}}")
	sarifBrackets = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
)

// result leaves out partialFingerprints: GitHub's upload action works them out, and warns of any others.
func (b *sarifBuilder) result(f *finding.Finding) sarifResult {
	result := sarifResult{
		RuleID: f.Rule.Name, RuleIndex: b.addRule(&analyzers.Rule{Name: f.Rule.Name, Severity: f.Severity()}), Level: string(f.Severity()),
		Locations: []sarifLocation{{Physical: b.physical(f.At)}}, Fixes: b.fixes(f),
	}
	unlinked := *f
	unlinked.Cycle, unlinked.Related = nil, nil
	lines := b.report.explanation(&unlinked)
	for i, line := range lines {
		lines[i] = sarifText(line)
	}
	// GitHub shows a related location only if the message links to it.
	places := relatedPlaces(f)
	for i, related := range places {
		if i == maxSARIFRelated {
			lines = append(lines, fmt.Sprintf("and %d more", len(places)-i))
			break
		}
		text := sarifText(related.Message)
		if related.At.File != "" {
			result.Related = append(result.Related, sarifLocation{i + 1, b.physical(related.At), sarifMessage{Text: text}})
			label := sarifBraces.Replace(sarifBrackets.Replace(escape.Visible(place(related.At))))
			text += fmt.Sprintf(" ([%s](%d))", label, i+1)
		}
		lines = append(lines, text)
	}
	result.Message.Text = strings.Join(lines, "\n")
	return result
}

func relatedPlaces(f *finding.Finding) []finding.Related {
	var places []finding.Related
	for i, link := range f.Cycle {
		places = append(places, finding.Related{At: link.At, Message: fmt.Sprintf("cycle, link %d: %s", i+1, sentence(link))})
	}
	return append(places, f.Related...)
}

// sarifText leaves the brackets of a field path alone, as not every viewer undoes their escapes.
func sarifText(text string) string {
	text = escape.Visible(shorten(text, maxSARIFLine))
	if strings.Contains(text, "](") {
		text = sarifBrackets.Replace(text)
	}
	return sarifBraces.Replace(text)
}

func (b *sarifBuilder) physical(at source.Position) sarifPhysical {
	line := max(at.Line, 1)
	start, end := b.quoter.Columns(at)
	return sarifPhysical{b.artifact(at.File), sarifRegion{line, start, line, end}}
}

func (b *sarifBuilder) artifact(file string) sarifArtifact {
	// A colon would make a scheme of the start of a relative URI.
	uri := strings.ReplaceAll((&url.URL{Path: b.paths.of(file)}).EscapedPath(), ":", "%3A")
	return sarifArtifact{URI: uri, Base: "%SRCROOT%"}
}

func (b *sarifBuilder) fixes(f *finding.Finding) []sarifFix {
	if f.Repair == nil || len(f.Repair.Edits) == 0 {
		return nil
	}
	fix := sarifFix{Description: sarifMessage{Text: sarifText(cmp.Or(f.Remedy, f.Message))}}
	for _, edit := range f.Repair.Edits {
		// A new value is the old one, or close to it.
		changesValue := f.Repair.Kind == finding.QuoteValue || f.Repair.Kind == finding.ReplaceValue
		if changesValue && !b.quoter.MayShow(f, edit.Start) {
			return nil
		}
		artifact := b.artifact(edit.Start.File)
		i := slices.IndexFunc(fix.Changes, func(change sarifChange) bool { return change.Artifact == artifact })
		if i < 0 {
			i, fix.Changes = len(fix.Changes), append(fix.Changes, sarifChange{Artifact: artifact})
		}
		replacement := sarifReplacement{Deleted: sarifRegion{edit.Start.Line, edit.Start.Column, edit.End.Line, edit.End.Column}}
		replacement.Inserted.Text = edit.Text
		fix.Changes[i].Replacements = append(fix.Changes[i].Replacements, replacement)
	}
	return []sarifFix{fix}
}
