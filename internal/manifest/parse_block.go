package manifest

import (
	"strings"
	"unicode/utf8"
)

// longestKey stays below the 1024 characters within which the library looks for a key's colon.
const longestKey = 1000

// parser reads the YAML that people ordinarily write, in one pass and many times faster than the
// library. It declines all else, every error included, and tests hold it equal to the library on
// what it accepts.
type parser struct {
	text           string
	pos, lineStart int
	depth          int
	tree           tree
	anchors        map[string]int32
	declined       bool
	declinedAt     int
	overLimit      *fault
}

// parseOrdinary parses one document into the room of an old tree, which stays empty if the document is.
func parseOrdinary(text string, room tree) parser {
	p := parser{text: text, tree: room[:0]}
	if at := indexUnusual(text); at >= 0 {
		p.pos = at
		p.decline()
	} else if isMarker(text, "---") {
		p.pos = len("---")
		p.endLine()
	} else {
		p.startLine(0)
	}
	if p.skip(); !p.atEnd() {
		p.blockValue(-1, false)
	}
	if p.skip(); !p.atEnd() {
		p.decline()
	}
	return p
}

// indexUnusual finds the first character that YAML forbids, or that only YAML takes for a line break.
func indexUnusual(text string) int {
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c-' ' < 0x7f-' ' || c == '\n' || c == '\t' {
			continue
		}
		char, size := utf8.DecodeRuneInString(text[i:])
		if isForbidden(char, size) || isOddBreak(char) || char == '\ufeff' {
			return i
		}
		i += size - 1
	}
	return -1
}

func isOddBreak(char rune) bool {
	return char == '\r' || char == '\u0085' || char == '\u2028' || char == '\u2029'
}

func isForbidden(char rune, size int) bool {
	if char == '\t' || char == '\n' || isOddBreak(char) {
		return false
	}
	return char < ' ' || char >= 0x7f && char < 0xa0 || char == 0xfffe || char == 0xffff || char == utf8.RuneError && size == 1
}

func isMarker(text, marker string) bool {
	return strings.HasPrefix(text, marker) && (len(text) == len(marker) || isBlank(text[len(marker)]))
}

func isBlank(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == 0 }

// decline gives up. It drops the text, so that every loop ends.
func (p *parser) decline() {
	if !p.declined {
		p.declined, p.declinedAt = true, min(p.pos, len(p.text))
	}
	p.text = ""
}

func (p *parser) atEnd() bool { return p.pos >= len(p.text) }

func (p *parser) column() int { return p.pos - p.lineStart }

// at returns the byte at an offset, or 0 past the end.
func (p *parser) at(offset int) byte {
	if offset < len(p.text) {
		return p.text[offset]
	}
	return 0
}

func (p *parser) peek() byte { return p.at(p.pos) }

func (p *parser) atIndicator(c byte) bool { return p.peek() == c && isBlank(p.at(p.pos+1)) }

func (p *parser) startLine(offset int) {
	p.pos, p.lineStart = offset, offset
	if c := p.peek(); (c == '-' || c == '.') && (isMarker(p.text[offset:], "---") || isMarker(p.text[offset:], "...")) {
		p.decline()
	}
}

func (p *parser) skipSpaces() {
	pos := p.pos
	for pos < len(p.text) && p.text[pos] == ' ' {
		pos++
	}
	p.pos = pos
}

func (p *parser) skipRestOfLine() {
	if length := strings.IndexByte(p.text[p.pos:], '\n'); length >= 0 {
		p.pos += length
	} else {
		p.pos = len(p.text)
	}
}

func (p *parser) atComment() bool {
	return p.peek() == '#' && (p.pos == 0 || isBlank(p.text[p.pos-1]))
}

// skip moves to the next token.
func (p *parser) skip() {
	for {
		if p.skipSpaces(); p.atComment() {
			p.skipRestOfLine()
		}
		if p.peek() != '\n' {
			return
		}
		p.startLine(p.pos + 1)
	}
}

// endLine moves to the line's break, before which only a comment may stand.
func (p *parser) endLine() {
	if p.skipSpaces(); p.atComment() {
		p.skipRestOfLine()
	}
	if !p.atEnd() && p.peek() != '\n' {
		p.decline()
	}
}

func (p *parser) enter(kind nodeKind, start, end int) int32 {
	if p.depth++; p.depth > maxDepth && !p.declined {
		p.overLimit = tooDeep(start)
		p.decline()
	}
	return p.tree.open(kind, start, end)
}

func (p *parser) leave(collection int32, entries int) {
	p.depth--
	p.tree.close(collection, entries)
}

// skipToEntry moves to the next token, unless the tree has grown past its limit.
func (p *parser) skipToEntry() {
	if len(p.tree) > maxDocumentValues && !p.declined {
		p.overLimit = documentTooLarge(p.pos)
		p.decline()
	}
	p.skip()
}

// blockValue parses what follows a colon or a dash of the collection at indent.
func (p *parser) blockValue(indent int, ofKey bool) {
	from := p.pos
	present := p.skipToValue(indent, ofKey)
	mayNest := !ofKey || p.lineStart > from
	if present && p.peek() == '&' {
		p.anchor()
		from = p.pos
		present = p.skipToValue(indent, ofKey)
		mayNest = p.lineStart > from
		if present && p.peek() == '*' {
			p.decline()
		}
	}
	switch c := p.peek(); {
	case !present:
		p.tree.add(scalar(plainNode, "", from-1, from-1))
	case mayNest && p.atIndicator('-'):
		p.blockSequence()
	case c == '|' || c == '>':
		p.blockScalar(indent)
	case c == '[' || c == '{' || c == '*':
		p.flowValue()
		p.endLine()
	default:
		p.scalarOrMapping(indent, mayNest)
	}
}

func (p *parser) skipToValue(indent int, ofKey bool) bool {
	line := p.lineStart
	p.skip()
	return !p.atEnd() && (p.lineStart == line || p.column() > indent || ofKey && p.column() == indent && p.atIndicator('-'))
}

func (p *parser) scalarOrMapping(indent int, mayNest bool) {
	line, column := p.lineStart, p.column()
	first := p.scalar(false)
	if mayNest && p.skipColon(first, line) {
		p.blockMapping(first, column)
		return
	}
	if first.kind == plainNode {
		first = p.continuePlain(first, indent)
	} else {
		p.endLine()
	}
	p.tree.add(first)
}

// skipColon moves past the colon that makes a key of the scalar that began on line, if there is one.
func (p *parser) skipColon(key node, line int) bool {
	p.skipSpaces()
	if !p.atIndicator(':') || p.lineStart != line || p.pos-int(key.start) > longestKey {
		return false
	}
	p.pos++
	return true
}

func (p *parser) blockMapping(key node, indent int) {
	mapping := p.enter(mappingNode, int(key.start), int(key.end))
	for entries := 1; ; entries++ {
		p.tree.add(key)
		p.blockValue(indent, true)
		if !p.continues(indent) {
			p.leave(mapping, entries)
			return
		}
		line := p.lineStart
		if key = p.scalar(false); !p.skipColon(key, line) {
			p.decline()
		}
	}
}

func (p *parser) blockSequence() {
	indent, items := p.column(), 0
	sequence := p.enter(sequenceNode, p.pos, p.pos+1)
	for more := true; more; more = p.continues(indent) && p.atIndicator('-') {
		p.pos++
		p.blockValue(indent, false)
		items++
	}
	p.leave(sequence, items)
}

// continues reports whether the next token stands at the collection's indent.
func (p *parser) continues(indent int) bool {
	if p.skipToEntry(); !p.atEnd() && p.column() > indent {
		p.decline()
	}
	return !p.atEnd() && p.column() == indent
}

func (p *parser) anchor() {
	name := p.anchorName()
	if !isBlank(p.peek()) {
		p.decline()
	}
	if p.anchors == nil {
		p.anchors = map[string]int32{}
	}
	p.anchors[name] = int32(len(p.tree))
}

func (p *parser) alias() {
	start := p.pos
	target, known := p.anchors[p.anchorName()]
	if !known || int(target) >= len(p.tree) || p.tree[target].next == 0 {
		p.decline()
	}
	p.tree.add(node{kind: aliasNode, start: int32(start), end: int32(p.pos), link: target})
}

func (p *parser) anchorName() string {
	start := p.pos + 1
	for p.pos++; isAnchorByte(p.peek()); {
		p.pos++
	}
	if p.pos == start {
		p.decline()
		return ""
	}
	return p.text[start:p.pos]
}

func isAnchorByte(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c == '-'
}
