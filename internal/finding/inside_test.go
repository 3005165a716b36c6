package finding

import (
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/source"
)

func TestNarrowed(t *testing.T) {
	for name, c := range map[string]struct {
		file, text   string
		line, column int
	}{
		"a literal block":         {"- expr: |\n    a\n\n      bé X\n  for: X", "a\n\n  bé X\n", 4, 10},
		"a folded block":          {"expr: >- # X\r\n  a\r\n  X b\r\n", "a X b", 3, 3},
		"a plain scalar":          {"expr: a\n  b X", "a b X", 2, 5},
		"one line":                {"expr: a X", "a X", 1, 1},
		"the end of the text":     {"expr: |\n  a\n  b\nfor: 1m", "a\nb\n", 3, 3},
		"a template":              {"expr: |\n  {{ .a }}\n{{- if .b }}\n  b X\n{{- end }}", "c\nd\nb X\n", 4, 5},
		"text that is not there":  {"expr: {{ .a }}\nfor: X", "X", 1, 1},
		"a line that is repeated": {"expr: |\n  {{ .a }}\n  X\n  X", "c\nX\nX", 1, 1},
	} {
		lines, offset := strings.Split(c.file, "\n"), strings.Index(c.text, "X")
		if offset < 0 {
			offset = len(c.text)
		}
		got := Finding{At: source.Position{Line: 1, Column: 1}, Inside: &Inside{c.text, offset}}.Narrowed(func(_ string, number int) (string, bool) {
			return lines[min(number, len(lines))-1], number <= len(lines)
		})
		if got.At.Line != c.line || got.At.Column != c.column {
			t.Errorf("%s: got %d:%d", name, got.At.Line, got.At.Column)
		}
	}
}
