package manifest

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// scalar scans a quoted scalar, or the first line of a plain one.
func (p *parser) scalar(inFlow bool) node {
	start := p.pos
	switch p.peek() {
	case '"', '\'':
		text := p.quoted()
		return scalar(stringNode, text, start, p.pos)
	case '-', '?', ':':
		if isBlank(p.at(start+1)) || inFlow && p.peek() != '-' {
			p.decline()
		}
	case ',', '[', ']', '{', '}', '#', '&', '*', '!', '|', '>', '%', '@', '`', '\t', 0:
		p.decline()
	}
	text := p.plainLine(inFlow)
	return scalar(plainNode, text, start, start+len(text))
}

// mayEndPlain marks the bytes that plainLine must look at.
var mayEndPlain = [256]bool{'\n': true, '\t': true, ':': true, '#': true, ',': true, '?': true, '[': true, ']': true, '{': true, '}': true}

func (p *parser) plainLine(inFlow bool) string {
	if p.atEnd() {
		return ""
	}
	text, start, end := p.text, p.pos, p.pos
	for end < len(text) && (!mayEndPlain[text[end]] || !p.endsPlain(end, inFlow)) {
		end++
	}
	p.pos = end
	for end > start && text[end-1] == ' ' {
		end--
	}
	return text[start:end]
}

// endsPlain also stops at what is unusual, which the caller then declines.
func (p *parser) endsPlain(offset int, inFlow bool) bool {
	switch p.text[offset] {
	case '\n', '\t':
		return true
	case ':':
		return isBlank(p.at(offset + 1))
	case '#':
		return p.text[offset-1] == ' '
	}
	return inFlow
}

// continuePlain folds the further lines of a plain scalar into its first.
func (p *parser) continuePlain(first node, indent int) node {
	var folded strings.Builder
	for p.peek() == '\n' {
		breaks := p.skipBreaks()
		if p.atEnd() || p.column() <= indent || p.peek() == '#' {
			break
		}
		if folded.Len() == 0 {
			folded.WriteString(first.text)
		}
		writeFold(&folded, breaks)
		folded.WriteString(p.plainLine(false))
		first.text, first.end = folded.String(), int32(p.pos)
	}
	if int(first.end) >= p.lineStart {
		p.endLine()
	}
	return first
}

// skipBreaks moves past line breaks and indentation, and counts the breaks.
func (p *parser) skipBreaks() int {
	breaks := 0
	for ; p.peek() == '\n'; breaks++ {
		p.startLine(p.pos + 1)
		p.skipSpaces()
	}
	if p.peek() == '\t' {
		p.decline()
	}
	return breaks
}

func writeFold(text *strings.Builder, breaks int) {
	if breaks == 1 {
		text.WriteByte(' ')
	}
	writeBreaks(text, breaks-1)
}

func writeBreaks(text *strings.Builder, breaks int) {
	for range breaks {
		text.WriteByte('\n')
	}
}

func (p *parser) quoted() string {
	quote := p.peek()
	p.pos++
	var text strings.Builder
	for !p.atEnd() {
		run := p.quotedRun(quote)
		switch c := p.peek(); {
		case c == '\n':
			text.WriteString(strings.TrimRight(run, " \t"))
			writeFold(&text, p.skipBreaks())
		case c == '\\':
			text.WriteString(run)
			p.escape(&text)
		case c == '\'' && p.at(p.pos+1) == '\'':
			text.WriteString(run)
			text.WriteByte('\'')
			p.pos += 2
		case c == quote:
			if p.pos++; text.Len() == 0 {
				return run
			}
			text.WriteString(run)
			return text.String()
		}
	}
	p.decline()
	return ""
}

// quotedRun scans the bytes that stand for themselves.
func (p *parser) quotedRun(quote byte) string {
	text, start, end := p.text, p.pos, p.pos
	for end < len(text) && text[end] != quote && text[end] != '\n' && (text[end] != '\\' || quote != '"') {
		end++
	}
	p.pos = end
	return text[start:end]
}

func (p *parser) escape(text *strings.Builder) {
	const letters, meanings = "0abtnvfre \"\\", "\x00\a\b\t\n\v\f\r\x1b \"\\"
	p.pos++
	if known := strings.IndexByte(letters, p.peek()); known >= 0 {
		text.WriteByte(meanings[known])
		p.pos++
	} else if width := strings.IndexByte("xuU", p.peek()); width >= 0 {
		p.pos++
		text.WriteRune(p.hexEscape(2 << width))
	} else if p.peek() == '\n' {
		writeBreaks(text, p.skipBreaks()-1)
	} else {
		p.decline()
	}
}

func (p *parser) hexEscape(digits int) rune {
	code, err := strconv.ParseUint(p.text[p.pos:min(p.pos+digits, len(p.text))], 16, 31)
	if p.pos += digits; err != nil || !utf8.ValidRune(rune(code)) {
		p.decline()
	}
	return rune(code)
}

// blockScalar parses a literal or folded scalar in the collection at parentIndent.
func (p *parser) blockScalar(parentIndent int) {
	start, folds := p.pos, p.peek() == '>'
	chomping, indent := p.blockHeader(parentIndent)
	end := p.pos
	p.endLine()
	breaks, widest := p.skipBlockBreaks(indent)
	if indent == 0 {
		indent = max(widest, parentIndent+1, 1)
	}
	breaks-- // The header's own is no part of the text.
	var text strings.Builder
	for foldable := false; p.column() == indent && !p.atEnd(); breaks, _ = p.skipBlockBreaks(indent) {
		flush := !isBlank(p.peek())
		if folds && foldable && flush {
			writeFold(&text, breaks)
		} else {
			writeBreaks(&text, breaks)
		}
		foldable = flush
		from := p.pos
		p.skipRestOfLine()
		text.WriteString(p.text[from:p.pos])
	}
	if chomping == '+' {
		writeBreaks(&text, breaks)
	} else if chomping == 0 && text.Len() > 0 {
		writeBreaks(&text, min(breaks, 1))
	}
	p.tree.add(scalar(stringNode, text.String(), start, end))
}

// blockHeader returns the chomping indicator and the indent, each 0 if the header does not give it.
func (p *parser) blockHeader(parentIndent int) (chomping byte, indent int) {
	for p.pos++; ; p.pos++ {
		switch c := p.peek(); {
		case (c == '+' || c == '-') && chomping == 0:
			chomping = c
		case c >= '1' && c <= '9' && indent == 0:
			indent = max(parentIndent, 0) + int(c-'0')
		default:
			return chomping, indent
		}
	}
}

// skipBlockBreaks moves past line breaks and up to indent spaces after each, or all if indent is 0.
func (p *parser) skipBlockBreaks(indent int) (breaks, widest int) {
	for ; p.peek() == '\n'; breaks++ {
		p.startLine(p.pos + 1)
		for p.peek() == ' ' && (indent == 0 || p.column() < indent) {
			p.pos++
		}
		if p.peek() == '\t' && (indent == 0 || p.column() < indent) {
			p.decline()
		}
		widest = max(widest, p.column())
	}
	return breaks, widest
}
