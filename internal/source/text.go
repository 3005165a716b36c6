package source

import (
	"bytes"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// Encoding is how a file's bytes spell its text.
type Encoding int

// A byte order mark tells the encodings apart. A file without one is taken for UTF-8.
const (
	UTF8 Encoding = iota
	UTF8WithBOM
	UTF16LE
	UTF16BE
)

// Decode returns a file's text in UTF-8 without its byte order mark. Positions count in this text.
// Bytes that are not UTF-8 are kept, and count as one column each.
func Decode(data []byte) (string, Encoding) {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return string(data[3:]), UTF8WithBOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return decodeUTF16(data, unicode.LittleEndian), UTF16LE
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return decodeUTF16(data, unicode.BigEndian), UTF16BE
	}
	return string(data), UTF8
}

func decodeUTF16(data []byte, order unicode.Endianness) string {
	// The decoder replaces what is malformed, and has no other way to fail.
	text, _ := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data)
	return string(text)
}

// IsBinary reports whether decoded text holds a NUL byte near its start, which is git's test too.
func IsBinary(text string) bool {
	return strings.IndexByte(text[:min(len(text), 8000)], 0) >= 0
}

// runeStride is the distance in bytes between the marks that keep columns cheap on very long lines.
const runeStride = 1024

// Text turns byte offsets in a decoded file into positions. Only a line feed ends a line.
// It is indexed on first use, and is safe for concurrent use.
type Text struct {
	name, text       string
	indexed, counted sync.Once
	lineStarts       []int32
	// runesBefore[i] counts the code points that start before offset i*runeStride.
	runesBefore []int32
}

// NewText returns the text of the file called name.
func NewText(name, decoded string) *Text { return &Text{name: name, text: decoded} }

func (t *Text) String() string { return t.text }

func (t *Text) index() {
	t.lineStarts = append(make([]int32, 0, strings.Count(t.text, "\n")+1), 0)
	offset := 0
	for line := range strings.Lines(t.text) {
		if offset += len(line); line[len(line)-1] == '\n' {
			t.lineStarts = append(t.lineStarts, int32(offset))
		}
	}
}

func (t *Text) countRunes() {
	runes := int32(0)
	for offset := range t.text {
		if offset >= len(t.runesBefore)*runeStride {
			t.runesBefore = append(t.runesBefore, runes)
		}
		runes++
	}
	t.runesBefore = append(t.runesBefore, runes)
}

// Line returns line n without its line break, and whether there is one.
func (t *Text) Line(n int) (string, bool) {
	t.indexed.Do(t.index)
	if n < 1 || n > len(t.lineStarts) || int(t.lineStarts[n-1]) == len(t.text) {
		return "", false
	}
	return t.text[t.lineStarts[n-1]:t.lineEnd(n)], true
}

func (t *Text) lineEnd(n int) int {
	start, end := int(t.lineStarts[n-1]), len(t.text)
	if n < len(t.lineStarts) {
		end = int(t.lineStarts[n]) - 1
	}
	return start + len(strings.TrimSuffix(t.text[start:end], "\r"))
}

// Position returns the stretch between two offsets, cut off at the end of its first line.
func (t *Text) Position(start, end int) Position {
	t.indexed.Do(t.index)
	line := sort.Search(len(t.lineStarts), func(i int) bool { return int(t.lineStarts[i]) > start })
	lineStart, lineEnd := int(t.lineStarts[line-1]), t.lineEnd(line)
	column, endColumn := t.runesBetween(lineStart, min(start, lineEnd))+1, t.runesBetween(lineStart, min(end, lineEnd))+1
	return Position{File: t.name, Line: line, Column: column, EndColumn: max(endColumn, column+1)}
}

func (t *Text) runesBetween(start, end int) int {
	if end-start <= runeStride {
		return utf8.RuneCountInString(t.text[start:max(start, end)])
	}
	t.counted.Do(t.countRunes)
	return t.runesUpTo(end) - t.runesUpTo(start)
}

func (t *Text) runesUpTo(offset int) int {
	mark := offset / runeStride
	from := mark * runeStride
	// A code point that straddles the mark was counted before it.
	for back := from - 1; back >= max(0, from-utf8.UTFMax+1); back-- {
		if _, size := utf8.DecodeRuneInString(t.text[back:]); back+size > from {
			from = back + size
			break
		}
	}
	return int(t.runesBefore[mark]) + utf8.RuneCountInString(t.text[min(from, offset):offset])
}
