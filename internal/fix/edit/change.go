package edit

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// Change is a change to data, which can be made to its text or to the data itself.
type Change interface {
	splices(top Entry) ([]Splice, error)
	apply(top manifest.Value)
}

// Set gives a scalar another text.
type Set struct {
	Path manifest.Path
	Text string
}

// Rename gives a field another key.
type Rename struct {
	Path manifest.Path
	Key  string
}

// Remove takes a field out of a mapping that has others.
type Remove struct{ Path manifest.Path }

// Add puts new fields into the mapping at Path.
type Add struct {
	Path   manifest.Path
	Fields Fields
}

// Nest puts a new field into the mapping at Path, in place of those that are Moved into it.
type Nest struct {
	Path  manifest.Path
	Field Field
}

// Splices returns the edits that make changes, whose paths start at the entry's value.
func (e Entry) Splices(changes ...Change) ([]Splice, error) {
	var all []Splice
	for _, change := range changes {
		splices, err := change.splices(e)
		if err != nil {
			return nil, err
		}
		all = append(all, splices...)
	}
	return all, nil
}

func (c Set) splices(top Entry) ([]Splice, error) {
	e, err := top.at(c.Path)
	if err != nil {
		return nil, err
	}
	return e.doc.respell(follow(e.value), c.Text)
}

func (c Rename) splices(top Entry) ([]Splice, error) {
	e, err := top.at(c.Path)
	if err != nil {
		return nil, err
	}
	return e.doc.respell(e.key, c.Key)
}

func (c Remove) splices(top Entry) ([]Splice, error) {
	e, err := top.at(c.Path)
	if err != nil {
		return nil, err
	}
	return e.remove()
}

func (e Entry) remove() ([]Splice, error) {
	d, siblings := e.doc, e.doc.entries(e.holder)
	i := slices.Index(siblings, e)
	end, err := e.end()
	if err != nil || len(siblings) == 1 {
		return nil, ErrLayout
	}
	if e.startsLine() && !isFlow(e.holder) && e.key.Line > d.first {
		return []Splice{{Start: d.lineEnd(e.key.Line - 1), End: end}}, nil
	}
	removal := Splice{Start: d.start(e.key), End: end}
	if i == 0 {
		removal.End = d.start(siblings[1].key)
	} else if removal.Start, err = siblings[i-1].end(); err != nil {
		return nil, err
	}
	// A comment beside the separator would go with it.
	if strings.Contains(d.text[removal.Start:d.start(e.key)]+d.text[end:removal.End], "#") {
		return nil, ErrLayout
	}
	return []Splice{removal}, nil
}

func (c Add) splices(top Entry) ([]Splice, error) {
	e, err := top.at(c.Path)
	if err != nil || follow(e.value).Kind != yaml.MappingNode {
		return nil, ErrLayout
	}
	if mapping := follow(e.value); !isFlow(mapping) {
		return e.doc.addToBlock(mapping, c.Fields), nil
	}
	return e.doc.addToFlow(follow(e.value), c.Fields)
}

// addToBlock puts fields after the first one-line entries of a mapping, where people write such things.
func (d *document) addToBlock(mapping *yaml.Node, fields Fields) []Splice {
	entries, s := d.entries(mapping), d.styleOf(mapping)
	margin := strings.Repeat(" ", entries[0].key.Column-1)
	text := s.entries(fields, s.lineBreak+margin, margin, 0)
	after := 0
	for _, entry := range entries {
		if entry.lastLine() == entry.key.Line {
			after = entry.key.Line
		} else if after > 0 {
			break
		}
	}
	if after == 0 && entries[0].startsLine() {
		// The comments above the first key stay with it.
		for after = entries[0].key.Line - 1; after >= d.first && isBlankOrComment(d.line(after)); {
			after--
		}
	}
	if after < d.first {
		at := d.start(entries[0].key)
		return []Splice{{at, at, text + s.lineBreak + margin}}
	}
	return []Splice{{d.lineEnd(after), d.lineEnd(after), s.lineBreak + margin + text}}
}

func (d *document) addToFlow(mapping *yaml.Node, fields Fields) ([]Splice, error) {
	entries, s := d.entries(mapping), d.styleOf(mapping)
	start, _, err := d.extent(mapping)
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return []Splice{{start + 1, start + 1, s.entries(fields, ", ", "", 0)}}, nil
	}
	last, separator := entries[len(entries)-1], ", "
	if last.startsLine() {
		separator = "," + s.lineBreak + last.margin()
	}
	end, err := last.end()
	return []Splice{{end, end, separator + s.entries(fields, separator, "", 0)}}, err
}

func (c Nest) splices(top Entry) ([]Splice, error) {
	e, err := top.at(c.Path)
	if err != nil {
		return nil, err
	}
	d, mapping, keys := e.doc, follow(e.value), maps.Collect(c.Field.Moves())
	moved := slices.DeleteFunc(d.entries(mapping), func(entry Entry) bool { return keys[entry.Key()] == nil })
	if len(moved) != len(keys) {
		return nil, ErrLayout
	}
	s, splices := d.styleOf(mapping), []Splice{{Start: d.start(moved[0].key)}}
	s.moved = map[Moved]string{}
	for i, entry := range moved {
		_, keyEnd, keyErr := d.extent(entry.key)
		end, endErr := entry.end()
		if keyErr != nil || endErr != nil {
			return nil, ErrLayout
		}
		s.moved[Moved(entry.Key())] = d.text[keyEnd:end]
		if i == 0 {
			splices[0].End = end
			continue
		}
		removal, err := entry.remove()
		if err != nil {
			return nil, err
		}
		splices = append(splices, removal...)
	}
	splices[0].Text = s.entry(c.Field, strings.Repeat(" ", moved[0].key.Column-1), 0)
	return splices, nil
}

// Moves yields each key that is moved into the field, with the keys that lead to it there.
func (f Field) Moves() iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		if old, ok := f.Value.(Moved); ok {
			yield(string(old), []string{f.Key})
		}
		fields, _ := f.Value.(Fields)
		for _, field := range fields {
			for old, keys := range field.Moves() {
				if !yield(old, append([]string{f.Key}, keys...)) {
					return
				}
			}
		}
	}
}
