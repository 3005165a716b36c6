package manifest

import (
	"encoding/json"
	"strings"
)

// parseJSON fills the room of an old tree from text that encoding/json has found valid.
func parseJSON(text string, room tree) (tree, *fault) {
	t := room[:0]
	var open []int32
	for pos := 0; pos < len(text); {
		start, index := pos, int32(len(t))
		pos++
		switch text[start] {
		case ' ', '\n', '\t', '\r', ',', ':':
			continue
		case '}', ']':
			t.closeJSON(open[len(open)-1])
			open = open[:len(open)-1]
			continue
		case '{':
			t.open(mappingNode, start, pos)
		case '[':
			t.open(sequenceNode, start, pos)
		case '"':
			pos = endOfQuoted(text, start)
			t.add(scalar(stringNode, unquoteJSON(text[start:pos]), start, pos))
		default:
			pos = start + strings.IndexAny(text[start:], " \n\t\r,]}")
			if pos < start {
				pos = len(text)
			}
			t.add(scalar(plainNode, text[start:pos], start, pos))
		}
		if len(open) > 0 {
			t[open[len(open)-1]].link++
		}
		if t.isCollection(index) {
			open = append(open, index)
		}
		if len(open) > maxDepth {
			return t, tooDeep(start)
		} else if len(t) > maxDocumentValues {
			return t, documentTooLarge(start)
		}
	}
	return t, nil
}

// closeJSON closes a collection whose link has counted its children.
func (t tree) closeJSON(collection int32) {
	entries := int(t[collection].link)
	if t[collection].kind == mappingNode {
		entries /= 2
	}
	t.close(collection, entries)
}

// endOfQuoted returns the offset after the YAML or JSON string that opens at start.
func endOfQuoted(text string, start int) int {
	quote := text[start]
	for i := start + 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && quote == '"', c == '\'' && quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case c == quote:
			return i + 1
		}
	}
	return len(text)
}

func unquoteJSON(quoted string) string {
	if strings.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	var text string
	_ = json.Unmarshal([]byte(quoted), &text) // It is known to be valid.
	return text
}
