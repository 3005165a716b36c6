package exceptions

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// In these texts @ stands for an exception.
var reaches = []struct{ name, text, want string }{
	{"own line", "a: 1\nb: 2 @\nc: 3\n", "2-2"},
	{"block below", "a: @\n  b: 1\n\n  c:\n    d: 1\ne: 1\n", "1-5"},
	{"line above", "a: 1\n@\n# more\nb:\n  c: 1\nd: 1\n", "2-5"},
	{"two above", "a: 1\n@\n@\nb: 1\nc: 1\n", "2-4 3-4"},
	{"list item", "a:\n- b: 1 @\n  c: 1\n- b: 2\n", "2-3"},
	{"list at its key's indentation", "a: @\n- b\n- c\nd: 1\n", "1-3"},
	{"top of a document", "a: 1\n---\n@\nb: 1\nc: 1\n---\nd: 1\n", "3-5"},
	{"above the first separator", "@\n---\nb: 1\nc: 1\n---\nd: 1\n", "1-4"},
	{"on a separator", "a: 1\n--- @\nb: 1\nc: 1\n", "2-4"},
	{"end of a document", "a: 1\n@\n---\nb: 1\n", "2-2"},
	{"template", "a: @\n{{- if .Values.b }}\n  b: {{ .Values.b | quote }}\n{{- end }}\nc: 1\n", "1-3"},
	{"block scalar's header", "a: | @\n  text\nb: 1\n", "1-2"},
	{"inside a block scalar", "a: |\n  @\n  b @\nc: 1\n", ""},
	{"inside an item's block scalar", "- >-\n  @\n", ""},
	{"after an item's block scalar", "- a: |\n    it's\n  b: 1 @\n", "3-3"},
	{"inside quotes", "a: \"x \\\" @\"\nb: 'it''s @'\nc: [x, ' @']\nd: \"x\n  @\"\n", ""},
	{"after an apostrophe", "a: it's, 'tis @\n", "1-1"},
	{"CRLF", "a: @\r\n  b: 1\r\nc: 1\r\n", "1-2"},
	{"another word", "a: 1 # slipway:ignored\nb: 1 # see slipway:ignore\n", ""},
}

func marked(text string) string {
	return strings.ReplaceAll(text, "@", "# slipway:ignore quota -- why")
}

func TestCommentsReach(t *testing.T) {
	for _, test := range reaches {
		var got []string
		comments, err := findComments(marked(test.text))
		for _, c := range comments {
			got = append(got, fmt.Sprintf("%d-%d", c.first, c.last))
		}
		if err != nil || strings.Join(got, " ") != test.want {
			t.Errorf("%s: covers %q, want %q", test.name, got, test.want)
		}
	}
}

func TestCommentsAreLimited(t *testing.T) {
	for text, want := range map[string]string{
		strings.Repeat("@\n", maxInFile+1):     "limit of 10000 exceptions",
		"@" + strings.Repeat("\n", maxLines+1): "limit of 2000000 lines",
	} {
		if _, err := findComments(marked(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDirectives(t *testing.T) {
	for text, want := range map[string]directive{
		" quota -- raised by hand":     {[]string{"quota"}, "raised by hand"},
		"quota: raised by hand":        {[]string{"quota"}, "raised by hand"},
		"quota, pod-security the same": {[]string{"quota", "pod-security"}, "the same"},
		"quota --":                     {[]string{"quota"}, ""},
		"-- no rule":                   {nil, "no rule"},
	} {
		if got := parseDirective(text); !slices.Equal(got.rules, want.rules) || got.reason != want.reason {
			t.Errorf("%q: %q, want %q", text, got, want)
		}
	}
}

func FuzzComments(f *testing.F) {
	for _, test := range reaches {
		f.Add(marked(test.text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		lines := strings.Split(text, "\n")
		comments, _ := findComments(text)
		for _, c := range comments {
			if c.first != c.line || c.last < c.first || c.last > len(lines) || []rune(lines[c.line-1])[c.column-1] != '#' {
				t.Errorf("misplaced: %+v", c)
			}
		}
	})
}
