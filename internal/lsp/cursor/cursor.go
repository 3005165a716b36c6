// Package cursor says which field of a YAML text a place is in, though the text be half typed or a template.
//
// A mark is put at the place, the text is mended until it parses, and the mark is sought in the tree.
package cursor

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/slipway-lint/slipway/internal/manifest"
)

const mark = "slipway0cursor0"

// Cursor is a place in a key or a scalar.
type Cursor struct {
	// Document holds the scalars as they are written, all as strings.
	Document manifest.Value
	// Path leads to the field, and ends with its key even where that is still being typed.
	Path  manifest.Path
	OnKey bool
	// IsBare is true for a word alone on its line, which may become a key or stay a value. It counts as a key.
	IsBare bool
	// Text is the whole key or scalar, and Typed the part before the place.
	Text, Typed string
	// Offset is the place, which is moved out of indentation and punctuation to the word beside it.
	Offset int
	// FirstLine and LastLine bound the document in its file. They count from 1.
	FirstLine, LastLine int
	// Outer is the field that holds the document as a string, as a kustomization does an inline patch.
	Outer *Cursor
}

// At returns the cursor at a byte offset, or nil if that is in a comment, a template's action or a text past mending.
func At(text string, offset int) *Cursor {
	start, end := documentAround(text, offset)
	document, ok := withoutActions(text[start:end], offset-start)
	if !ok {
		return nil
	}
	place := nearestWord(document, offset-start)
	above, line, below := splitAround(document[:place]+mark+document[place:], place)
	line, isBare := asKey(line)
	for _, attempt := range []string{above + line + below, above + closed(line) + below, skeleton(above, closed(line), below)} {
		if c, parses := find(attempt); parses {
			for each := c; each != nil; each = each.Outer {
				each.IsBare, each.Offset = isBare && each.OnKey, start+place
				each.FirstLine = 1 + strings.Count(text[:start], "\n")
				each.LastLine = each.FirstLine + strings.Count(strings.TrimSuffix(document, "\n"), "\n")
			}
			return c
		}
	}
	return nil
}

// Parent returns the mapping or the list that holds the field.
func (c *Cursor) Parent() manifest.Value { return c.Document.At(c.Path[:max(0, len(c.Path)-1)]) }

// Field returns the path of the field that Text is the key or the value of. A bare word is taken for a value.
func (c *Cursor) Field() manifest.Path {
	if c.IsBare {
		return c.Path[:len(c.Path)-1]
	}
	return c.Path
}

// Key returns the last key on the way to the field, or "".
func (c *Cursor) Key() string {
	for _, segment := range slices.Backward(c.Field()) {
		if !segment.IsIndex {
			return segment.Key
		}
	}
	return ""
}

func find(text string) (c *Cursor, parses bool) {
	// The library panics on some text.
	defer func() {
		if recover() != nil {
			c, parses = nil, false
		}
	}()
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil || len(document.Content) == 0 {
		return nil, false
	}
	s := &search{}
	data := s.dataOf(document.Content[0])
	if c = s.found; c == nil {
		return nil, true
	}
	c.Document = manifest.NewValue(data)
	if key := c.Key(); c.OnKey || key != "patch" && key != "patchesStrategicMerge" || !strings.Contains(c.Text, ":") {
		return c, true
	}
	inner, parses := find(c.Typed + mark + c.Text[len(c.Typed):])
	if inner != nil {
		inner.Outer = c
	}
	return inner, parses
}

type search struct {
	path  manifest.Path
	found *Cursor
}

// dataOf follows no alias, so its work is bounded by the text.
func (s *search) dataOf(node *yaml.Node) any {
	below := func(segment manifest.Segment, child *yaml.Node) any {
		s.path = append(s.path, segment)
		defer func() { s.path = s.path[:len(s.path)-1] }()
		return s.dataOf(child)
	}
	switch node.Kind {
	case yaml.MappingNode:
		fields := map[string]any{}
		for pair := range slices.Chunk(node.Content, 2) {
			key := s.textOf(pair[0], true)
			fields[key] = below(manifest.Segment{Key: key}, pair[1])
		}
		return fields
	case yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			items[i] = below(manifest.Segment{Index: i, IsIndex: true}, item)
		}
		return items
	case yaml.ScalarNode:
		return s.textOf(node, false)
	}
	return nil
}

func (s *search) textOf(node *yaml.Node, isKey bool) string {
	typed, rest, isMarked := strings.Cut(node.Value, mark)
	if isMarked {
		if s.found = (&Cursor{Path: slices.Clone(s.path), OnKey: isKey, Text: typed + rest, Typed: typed}); isKey {
			s.found.Path = s.found.Path.Child(typed + rest)
		}
	}
	return typed + rest
}
