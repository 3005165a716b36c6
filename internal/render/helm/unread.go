package helm

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/helm/expand"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

// givenValues are the values of one rendering, as edits.
type givenValues struct {
	request Request
	files   *source.Files
	top     source.Position
	unread  []expand.Unread
	misses  []render.Miss
}

func newGivenValues(request Request, files *source.Files, top source.Position, unread []expand.Unread) *givenValues {
	g := &givenValues{request: request, files: files, top: top, unread: unread}
	for _, each := range unread {
		if strings.Contains(each.Path.String(), "${") {
			continue
		}
		written := sync.OnceValue(func() source.Position { return g.locate(each.Value) })
		g.misses = append(g.misses, render.Miss{
			Name: each.Path.String(), Written: written, Value: each.Path, MayBeShared: request.Declaration != nil,
			Finding: func() finding.Finding { return g.finding(each, written()) },
		})
	}
	return g
}

func (g *givenValues) locate(given expand.Line) source.Position {
	if at, isKnown := g.request.locateGiven(g.files, given); isKnown {
		return at
	}
	if g.request.Declaration != nil {
		return g.request.Declaration.Locate(nil).Key
	}
	return g.top
}

// Misses implements render.Edits.
func (g *givenValues) Misses() []render.Miss { return g.misses }

// Takes implements render.Edits.
func (g *givenValues) Takes(miss render.Miss) bool {
	if miss.Value == nil || slices.ContainsFunc(g.unread, func(unread expand.Unread) bool { return miss.Value.HasPrefix(unread.Path) }) {
		return false
	}
	file := miss.Written().File
	if slices.ContainsFunc(g.request.ValueFiles, func(name string) bool { return filepath.ToSlash(name) == file }) ||
		file == filepath.ToSlash(filepath.Join(g.request.Chart, "values.yaml")) || g.request.Gives(g.files, miss) {
		return true
	}
	return slices.ContainsFunc(slices.Concat(g.request.SetValues, g.request.SetStrings), func(assignment string) bool {
		key, _, _ := strings.Cut(assignment, "=")
		return strings.HasPrefix(key, miss.Name) && g.locate(expand.Line{Set: key}) == miss.Written()
	})
}

// isHandedOn is true where one action of a template gives several values that are not read, as it may give them to many charts.
func (g *givenValues) isHandedOn(unread expand.Unread, at source.Position) bool {
	return strings.Contains("/"+at.File, "/templates/") &&
		slices.ContainsFunc(g.misses, func(other render.Miss) bool { return other.Name != unread.Path.String() && other.Written() == at })
}

func (g *givenValues) finding(unread expand.Unread, at source.Position) finding.Finding {
	found := finding.Finding{
		Rule: ruleid.NoEffect, Effect: finding.DoesNothing, At: at,
		Message: fmt.Sprintf("the chart %s never reads the value %s, so it changes nothing", unread.Chart, unread.Path),
		Remedy:  "Remove it, or look up its name in this version of the chart.",
		Subject: fmt.Sprintf("the value %s in %s", unread.Path, at),
	}
	chart := filepath.ToSlash(filepath.Clean(g.request.Chart))
	liesWithChart := strings.HasPrefix(at.File, chart+"/") || chart == "." && !strings.Contains(at.File, "/")
	if liesWithChart {
		found.Subject = fmt.Sprintf("the value %s of %s", unread.Path, unread.Chart)
	}
	switch {
	case g.isHandedOn(unread, at):
		found.Effect, found.Subject = finding.Advice, "the values handed on at "+at.String()
		found.Message += "; it is one of many that are handed on here"
	case unread.Meant != nil:
		found.Message += fmt.Sprintf("; did you mean %s?", unread.Meant)
		if found.Remedy = "Correct its name."; len(unread.Meant) != len(unread.Path) || !unread.Meant.HasPrefix(unread.Path[:len(unread.Path)-1]) {
			found.Remedy = "Check the indentation, and move it to where the chart reads it."
		}
	case unread.IsListed:
		// The user did as the chart says.
		found.Effect, found.Remedy = finding.Advice, "The chart's values.yaml lists it, but no template reads it. Remove it, or mend the chart."
	case !unread.IsForeign && liesWithChart:
		// The files that lie with a chart gather leftovers as it changes, and other tools read them too.
		found.Effect = finding.Advice
	}
	return found
}
