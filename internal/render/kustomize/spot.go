package kustomize

import (
	"strings"
	"unicode/utf8"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
)

// spot is a value in a source file.
type spot struct {
	origin manifest.Origin
	value  manifest.Value
}

func spotOf(object *manifest.Object) spot { return spot{object.Origin, object.Root()} }

// startOf returns the first line of a file.
func startOf(name string) spot { return lineOf(name, 1) }

func lineOf(name string, line int) spot {
	at := source.Position{File: name, Line: line, Column: 1}
	return spot{origin: fixedOrigin{Key: at, Value: at, Exact: true}}
}

// field ignores case where it must, as kustomize does for its own settings.
func (s spot) field(name string) spot {
	if _, ok := s.value.Map()[name]; !ok {
		for _, key := range s.value.Keys() {
			if strings.EqualFold(key, name) {
				return s.key(key)
			}
		}
	}
	return s.key(name)
}

func (s spot) key(name string) spot { return spot{s.origin, s.value.Get(name)} }

func (s spot) item(i int) spot { return spot{s.origin, s.value.At(manifest.Path(nil).Index(i))} }

func (s spot) place() manifest.Place {
	if s.origin == nil {
		return manifest.Place{}
	}
	return s.origin.Locate(s.value.Path())
}

func (s spot) position() source.Position { return s.place().Value }

type fixedOrigin manifest.Place

func (o fixedOrigin) Locate(manifest.Path) manifest.Place { return manifest.Place(o) }

// inlineOrigin places a document that is written as a string in another, such as an inline patch.
type inlineOrigin struct {
	files *source.Files
	outer spot
	lines []string
	inner manifest.Origin
}

func (o inlineOrigin) Locate(path manifest.Path) manifest.Place {
	outer, place := o.outer.place(), o.inner.Locate(path)
	key, keyFound := o.outward(place.Key, outer.Key)
	value, valueFound := o.outward(place.Value, outer.Key)
	if !keyFound || !valueFound {
		place.Key, place.Value, place.Literal = outer.Key, outer.Value, false
		return place
	}
	place.Key, place.Value, place.Literal = key, value, place.Literal && outer.Literal
	return place
}

// outward finds a line of the string in the file. Only a block keeps its lines as they are.
func (o inlineOrigin) outward(at, header source.Position) (source.Position, bool) {
	if at.Line < 1 || at.Line > len(o.lines) {
		return at, false
	}
	written, _ := o.files.Line(header.File, header.Line+at.Line)
	indent, found := strings.CutSuffix(written, o.lines[at.Line-1])
	shift := utf8.RuneCountInString(indent)
	at.File, at.Line, at.Column = header.File, header.Line+at.Line, at.Column+shift
	if at.EndColumn > 0 {
		at.EndColumn += shift
	}
	return at, found && strings.TrimSpace(indent) == ""
}
