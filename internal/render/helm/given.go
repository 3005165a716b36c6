package helm

import (
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/helm/expand"
	"github.com/slipway-lint/slipway/internal/source"
)

// ValueSource is a place where some of a request's Values were written.
type ValueSource struct {
	Origin manifest.Origin
	// Value is a mapping there, or a string of YAML.
	Value manifest.Value
}

// locate returns where the source has a value. files may be nil, and a value in a string is then placed at the string.
func (s ValueSource) locate(files *source.Files, path manifest.Path) (at source.Position, isThere bool) {
	if s.Origin == nil {
		return at, false
	}
	text, field := s.Value.Text(), s.Value.Path()
	if text == "" {
		if !s.Value.At(path).Exists() {
			return at, false
		}
		return s.Origin.Locate(slices.Concat(field, path)).Key, true
	}
	documents, _ := manifest.Parse("", []byte(text), manifest.Helm)
	for _, document := range slices.Backward(documents) {
		if document.Root.At(path).Exists() {
			return s.lineOfText(files, document.Origin.Locate(path).Key), true
		}
	}
	return at, false
}

// lineOfText leads from a place in a string to its file: below the string's key, or in the file that a generator read.
func (s ValueSource) lineOfText(files *source.Files, inner source.Position) source.Position {
	place, lines := s.Origin.Locate(s.Value.Path().Index(inner.Line-1)), strings.Split(s.Value.Text(), "\n")
	if place.Exact || files == nil || inner.Line < 1 || inner.Line > len(lines) {
		return place.Key
	}
	for _, line := range []int{place.Key.Line + inner.Line, inner.Line} {
		written, _ := files.Line(place.Key.File, line)
		if indent, isSame := strings.CutSuffix(written, lines[inner.Line-1]); isSame && strings.TrimSpace(indent) == "" {
			return source.Position{File: place.Key.File, Line: line, Column: inner.Column + len(indent)}
		}
	}
	return place.Key
}

// locateInline returns where one of Values was written, if that is known.
func (r Request) locateInline(files *source.Files, path manifest.Path) (source.Position, bool) {
	sources := r.ValueSources
	if r.Declaration != nil {
		sources = append(slices.Clip(sources), ValueSource{r.Declaration.Origin, r.Declaration.Root().At(r.ValuesField)})
	}
	for _, from := range slices.Backward(sources) {
		if at, isThere := from.locate(files, path); isThere {
			return at, true
		}
	}
	return source.Position{}, false
}

// locateGiven returns where a value was written, if that is known. An Application lists what it sets beside its values.
func (r Request) locateGiven(files *source.Files, given expand.Line) (source.Position, bool) {
	switch {
	case given.Inline != nil:
		return r.locateInline(files, given.Inline)
	case given.Set != "" && r.Declaration != nil && len(r.ValuesField) > 0:
		for _, parameter := range slices.Backward(r.Declaration.Root().At(r.ValuesField[:len(r.ValuesField)-1]).Get("parameters").Items()) {
			if name := parameter.Get("name"); name.Text() == given.Set {
				return r.Declaration.Locate(name.Path()).Key, true
			}
		}
	}
	return given.At, given.At.File != ""
}

// Gives reports whether a value that missed in some chart is among the request's inline values.
func (r Request) Gives(files *source.Files, miss render.Miss) bool {
	if !manifest.NewValue(r.Values).At(miss.Value).Exists() {
		return false
	}
	at, _ := r.locateInline(files, miss.Value)
	return at == miss.Written()
}
