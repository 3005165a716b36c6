package finding

import (
	"strings"
	"unicode"

	"github.com/slipway-lint/slipway/internal/source"
)

// Inside is a place in a string that may run over many lines of its file.
type Inside struct {
	Text   string
	Offset int
}

// OffsetOf returns that of a line and a column in characters, both counted from 1.
func OffsetOf(text string, line, column int) int {
	offset := 0
	for written := range strings.Lines(text) {
		if line--; line <= 0 {
			for at := range written {
				if column--; column <= 0 {
					return offset + at
				}
			}
			return offset + len(strings.TrimRight(written, "\n"))
		}
		offset += len(written)
	}
	return offset
}

// Narrowed returns f moved to the line and column of its Inside, where the file shows these. line reads the file.
func (f Finding) Narrowed(line func(file string, number int) (string, bool)) Finding {
	if f.Inside == nil {
		return f
	}
	// YAML changes only the white space of a block, so the rest is compared.
	written, places := block(f.At, line)
	whole, before := squeeze(f.Inside.Text), len(squeeze(f.Inside.Text[:f.Inside.Offset]))
	if before == len(whole) {
		before = max(0, before-1)
	}
	start := strings.LastIndex(written, whole)
	if start < 0 {
		// A template or an escape has changed some of it, but maybe not this line.
		from := strings.LastIndexByte(f.Inside.Text[:f.Inside.Offset], '\n') + 1
		own, _, _ := strings.Cut(f.Inside.Text[from:], "\n")
		if own = squeeze(own); own == "" || strings.Count(written, own) != 1 {
			return f
		}
		start, before = strings.Index(written, own), min(len(own)-1, len(squeeze(f.Inside.Text[from:f.Inside.Offset])))
	}
	if whole != "" && places[start+before].Line != f.At.Line {
		f = f.Remembered()
		f.At = places[start+before]
	}
	return f
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

// block returns the text from a key to the end of its value without white space, and the place of each byte of that.
func block(key source.Position, line func(string, int) (string, bool)) (string, []source.Position) {
	var text strings.Builder
	var places []source.Position
	depth := 0
	for number := key.Line; ; number++ {
		written, ok := line(key.File, number)
		rest := strings.TrimLeft(written, " ")
		if number == key.Line {
			depth = len(written) - len(strings.TrimLeft(written, " -"))
			if !strings.Contains(rest, ":") {
				// It is an item of a list.
				depth = len(written) - len(rest)
			}
		} else if !ok || strings.TrimSpace(rest) != "" && len(written)-len(rest) <= depth && !strings.HasPrefix(rest, "{{") {
			return text.String(), places
		}
		for column, letter := range []rune(written) {
			if !unicode.IsSpace(letter) {
				size, _ := text.WriteRune(letter)
				for range size {
					places = append(places, source.Position{File: key.File, Line: number, Column: column + 1})
				}
			}
		}
	}
}
