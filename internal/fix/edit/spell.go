package edit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
	kyaml "sigs.k8s.io/yaml"
)

// Fields is a mapping to write, in order.
type Fields []Field

// Field is one entry. Its value is a string, an int64, nil, a []string, Fields or Moved.
type Field struct {
	Key   string
	Value any
}

// Moved stands for the value of an existing key, whose text is carried over as it is.
type Moved string

// style writes new entries to look like those of a mapping.
type style struct {
	flow, json bool
	lineBreak  string
	step       int
	// moved holds the text that follows each moved key.
	moved map[Moved]string
}

func (d *document) styleOf(mapping *yaml.Node) style {
	s := style{flow: isFlow(mapping), lineBreak: d.lineBreak(mapping.Line), step: d.step}
	if s.step <= 0 {
		s.step = 2
	}
	first := d.root.Content[0]
	for isFlow(first) && len(first.Content) > 0 {
		first = first.Content[0]
	}
	s.json = first.Style == yaml.DoubleQuotedStyle
	return s
}

// entry spells a field whose key stands at margin, and depth columns deeper than the moved keys did.
func (s style) entry(field Field, margin string, depth int) string {
	key := s.text(field.Key)
	switch value := field.Value.(type) {
	case Moved:
		if s.flow {
			return key + s.moved[value]
		}
		return key + strings.ReplaceAll(s.moved[value], "\n ", "\n "+strings.Repeat(" ", depth))
	case Fields:
		if s.flow {
			return key + ": {" + s.entries(value, ", ", "", 0) + "}"
		}
		margin += strings.Repeat(" ", s.step)
		return key + ":" + s.lineBreak + margin + s.entries(value, s.lineBreak+margin, margin, depth+s.step)
	case []string:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = s.text(item)
		}
		return key + ": [" + strings.Join(items, ", ") + "]"
	case string:
		return key + ": " + s.text(value)
	case nil:
		return key + ": null"
	}
	return fmt.Sprintf("%s: %d", key, field.Value)
}

func (s style) entries(fields Fields, separator, margin string, depth int) string {
	entries := make([]string, len(fields))
	for i, field := range fields {
		entries[i] = s.entry(field, margin, depth)
	}
	return strings.Join(entries, separator)
}

func (s style) text(text string) string {
	if !s.json && isPlain(text) {
		return text
	}
	return doubleQuoted(text)
}

// isPlain reports whether text, written without quotes, reads back as itself in either style.
func isPlain(text string) bool {
	var read []any
	return !strings.ContainsAny(text, " \t\r\n") && kyaml.Unmarshal([]byte("["+text+"]"), &read) == nil && len(read) == 1 && read[0] == text
}

func doubleQuoted(text string) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	// A string always encodes.
	_ = encoder.Encode(text)
	return strings.TrimSuffix(quoted.String(), "\n")
}

// respell replaces a scalar, and keeps its kind of quotes.
func (d *document) respell(n *yaml.Node, text string) ([]Splice, error) {
	start, end, err := d.extent(n)
	if err != nil || n.Kind != yaml.ScalarNode {
		return nil, ErrLayout
	}
	spelled := doubleQuoted(text)
	switch {
	case n.Style == 0 && isPlain(text):
		spelled = text
	case n.Style == yaml.SingleQuotedStyle && spelled == `"`+text+`"`:
		spelled = "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return []Splice{{start, end, spelled}}, nil
}

// Quote returns the edit that makes a string of the entry's value, as it is written.
func (e Entry) Quote() ([]Splice, error) {
	start, end, err := e.doc.extent(e.value)
	if err != nil || e.value.Kind != yaml.ScalarNode || e.value.Style != 0 {
		return nil, ErrLayout
	}
	return []Splice{{start, end, doubleQuoted(e.value.Value)}}, nil
}
