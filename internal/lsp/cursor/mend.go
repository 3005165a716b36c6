package cursor

import (
	"slices"
	"strings"
)

// documentAround returns the offsets of the document that holds a place, without its separators.
func documentAround(text string, offset int) (start, end int) {
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(line, "---"); ok && (rest == "" || strings.ContainsAny(rest[:1], " \t\r\n")) {
			if end+len(line) > offset {
				return min(start, offset), max(end, offset)
			}
			start = end + len(line)
		}
		end += len(line)
	}
	return start, end
}

// withoutActions blanks a template's actions, or makes words of them, and moves nothing. It reports
// false if the place is in one.
func withoutActions(text string, place int) (string, bool) {
	plain := []byte(text)
	for from := 0; ; {
		before, rest, _ := strings.Cut(text[from:], "{{")
		action, _, isClosed := strings.Cut(rest, "}}")
		if !isClosed {
			return string(plain), true
		}
		start := from + len(before)
		end := start + len("{{}}") + len(action)
		if start < place && place < end {
			return "", false
		}
		filler, written := byte('x'), strings.TrimRight(before, " ")
		if strings.HasSuffix(written, "\n") || written == "" && (from == 0 || plain[from-1] == ' ') || strings.Contains(action, "\n") {
			filler = ' '
		}
		for i := start; i < end; i++ {
			if plain[i] != '\n' {
				plain[i] = filler
			}
		}
		from = end
	}
}

func splitAround(text string, place int) (above, line, below string) {
	start, end := strings.LastIndexByte(text[:place], '\n')+1, len(text)
	if length := strings.IndexAny(text[place:], "\r\n"); length >= 0 {
		end = place + length
	}
	return text[:start], text[start:end], text[end:]
}

// contentOf returns what follows the indentation and the dashes of a line.
func contentOf(line string) string {
	content := strings.TrimLeft(line, " \t")
	for strings.HasPrefix(content, "- ") {
		content = strings.TrimLeft(content[1:], " \t")
	}
	return content
}

// nearestWord moves a place to where a mark changes nothing but one word.
func nearestWord(text string, place int) int {
	above, line, _ := splitAround(text, place)
	if content := contentOf(line); content != "" {
		place = max(place, len(above)+len(line)-len(content))
	}
	if strings.HasSuffix(text[:place], ":") && (place == len(text) || strings.ContainsAny(text[place:place+1], " \r\n")) {
		return place - 1
	}
	for place < len(text) && strings.ContainsAny(text[place:place+1], `{["'`) && (place == 0 || strings.ContainsAny(text[place-1:place], " \t\n{[,")) {
		place++
	}
	return place
}

// asKey puts a colon after the marked word of a line that has no key.
func asKey(line string) (string, bool) {
	content := contentOf(line)
	if strings.Contains(content+" ", ": ") || strings.ContainsAny(content[:1], `{["'#`) {
		return line, false
	}
	end := strings.Index(line, mark)
	end += strings.IndexAny(line[end:]+" ", " \t,]}")
	return line[:end] + ": " + line[end:], true
}

// closed ends the quotation and the brackets that a line leaves open.
func closed(line string) string {
	var open []byte
	for i := range len(line) {
		last, c := byte(0), line[i]
		if len(open) > 0 {
			last = open[len(open)-1]
		}
		switch at := strings.IndexByte(`{["'`, c); {
		case c == last && last != 0:
			open = open[:len(open)-1]
		case at >= 0 && last != '"' && last != '\'' && (i == 0 || strings.IndexByte(" {[,", line[i-1]) >= 0):
			open = append(open, `}]"'`[at])
		}
	}
	slices.Reverse(open)
	return line + string(open)
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// skeleton keeps only the marked line, those that it is nested under, and the document's type.
func skeleton(above, line, below string) string {
	isItem := func(line string) bool { return strings.HasPrefix(line[indentOf(line):]+" ", "- ") }
	kept := []string{line}
	for _, other := range slices.Backward(strings.Split(above, "\n")) {
		inner, content := kept[len(kept)-1], strings.TrimSpace(other)
		if content == "" || content[0] == '#' {
			continue
		}
		if indentOf(other) < indentOf(inner) || indentOf(other) == indentOf(inner) && isItem(inner) && !isItem(other) {
			kept = append(kept, other)
		}
	}
	slices.Reverse(kept)
	for other := range strings.Lines(above + below) {
		if strings.HasPrefix(other, "apiVersion: ") || strings.HasPrefix(other, "kind: ") {
			kept = append(kept, other)
		}
	}
	return strings.Join(kept, "\n")
}
