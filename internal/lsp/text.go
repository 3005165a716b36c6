package lsp

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/slipway-lint/slipway/internal/source"
)

// text converts between three ways to name a place. Findings count code points, and lines that end
// in a line feed; editors count UTF-16 units, and end a line at a lone carriage return too.
type text struct {
	content string
	// lines and feedLines are the offsets at which lines start, for editors and for findings.
	lines, feedLines []int
}

const byteOrderMark = "\ufeff"

func newText(content string) *text {
	t := &text{content: content, lines: []int{0}, feedLines: []int{len(content) - len(strings.TrimPrefix(content, byteOrderMark))}}
	for i := range len(content) {
		if content[i] == '\n' {
			t.lines, t.feedLines = append(t.lines, i+1), append(t.feedLines, i+1)
		} else if content[i] == '\r' && !strings.HasPrefix(content[i+1:], "\n") {
			t.lines = append(t.lines, i+1)
		}
	}
	return t
}

// lineAt returns where one of the lines starts, and its text without the line break.
func (t *text) lineAt(starts []int, index int) (int, string) {
	if index >= len(starts) {
		return len(t.content), ""
	}
	end := len(t.content)
	if index+1 < len(starts) {
		end = starts[index+1]
	}
	return starts[index], strings.TrimRight(t.content[starts[index]:end], "\r\n")
}

func (t *text) offsetAt(at protocol.Position) int {
	start, line := t.lineAt(t.lines, int(at.Line))
	units := 0
	for i, r := range line {
		if units += utf16.RuneLen(r); units > int(at.Character) {
			return start + i
		}
	}
	return start + len(line)
}

func (t *text) offsetOf(lineNumber, column int) int {
	start, line := t.lineAt(t.feedLines, max(lineNumber-1, 0))
	for i := range line {
		if column--; column <= 0 {
			return start + i
		}
	}
	return start + len(line)
}

func indexAt(starts []int, offset int) int {
	next, _ := slices.BinarySearch(starts, offset+1)
	return max(next-1, 0)
}

func (t *text) positionAt(offset int) protocol.Position {
	line, units := indexAt(t.lines, offset), 0
	for _, r := range t.content[t.lines[line]:offset] {
		units += utf16.RuneLen(r)
	}
	return protocol.Position{Line: uint32(line), Character: uint32(units)}
}

// placeAt returns the line and the column of an offset, as findings count them.
func (t *text) placeAt(offset int) (line, column int) {
	index := indexAt(t.feedLines, offset)
	return index + 1, 1 + utf8.RuneCountInString(t.content[min(t.feedLines[index], offset):offset])
}

func (t *text) between(start, end int) protocol.Range {
	return protocol.Range{Start: t.positionAt(start), End: t.positionAt(end)}
}

// rangeOf takes a position with no end to reach to the end of its line.
func (t *text) rangeOf(at source.Position) protocol.Range {
	lineStart, line := t.lineAt(t.feedLines, max(at.Line-1, 0))
	start, end := t.offsetOf(at.Line, at.Column), lineStart+len(line)
	if at.EndColumn > at.Column {
		end = t.offsetOf(at.Line, at.EndColumn)
	} else {
		start = max(start, end-len(strings.TrimLeft(line, " \t")))
	}
	return t.between(start, end)
}

func (t *text) replaced(stretch protocol.Range, with string) *text {
	start := t.offsetAt(stretch.Start)
	return newText(t.content[:start] + with + t.content[max(start, t.offsetAt(stretch.End)):])
}

func (t *text) lineBreak() string {
	if strings.Contains(t.content, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func isBefore(a, b protocol.Position) bool {
	return a.Line < b.Line || a.Line == b.Line && a.Character < b.Character
}

func overlaps(a, b protocol.Range) bool {
	return !isBefore(a.End, b.Start) && !isBefore(b.End, a.Start)
}
