// Package edit turns changes to YAML and JSON data into small edits of its text.
package edit

import (
	"cmp"
	"errors"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// ErrLayout is returned for text that is written in a way that cannot be edited safely.
var ErrLayout = errors.New("the text is written in a way that cannot be edited safely")

// Splice replaces the bytes of a text from Start up to End.
type Splice struct {
	Start, End int
	Text       string
}

// Sorted returns splices in the order of the text and without repeats, and whether none overlap.
func Sorted(splices []Splice) ([]Splice, bool) {
	seen := map[Splice]bool{}
	sorted := slices.DeleteFunc(slices.Clone(splices), func(s Splice) bool {
		repeated := seen[s]
		seen[s] = true
		return repeated
	})
	slices.SortStableFunc(sorted, func(a, b Splice) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	for i := 1; i < len(sorted); i++ {
		if sorted[i].Start < sorted[i-1].End {
			return nil, false
		}
	}
	return sorted, true
}

// File is the decoded text of a file. Its documents are parsed when they are first asked for, so
// a broken one does not stand in the way of the others. It is not safe for concurrent use.
type File struct {
	text       string
	lineStarts []int
	// firstLines holds the line at which each document starts, and then the one after the last.
	firstLines []int
	documents  map[int]*document
	// isASCII spares counting the characters of a line, which in JSON can be megabytes long.
	isASCII bool
}

// NewFile returns the file that holds a text.
func NewFile(text string) *File {
	f := &File{text: text, firstLines: []int{1}, documents: map[int]*document{}}
	f.isASCII = utf8.RuneCountInString(text) == len(text)
	offset := 0
	for line := range strings.Lines(text) {
		f.lineStarts = append(f.lineStarts, offset)
		if offset > 0 && isSeparator(line) {
			f.firstLines = append(f.firstLines, len(f.lineStarts))
		}
		offset += len(line)
	}
	f.lineStarts = append(f.lineStarts, offset)
	f.firstLines = append(f.firstLines, len(f.lineStarts))
	return f
}

func isSeparator(line string) bool {
	rest, ok := strings.CutPrefix(line, "---")
	return ok && (rest == "" || strings.ContainsRune(" \t\r\n", rune(rest[0])))
}

// Apply returns the text with sorted splices carried out.
func (f *File) Apply(sorted []Splice) string {
	var edited strings.Builder
	done := 0
	for _, s := range sorted {
		edited.WriteString(f.text[done:s.Start])
		edited.WriteString(s.Text)
		done = s.End
	}
	edited.WriteString(f.text[done:])
	return edited.String()
}

// Position returns the line and column of an offset.
func (f *File) Position(offset int) (line, column int) {
	line = f.lineOf(offset)
	if f.isASCII {
		return line, offset - f.lineStarts[line-1] + 1
	}
	return line, utf8.RuneCountInString(f.text[f.lineStarts[line-1]:offset]) + 1
}

func (f *File) lineOf(offset int) int {
	return min(sort.SearchInts(f.lineStarts, offset+1), len(f.lineStarts)-1)
}

func (f *File) offset(line, column int) int {
	offset := f.lineStarts[min(line, len(f.lineStarts))-1]
	if f.isASCII {
		return min(offset+column-1, len(f.text))
	}
	for range column - 1 {
		_, size := utf8.DecodeRuneInString(f.text[offset:])
		offset += size
	}
	return offset
}

// line returns line n without its line break.
func (f *File) line(n int) string {
	return strings.TrimSuffix(strings.TrimSuffix(f.text[f.lineStarts[n-1]:f.lineStarts[n]], "\n"), "\r")
}

func (f *File) lineEnd(n int) int { return f.lineStarts[n-1] + len(f.line(n)) }

// lineBreak returns the break that ends line n, or else the line before it.
func (f *File) lineBreak(n int) string {
	if !strings.HasSuffix(f.text[:f.lineStarts[n]], "\n") {
		n--
	}
	if strings.HasSuffix(f.text[:f.lineStarts[n]], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func isBlankOrComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}
