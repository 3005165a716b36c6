package edit

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// start returns the offset of a node, with its anchor.
func (d *document) start(n *yaml.Node) int { return d.offset(n.Line, n.Column) }

// extent returns the offsets of a scalar, an alias or a flow collection, without its anchor.
func (d *document) extent(n *yaml.Node) (start, end int, err error) {
	start = d.start(n)
	if n.Anchor != "" {
		start = d.skip(start+len("&"+n.Anchor), "")
	}
	rest := d.text[min(start, len(d.text)):]
	length := 0
	switch {
	case rest == "" || n.Style&(yaml.TaggedStyle|yaml.LiteralStyle|yaml.FoldedStyle) != 0:
	case n.Kind == yaml.AliasNode:
		length = len("*" + n.Value)
	case isFlow(n):
		end, err = d.flowEnd(n, start)
		return start, end, err
	case n.Kind != yaml.ScalarNode:
	case n.Style != 0:
		length = quotedLength(rest)
	case strings.HasPrefix(rest, n.Value):
		length = len(n.Value)
	}
	if length == 0 {
		return 0, 0, ErrLayout
	}
	return start, start + length, nil
}

func (d *document) flowEnd(n *yaml.Node, start int) (end int, err error) {
	end = start + 1
	if len(n.Content) > 0 {
		if _, end, err = d.extent(n.Content[len(n.Content)-1]); err != nil {
			return 0, err
		}
	}
	if end = d.skip(end, ","); !strings.ContainsRune("[{", rune(d.text[start])) || end == len(d.text) || !strings.ContainsRune("]}", rune(d.text[end])) {
		return 0, ErrLayout
	}
	return end + 1, nil
}

// skip passes over white space, comments and the given punctuation.
func (d *document) skip(offset int, punctuation string) int {
	for offset < len(d.text) {
		switch char := rune(d.text[offset]); {
		case char == '#':
			offset = d.lineEnd(d.lineOf(offset))
		case strings.ContainsRune(" \t\r\n"+punctuation, char):
			offset++
		default:
			return offset
		}
	}
	return offset
}

func quotedLength(text string) int {
	quote := text[0]
	for i := 1; i < len(text) && (quote == '"' || quote == '\''); i++ {
		switch {
		case quote == '"' && text[i] == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == quote:
			return i + 1
		}
	}
	return 0
}

// end returns where an entry of a mapping ends: in block style, at the end of its last line.
func (e Entry) end() (int, error) {
	if !isFlow(e.holder) {
		return e.doc.lineEnd(e.lastLine()), nil
	}
	_, end, err := e.doc.extent(e.value)
	return end, err
}

// lastLine returns the last line of an entry, in either style.
func (e Entry) lastLine() int {
	d, last := e.doc, e.key.Line
	if _, end, err := d.extent(e.value); err == nil {
		return d.lineOf(end - 1)
	}
	isText := e.value.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	for n := last + 1; n < d.end; n++ {
		line := d.line(n)
		depth := indentOf(line) - (e.key.Column - 1)
		switch {
		case isBlankOrComment(line) && (!isText || depth <= 0):
		case depth > 0, depth == 0 && e.value.Kind == yaml.SequenceNode && strings.HasPrefix(strings.TrimSpace(line)+" ", "- "):
			last = n
		default:
			return last
		}
	}
	return last
}

// margin returns what stands before the entry's key on its line.
func (e Entry) margin() string { return e.doc.text[e.doc.lineStarts[e.key.Line-1]:e.doc.start(e.key)] }

func (e Entry) startsLine() bool {
	return len(e.doc.line(e.key.Line))-len(strings.TrimLeft(e.doc.line(e.key.Line), " \t")) == e.key.Column-1
}
