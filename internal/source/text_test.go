package source

import (
	"strings"
	"testing"
)

func TestLine(t *testing.T) {
	for name, data := range map[string]string{
		"LF": "ü\nb\n", "CRLF": "ü\r\nb\r\n", "BOM": "\ufeffü\nb", "UTF-16LE": "\xff\xfe\xfc\x00\n\x00b\x00", "UTF-16BE": "\xfe\xff\x00\xfc\x00\n\x00b",
	} {
		files := Disk().WithUnsaved(map[string][]byte{name: []byte(data)}).Files()
		for n, want := range []string{"", "ü", "b", ""} {
			if got, ok := files.Line(name, n); got != want || ok != (want != "") {
				t.Errorf("%s, line %d: got %q, %v", name, n, got, ok)
			}
		}
	}
}

func TestColumnsCountCodePointsOnLongLines(t *testing.T) {
	for padding := range 12 {
		text := strings.Repeat(" ", padding) + strings.Repeat(strings.Repeat("aü日😀\xff", 300)+"\n", 2)
		indexed, want := NewText("a", text), Position{File: "a", Line: 1, Column: 1}
		for offset, char := range text {
			want.EndColumn = want.Column + 1
			if got := indexed.Position(offset, offset); got != want {
				t.Fatalf("offset %d: got %#v, want %#v", offset, got, want)
			}
			if want.Column++; char == '\n' {
				want.Line, want.Column = want.Line+1, 1
			}
		}
	}
}
