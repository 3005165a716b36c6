package secret

import (
	"strconv"
	"strings"
)

// maxDepth bounds the recursion over an outline. What lies deeper becomes a sibling.
const maxDepth = 100

// node is an entry of a mapping or, with no key, an item of a list or a line that is neither.
type node struct {
	key, value string
	line       int
	children   []*node
	// isText is true when the children are the lines of a string.
	isText    bool
	isComment bool
	// makesConfigMap is true for an item of configMapGenerator, whose literals alone are public.
	makesConfigMap bool
}

func (n *node) add(child *node) *node {
	n.children = append(n.children, child)
	return child
}

// get returns the child with a key, in any case, or nil.
func (n *node) get(key string) *node {
	for _, child := range n.children {
		if strings.EqualFold(child.key, key) {
			return child
		}
	}
	return nil
}

func (n *node) text(key string) string {
	if child := n.get(key); child != nil {
		return child.value
	}
	return ""
}

// outliner reads YAML, JSON and templates of either by their indentation and brackets. It refuses
// nothing, since it is broken text whose values get into messages.
type outliner struct {
	rest string
	line int
	open []level
}

type level struct {
	*node
	indent int
}

// outline returns the entries of one document, whose first line has the number given.
func outline(text string, line int) *node {
	root := &node{}
	o := &outliner{rest: text, line: line, open: []level{{root, -1}}}
	for ; o.rest != ""; o.line++ {
		o.readLine()
	}
	return root
}

func (o *outliner) top() level { return o.open[len(o.open)-1] }

func (o *outliner) push(n *node, indent int) *node {
	if o.top().add(n); len(o.open) < maxDepth {
		o.open = append(o.open, level{n, indent})
	}
	return n
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func (o *outliner) readLine() {
	whole := o.rest
	line, rest, _ := strings.Cut(whole, "\n")
	o.rest = rest
	indent, text := indentOf(line), strings.TrimSpace(line)
	// Neither a comment nor a template's action ends what it stands in.
	if text == "" || text[0] == '#' || strings.HasPrefix(text, "{{") && strings.HasSuffix(text, "}}") {
		o.top().add(&node{value: text, line: o.line, isComment: text == "" || text[0] == '#'})
		return
	}
	isItem := func() bool { return text == "-" || strings.HasPrefix(text, "- ") }
	// A list may stand as far left as its key.
	for o.top().indent > indent || o.top().indent == indent && (o.top().key == "" || !isItem()) {
		o.open = o.open[:len(o.open)-1]
	}
	var item *node
	for isItem() {
		item = o.push(&node{line: o.line}, indent)
		width := 1 + indentOf(text[1:])
		indent, text = indent+width, text[width:]
	}
	key, value := splitEntry(text)
	n := item
	if n == nil || key != "" {
		n = o.push(&node{key: key, line: o.line}, indent)
	}
	switch {
	case opensFlow(value):
		start := len(strings.TrimRight(line, " \t\r")) - len(value)
		o.readFlow(n, whole[max(start, 0):], len(value))
	case isBlockHeader(value):
		n.isText = true
	default:
		n.value = scalar(value)
	}
}

func opensFlow(value string) bool {
	return strings.HasPrefix(value, "[") || strings.HasPrefix(value, "{") && !strings.HasPrefix(value, "{{")
}

func isBlockHeader(value string) bool {
	header, _, _ := strings.Cut(value, " #")
	return header != "" && (header[0] == '|' || header[0] == '>') && strings.Trim(header[1:], "+-123456789 ") == ""
}

// splitEntry returns no key for a line that is not of the form "key: value".
func splitEntry(text string) (key, value string) {
	if text == "" || opensFlow(text) {
		return "", text
	}
	for i := quotedLength(text); i < len(text); i++ {
		if text[i] == ':' && i > 0 && (i+1 == len(text) || text[i+1] == ' ' || text[i+1] == '\t') {
			return scalar(strings.TrimSpace(text[:i])), strings.TrimSpace(text[i+1:])
		}
	}
	return "", text
}

// quotedLength returns the length of the quoted string that a line starts with, or 0.
func quotedLength(text string) int {
	if text == "" || text[0] != '"' && text[0] != '\'' {
		return 0
	}
	for i := 1; i < len(text) && text[i] != '\n'; i++ {
		switch {
		case text[0] == '"' && text[i] == '\\', text[0] == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == text[0]:
			return i + 1
		}
	}
	return 0
}

// scalar takes the quotation marks and the comment off a value.
func scalar(text string) string {
	length := quotedLength(text)
	if after := strings.TrimSpace(text[length:]); length == 0 || after != "" && after[0] != '#' {
		value, _, _ := strings.Cut(" "+text, " #")
		return strings.TrimSpace(value)
	}
	if text[0] == '\'' {
		return strings.ReplaceAll(text[1:length-1], "''", "'")
	}
	if value, err := strconv.Unquote(text[:length]); err == nil {
		return value
	}
	return text[1 : length-1]
}

// readFlow reads the brackets that text starts with. They take the rest of their line, of the
// length given, and if that leaves them open, all that is indented below it.
func (o *outliner) readFlow(n *node, text string, length int) {
	first := text[:length]
	if strings.Count(first, "{")+strings.Count(first, "[") > strings.Count(first, "}")+strings.Count(first, "]") {
		indent := o.top().indent
		if len(o.open) == 2 && n.key == "" {
			indent = -1
		}
		for o.rest != "" {
			line, rest, _ := strings.Cut(o.rest, "\n")
			if indentOf(line) <= indent && strings.Trim(line, " \t\r]},") != "" {
				break
			}
			o.rest = rest
		}
		first = strings.TrimSuffix(text[:len(text)-len(o.rest)], "\n")
	}
	o.fill(n, first)
}

func (o *outliner) fill(n *node, text string) {
	// owner is the entry whose value comes next.
	open, owner := []*node{n}, n
	for text != "" {
		length, top := 1, open[len(open)-1]
		switch char := text[0]; {
		case char == '\n':
			o.line++
		case char == ' ' || char == '\t' || char == '\r' || char == ':':
		case char == ',':
			owner = nil
		case char == '}' || char == ']':
			open, owner = open[:max(1, len(open)-1)], nil
		case opensFlow(text):
			if owner == nil {
				owner = top.add(&node{line: o.line})
			}
			if len(open) < maxDepth {
				open = append(open, owner)
			}
			owner = nil
		default:
			length = flowScalarLength(text)
			value := scalar(strings.TrimSpace(text[:length]))
			switch {
			case owner != nil:
				owner.value, owner.line, owner = value, o.line, nil
			case strings.HasPrefix(strings.TrimLeft(text[length:], " "), ":"):
				owner = top.add(&node{key: value, line: o.line})
			default:
				top.add(&node{value: value, line: o.line})
			}
		}
		text = text[length:]
	}
}

func flowScalarLength(text string) int {
	if length := quotedLength(text); length > 0 {
		return length
	}
	braces := 0
	for i := range len(text) {
		switch char := text[i]; {
		case char == '{':
			braces++
		case char == '}' && braces > 0:
			braces--
		case i > 0 && (char == '\n' || braces == 0 && (char == ',' || char == '}' || char == ']' || strings.HasPrefix(text[i:], ": "))):
			return i
		}
	}
	return len(text)
}
