package escape

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestEscapes(t *testing.T) {
	tests := []struct {
		name       string
		escape     func(string) string
		text, want string
	}{
		{"ordinary text", Terminal, `spec.containers[0]: "größe" 名前 50% a::b ## c`, `spec.containers[0]: "größe" 名前 50% a::b ## c`},
		{"workflow command", Terminal, " \u00a0::error::x", " \u00a0\\::error::x"},
		{"log commands", Terminal, "a ##[error]b ###vso[task.complete]", `a ##\[error]b ###vso\[task.complete]`},
		{"controls", Terminal, "\x1b[31m\r\n\t\x7f\u009b", `\x1b[31m\r\n\t\x7f\u009b`},
		{"bidi and invisible", Terminal, "a\u202eb\u200b\u2028\U000e0041", `a\u202eb\u200b\u2028\U000e0041`},
		{"invalid UTF-8", Terminal, "a\xff\xc3", `a\xff\xc3`},
		{"inline markup", Markdown, "*a* `b` [c](d) <img> &lt; |~$", "\\*a\\* \\`b\\` \\[c\\](d) \\<img\\> \\&lt; \\|\\~\\$"},
		{"list", Markdown, "12. a-b", `12\. a-b`},
		{"links", Markdown, "http://a www.b @c :tada: d: e", `http\:<!-- -->//a www\.<!-- -->b \@<!-- -->c \:<!-- -->tada: d: e`},
		{"Mermaid label", Mermaid, "a\"]\n<b>`%%", "\"a#34;#93;#92;n#60;b#62;#96;#37;#37;\""},
		{"empty Mermaid label", Mermaid, "", `" "`},
		{"DOT label", DOT, `a"\N&`, `"a\"\\N&amp;"`},
	}
	for _, test := range tests {
		if got := test.escape(test.text); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func FuzzTextStaysText(f *testing.F) {
	for _, seed := range []string{"", "::error::x", "##[##[", `\##[`, "\x1b]0;x\a", "\u202e\U000e0041\x7f", "\xff", "a\n::x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		encoded, err := json.Marshal(text)
		if err != nil {
			t.Fatal(err)
		}
		for _, safe := range []string{Terminal(text), Markdown(text), Mermaid(text), DOT(text), JSON(string(encoded))} {
			isCommand := strings.Contains(safe, "##[") || strings.HasPrefix(strings.TrimSpace(safe), "::")
			if isCommand || !utf8.ValidString(safe) || strings.ContainsFunc(safe, isHidden) {
				t.Errorf("%q became %q", text, safe)
			}
		}
		var decoded string
		if err := json.Unmarshal([]byte(JSON(string(encoded))), &decoded); err != nil || decoded != string([]rune(text)) {
			t.Errorf("%q came back from JSON as %q, %v", text, decoded, err)
		}
	})
}
