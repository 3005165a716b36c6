package quote

import (
	"iter"
	"strings"
)

// padding stands around a key or a value in YAML, in JSON, and in either inside a string.
const padding = " \t\"'\\"

// pairs yields the word before each colon or equals sign, and the first word after it on its line.
// That is empty if a mapping or a list follows.
func pairs(text string) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for i := range len(text) {
			if text[i] != ':' && text[i] != '=' {
				continue
			}
			if key := lastWord(text[:i]); key != "" && !yield(key, firstWord(text[i+1:])) {
				return
			}
		}
	}
}

func hasKey(text, wanted string) bool {
	for key := range pairs(text) {
		if key == wanted {
			return true
		}
	}
	return false
}

func lastWord(text string) string {
	text = strings.TrimRight(text, padding)
	start := len(text)
	for start > 0 && isWordByte(text[start-1]) {
		start--
	}
	if start > 0 && text[start-1] == '\\' && strings.HasPrefix(text[start:], "n") {
		start++ // The n of an escaped line break.
	}
	return text[start:]
}

func firstWord(text string) string {
	text = strings.TrimLeft(text, padding)
	if text == "" || strings.ContainsRune("\n{[", rune(text[0])) && !strings.HasPrefix(text, "{{") {
		return ""
	}
	end := 1
	for end < len(text) && isWordByte(text[end]) {
		end++
	}
	return text[:end]
}

func isWordByte(b byte) bool {
	return 'a' <= b && b <= 'z' || '0' <= b && b <= '9' || b == '_' || b == '-' || b == '.' || b == '/'
}

// entry is a line that starts with a key. Its indent and separator keep the key's quotation marks.
type entry struct{ indent, key, separator, value string }

func splitEntry(text string) (entry, bool) {
	rest := strings.TrimLeft(text, " \t-\"'")
	end := strings.IndexAny(rest[:min(len(rest), maxWidth)], ":=")
	if end <= 0 || len(text)-len(rest) > maxWidth {
		return entry{}, false
	}
	key, value := strings.TrimRight(rest[:end], padding), strings.TrimLeft(rest[end+1:], " \t")
	return entry{text[:len(text)-len(rest)], key, rest[len(key) : len(rest)-len(value)], strings.TrimSpace(value)}, true
}
