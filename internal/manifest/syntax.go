package manifest

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/slipway-lint/slipway/internal/ruleid"
)

const (
	templateRemedy = "If this is a template, render it first or exclude the file. If the braces are text, put the value in quotes."
	indentRemedy   = "Check the indentation of this line and of those above it."
)

var libraryError = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`) })

// complaint is an error of the YAML libraries, taken apart.
type complaint struct {
	// line counts from 1 at the start of the document.
	line int
	text string
}

func newComplaint(err error) complaint {
	parts := libraryError().FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1]) // The first line goes unnamed.
	c := complaint{line: line, text: parts[2]}
	if line == 0 || c.isFromParser() {
		c.line++
	}
	return c
}

// isFromParser tells the errors whose lines the libraries count from 0.
func (c complaint) isFromParser() bool {
	expected, ok := strings.CutPrefix(c.text, "did not find expected ")
	return ok && hasAnyPrefix(expected, "key", "node content", "'-' indicator", "','", "<") ||
		hasAnyPrefix(c.text, "found undefined tag", "found duplicate %", "found incompatible YAML")
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

func (c complaint) has(words string) bool { return strings.Contains(c.text, words) }

// syntaxFault explains the error of the library that has the last word. kubectl's names the line
// where it gave up, and kustomize's the line where the construct began; either may be nil.
// stuckAt is where the fast parser declined.
func syntaxFault(text string, verdict, gaveUp, began error, stuckAt int) *fault {
	c := newComplaint(verdict)
	switch {
	case c.has("exceeded max depth"):
		return tooDeep(stuckAt)
	case c.has("excessive aliasing"):
		return &fault{ruleid.LimitExceeded, "aliases make up more of this document than the YAML reader's alias expansion limit allows", aliasRemedy, stuckAt, stuckAt}
	case c.has("control characters") || c.has("UTF-8") || c.has("Unicode character") && !c.has("escape"):
		return characterFault(text)
	case strings.HasPrefix(c.text, "unknown anchor"):
		return aliasFault(text, c)
	}
	better := gaveUp
	if c.has("could not find expected ':'") || c.has("unexpected end of stream") {
		better = began
	}
	if better != nil && newComplaint(better).text == c.text {
		c = newComplaint(better)
	}
	f := &fault{rule: ruleid.YAMLSyntax}
	f.start, f.end = lineSpan(text, c.line)
	if !strings.Contains(verdict.Error(), "line ") && stuckAt > f.end {
		f.start, f.end = stuckAt, stuckAt
	}
	// The libraries take some slips for the start of a text, and fail only on a later line.
	if above := strings.LastIndexByte(text[:max(0, f.start-1)], '\n') + 1; c.has("mapping values") && opensByMistake(text[above:f.start]) {
		f.start, f.end = above, f.start-1
	}
	f.message, f.remedy = explain(c, text[f.start:endOfLine(text, f.start)])
	if f.start < stuckAt && stuckAt < f.end {
		f.start = stuckAt
	}
	f.start = f.end - len(strings.TrimLeft(text[f.start:f.end], " "))
	return f
}

func opensByMistake(line string) bool {
	return strings.HasPrefix(strings.TrimLeft(line, " "), "//") || strings.Contains(line, ":\u00a0")
}

// lineSpan returns the offsets of line n, or of the last line that holds anything.
func lineSpan(text string, n int) (start, end int) {
	for filled := len(strings.TrimRight(text, " \n")); n > 1 && endOfLine(text, start) < filled; n-- {
		start = endOfLine(text, start)
	}
	return start, start + len(strings.TrimRight(text[start:endOfLine(text, start)], "\n"))
}

// explain words a complaint about a line. It quotes nothing of the document, which may be a Secret.
func explain(c complaint, line string) (message, remedy string) {
	content := strings.TrimLeft(line, " ")
	switch {
	case strings.HasPrefix(content, "\t") || c.has("tab character"):
		return "a tab is used for indentation, which YAML forbids", "Indent with spaces."
	case strings.HasPrefix(content, "\ufeff"):
		return "a byte order mark stands in the middle of the file, as when files are joined", "Remove it, or save the parts as UTF-8 without a byte order mark."
	case hasAnyPrefix(content, "%YAML", "%TAG"):
		return "a YAML directive is cut off from its document, because the file is split at --- first", "Remove the directive."
	case hasAnyPrefix(content, "<<<<<<<", "=======", ">>>>>>>"):
		return "a merge conflict marker is left in the file", "Resolve the conflict."
	case strings.HasPrefix(content, "```"):
		return "a Markdown code fence is left in the file", "Remove the line."
	case strings.HasPrefix(content, "//"):
		return "// does not start a comment in YAML or JSON", "Remove the line, or begin it with # in YAML."
	case strings.HasPrefix(content, "\u00a0") || strings.Contains(content, ":\u00a0"):
		return "a non-breaking space (U+00A0) stands where YAML needs a plain one", "Replace it with a space."
	case c.has("cannot decode") || c.has("!!binary"):
		return "a value does not fit its tag", "Remove the tag, or correct the value."
	case c.has("map key") || c.has("unsupported value") || c.has("unmarshal errors"):
		return "a key or a value is one that JSON cannot hold", "Put it in quotes."
	}
	message = "this is not valid YAML: " + c.text
	switch {
	case strings.Contains(line, "{{") || strings.Contains(line, "{%"):
		return message, templateRemedy
	case c.has("mapping values are not allowed"):
		return message, indentRemedy + ` Put a value in quotes if it holds ": ".`
	case c.has("could not find expected ':'"):
		return message, "Put a colon and a space after the key, or indent the line if it belongs to the text above."
	case c.has("escape"):
		return message, "Double the backslash, or use single quotes."
	case c.has("unexpected end of stream"):
		return message, "Close the quote that opens on this line."
	case c.has("cannot start any token") || c.has("alphabetic or numeric"):
		return message, "Put a value in quotes if it begins with punctuation such as @, %, * or &."
	case c.has("','"):
		return message, "Look for a missing comma or an unclosed bracket, here or above."
	}
	return message, indentRemedy
}

func characterFault(text string) *fault {
	f := &fault{rule: ruleid.YAMLSyntax, message: "the text holds a character that YAML forbids", remedy: "Remove it."}
	for offset := 0; offset < len(text); {
		char, size := utf8.DecodeRuneInString(text[offset:])
		if !isForbidden(char, size) {
			offset += size
			continue
		}
		f.start, f.end = offset, offset+size
		if char == utf8.RuneError {
			f.message, f.remedy = "the text is not valid UTF-8", "Save the file as UTF-8."
		} else {
			f.message = "the text holds the control character " + strconv.QuoteRuneToASCII(char) + ", which YAML forbids"
		}
		break
	}
	return f
}

func aliasFault(text string, c complaint) *fault {
	_, name, _ := strings.Cut(strings.TrimSuffix(c.text, "' referenced"), "'")
	start := max(0, strings.Index(text, "*"+name))
	return &fault{
		rule: ruleid.YAMLSyntax, start: start, end: start + 1 + len(name),
		message: "this alias names no anchor that comes before it in the same document",
		remedy:  "Define the anchor in this document, or put the value in quotes if the * is text.",
	}
}

// indexUnread returns where text goes on after the mapping in t, or -1. Parsers stop at the end of
// their first document, and the appliers never ask them for another.
func indexUnread(text string, t tree) int {
	if len(t) < 2 || t[0].kind != mappingNode {
		return -1
	}
	root, offset := int(t[0].start), min(int(t[len(t)-1].end), len(text))
	indent, ended := root-len(strings.TrimRight(text[:root], " ")), t[1].start > t[0].start && text[root] == '{'
	for first := true; offset < len(text); first = false {
		length := strings.IndexAny(text[offset:], "\r\n")
		if length < 0 {
			length = len(text) - offset
		}
		line := text[offset : offset+length]
		content := strings.TrimLeft(line, " \t:,]}")
		switch {
		case first && !ended, content == "", content[0] == '#':
		case isMarker(line, "...") || isMarker(line, separator):
			ended = true
		case ended || len(line)-len(content) < indent:
			return offset + len(line) - len(content)
		}
		offset += length + 1
	}
	return -1
}
