package lsp

import (
	"fmt"
	"testing"

	"github.com/slipway-lint/slipway/internal/source"
)

func TestRanges(t *testing.T) {
	for _, c := range []struct {
		content string
		at      source.Position
		want    string
	}{
		{"a: 1\r\né😀: x\r\n", source.Position{Line: 2, Column: 5, EndColumn: 6}, "{{1 5} {1 6}}"},
		{"a: 1\r\n  b: x\r\n", source.Position{Line: 2}, "{{1 2} {1 6}}"},
		{"\ufeffa: 1\n", source.Position{Line: 1, Column: 4, EndColumn: 5}, "{{0 4} {0 5}}"},
		{"a: 1\rb: 2\n", source.Position{Line: 1, Column: 6, EndColumn: 7}, "{{1 0} {1 1}}"},
		{"a: 1\n", source.Position{Line: 9, Column: 9, EndColumn: 12}, "{{1 0} {1 0}}"},
		{"", source.Position{}, "{{0 0} {0 0}}"},
	} {
		text := newText(c.content)
		stretch := text.rangeOf(c.at)
		if got := fmt.Sprint(stretch); got != c.want {
			t.Errorf("%q: got %s, want %s", c.content, got, c.want)
		}
		if back := text.positionAt(text.offsetAt(stretch.End)); back != stretch.End {
			t.Errorf("%q: %v comes back as %v", c.content, stretch.End, back)
		}
	}
}
