package manifest

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

var spellings = []string{
	"web", "two words", "a:b", "http://host/path?x=1#top", "a#b", "-flag", "--flag=1", ":80", "?x", "a,b", "a[0]", "x{y}", "zürich", "日本",
	"", "~", "null", "Null", "true", "False", "yes", "No", "on", "OFF", "y", "n", "yEs", "<<", "=",
	"0", "-0", "7", "-12", "+3", "0755", "089", "0o17", "0x1F", "0b11", "0b-1", "1_000", "1e3", "1.10", "2.0", ".5", "-.5", "1.", "1e400", "1e21", "1.2.3",
	"9223372036854775807", "9223372036854775808", "18446744073709551616", "1234567890123456789.0", "500m", "12:30", "2024-01-01", "2024-01-01T10:00:00Z",
	`""`, `''`, `"yes"`, `'it''s'`, `"a\tb\n\"c\"\\"`, `"\x41\u00e9\U0001F600"`, `' padded '`, `"a # b"`, `'a: b'`, "\"tab\there\"",
}

// author writes random YAML in the styles that people use.
type author struct {
	*rand.Rand
	text    strings.Builder
	anchors int
}

func newAuthor(seed int) *author { return &author{Rand: rand.New(rand.NewPCG(uint64(seed), 1))} }

func (a *author) pick(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a *author) write(parts ...string) { a.text.WriteString(strings.Join(parts, "")) }

func (a *author) document() string {
	a.write(a.pick("", "", "---\n", "# head\n", "--- # head\n\n"))
	a.mapping(0, 3, false)
	return a.text.String()
}

func (a *author) key() string {
	if a.IntN(12) == 0 {
		return a.pick(spellings...)
	}
	return fmt.Sprint("k", a.IntN(30))
}

func (a *author) lineEnd() string {
	return a.pick("\n", "\n", "\n", " \n", " # note\n", "\n\n", "\n  # note\n")
}

func (a *author) mapping(indent, depth int, inline bool) {
	for i := range 1 + a.IntN(4) {
		if i > 0 || !inline {
			a.write(strings.Repeat(" ", indent))
		}
		if a.anchors > 0 && a.IntN(8) == 0 {
			a.write("<<: ", a.pick(a.alias(), "["+a.alias()+", "+a.alias()+"]", "{k1: m}"), "\n")
			continue
		}
		a.write(a.key(), a.pick(":", ":", " :"))
		a.value(indent, depth)
	}
}

func (a *author) alias() string { return fmt.Sprint("*a", a.IntN(a.anchors)) }

func (a *author) sequence(indent, depth int) {
	for range 1 + a.IntN(3) {
		a.write(strings.Repeat(" ", indent), "-")
		if depth > 0 && a.IntN(2) == 0 {
			a.write(" ")
			a.mapping(indent+2, depth-1, true)
		} else {
			a.value(indent+1, depth)
		}
	}
}

func (a *author) value(indent, depth int) {
	margin := strings.Repeat(" ", indent+2)
	switch style := a.IntN(12); {
	case style < 2 && depth > 0:
		anchored := a.IntN(3) == 0
		if anchored {
			a.write(fmt.Sprint(" &a", a.anchors))
		}
		a.write(a.lineEnd())
		a.mapping(indent+1+a.IntN(3), depth-1, false)
		if anchored {
			a.anchors++
		}
	case style < 4 && depth > 0:
		a.write(a.lineEnd())
		a.sequence(indent+a.IntN(3), depth-1)
	case style == 4:
		a.write(" ", a.flow(2, margin), a.lineEnd())
	case style == 5:
		a.write(" ", a.pick("|", ">"), a.pick("", "", "-", "+", "2", "1-", "+2"), a.pick("\n", " # note\n", "\n\n"), margin, "first\n")
		for range a.IntN(5) {
			a.write(a.pick("", " ", margin, margin+" ", margin+"text", margin+"  deeper ", margin+"# text", margin+"\ttab", margin+"---"), "\n")
		}
	case style == 6:
		mark := a.pick("", "'", `"`)
		a.write(a.pick(" ", "\n"+margin), mark, "one", a.pick("\n", " \n", "\n\n", "\\\n", "\\ \n\n"), margin, a.pick("two", "- two", "[2]"), mark, a.lineEnd())
	case style == 7 && a.anchors > 0:
		a.write(" ", a.alias(), a.lineEnd())
	default:
		a.write(" ", a.pick(spellings...), a.lineEnd())
	}
}

func (a *author) flow(depth int, margin string) string {
	if depth == 0 || a.IntN(4) == 0 {
		return a.pick("x", "1", `"q"`, a.pick(spellings...))
	}
	isMapping := a.IntN(2) == 0
	entries := make([]string, a.IntN(4))
	for i := range entries {
		if entries[i] = a.flow(depth-1, margin); isMapping {
			entries[i] = a.key() + ": " + entries[i]
		}
	}
	inside := strings.Join(entries, a.pick(",", ", ", ",\n"+margin, " , # note\n"))
	if isMapping {
		return "{" + inside + "}"
	}
	return "[" + inside + a.pick("]", " ]", "\n]")
}

// damage makes a few slips in text.
func (a *author) damage(text string) string {
	for range 1 + a.IntN(3) {
		at := a.IntN(len(text) + 1)
		slip := a.pick("", " ", "\n", "\t", ":", ": ", "-", "- ", "#", " #", "'", `"`, `\`, "[", "]", "{", "}", ",", "&a0 ", "*a0", "|", ">", "? ", "!!str ", "\n...\n", "\n---\n", "\r", "\u2028")
		text = text[:at] + slip + text[min(len(text), at+a.IntN(3)):]
	}
	return text
}
