package expand

import "strings"

// markMisplaced finds the tables of values that a template prints at the wrong depth.
func markMisplaced(lines []tracedLine, found []Line) {
	for i := 0; i < len(lines); i++ {
		table := lines[i].table
		if table == nil || !isMisplaced(lines[:i+1], found, table.name) {
			for i+1 < len(lines) && table != nil && lines[i+1].table == table {
				i++
			}
			continue
		}
		for ; i < len(lines) && (lines[i].table == table || found[i].IsZero()); i++ {
			found[i].IsMisplaced = !found[i].IsZero()
		}
		i--
	}
}

// isMisplaced looks at the lines before the last, which begins a table. The table must not leave the key
// before it empty, nor stand beside or under a block that it is named after.
func isMisplaced(lines []tracedLine, found []Line, name string) bool {
	last := len(lines) - 1
	indent, depth, isFirst := found[last].Indent, -1, true
	if strings.HasPrefix(strings.TrimSpace(string(lines[last].text)), "- ") {
		// A list may stand as deep as its key.
		indent++
	}
	for i := last - 1; i >= 0; i-- {
		text := strings.TrimSpace(string(lines[i].text))
		if text == "" || text[0] == '#' {
			continue
		}
		key := strings.TrimLeft(text, "- ")
		at := found[i].Indent + len(text) - len(key)
		if !isFirst && at >= depth {
			continue
		}
		if at < indent {
			return false
		}
		key, isOpen := strings.CutSuffix(key, ":")
		isNamesake := strings.HasSuffix(strings.ToLower(name), strings.ToLower(key))
		if isOpen && lines[i].table == nil && (isNamesake || isFirst && at > indent) {
			return true
		}
		if depth, isFirst = at, false; depth == 0 {
			break
		}
	}
	return false
}
