package manifest

import (
	"encoding/json"
	"errors"
	"io"
	"iter"
	"strings"
	"unicode"

	"github.com/slipway-lint/slipway/internal/ruleid"
)

const separator = "---"

// piece is the stretch of a file that a reader hands to its parser as one document.
type piece struct {
	start, end int
	isJSON     bool
	// fault is set where the split itself fails. Its offsets count from start.
	fault *fault
	// doubtful is set beside a failed split, where the text may be half a document.
	doubtful bool
	// notJSON says why text that looks like JSON is read as YAML.
	notJSON *fault
}

func split(text string, dialect Dialect) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		switch {
		case dialect == Helm:
			splitRendered(text, yield)
		case dialect == Kubectl && strings.HasPrefix(strings.TrimLeftFunc(text[:min(len(text), 4096)], unicode.IsSpace), "{"):
			splitJSON(text, yield)
		default:
			splitYAML(text, piece{}, dialect, yield)
		}
	}
}

// nextSeparator returns the start of the first line at or after from that begins with three dashes.
func nextSeparator(text string, from int) int {
	if strings.HasPrefix(text[from:], separator) {
		return from
	}
	if length := strings.Index(text[from:], "\n"+separator); length >= 0 {
		return from + length + 1
	}
	return len(text)
}

func endOfLine(text string, from int) int {
	if length := strings.IndexByte(text[from:], '\n'); length >= 0 {
		return from + length + 1
	}
	return len(text)
}

// splitYAML splits by lines, as kubectl and kustomize do, with no regard to YAML's syntax.
// A separator that nothing precedes stays in its document.
func splitYAML(text string, next piece, dialect Dialect, yield func(piece) bool) {
	for from := next.start; next.start < len(text); {
		at := nextSeparator(text, from)
		from = endOfLine(text, at)
		rest := strings.TrimSpace(strings.TrimPrefix(text[at:from], separator))
		broken := rest != "" && rest[0] != '#'
		unseen := dialect == Kustomize && (at == next.start || text[from-1] != '\n')
		if at < len(text) && (unseen || at == next.start && !broken) {
			continue
		}
		if broken && !yield(piece{start: at, end: from, fault: brokenSeparator(rest, from-at)}) {
			return
		}
		next.end, next.doubtful = at, next.doubtful || broken
		if !yield(next) {
			return
		}
		next = piece{start: from, doubtful: broken}
	}
}

func brokenSeparator(rest string, length int) *fault {
	f := &fault{rule: ruleid.YAMLSyntax, end: length,
		message: "invalid document separator: only a comment may follow --- on its line",
		remedy:  "Move the rest to a line of its own. If the dashes are part of a text, indent them."}
	if strings.Trim(rest, "-") == "" {
		f.message, f.remedy = "invalid document separator: it has more than three dashes", "Write exactly three: ---."
	}
	return f
}

// splitRendered splits as Helm does, which drops the dashes alone and trims what follows them.
func splitRendered(text string, yield func(piece) bool) {
	trimmed := func(from int) int { return len(text) - len(strings.TrimLeftFunc(text[from:], unicode.IsSpace)) }
	for start, end := 0, nextSeparator(text, trimmed(0)); ; end = nextSeparator(text, endOfLine(text, start)) {
		if !yield(piece{start: min(trimmed(start), end), end: end}) || end == len(text) {
			return
		}
		start = end + len(separator)
	}
}

// anyJSON takes any value, so that a decoder only finds its end.
type anyJSON struct{}

func (*anyJSON) UnmarshalJSON([]byte) error { return nil }

// splitJSON reads JSON values one after another. Where the first or second fails, kubectl tries YAML.
func splitJSON(text string, yield func(piece) bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	for start, count := 0, 0; ; count++ {
		err := decoder.Decode(&anyJSON{})
		switch {
		case err == nil:
			end := int(decoder.InputOffset())
			if !yield(piece{start: start, end: end, isJSON: true}) {
				return
			}
			start = end
			continue
		case errors.Is(err, io.EOF):
		case count > 1:
			yield(piece{start: start, end: len(text), fault: jsonFault(text[start:])})
		default:
			blank := len(text) - len(strings.TrimLeftFunc(text[start:], unicode.IsSpace))
			start = min(blank, endOfLine(text, start))
			splitYAML(text, piece{start: start, notJSON: jsonFault(text[start:])}, Kubectl, yield)
		}
		return
	}
}

// jsonFault says why text does not begin with a JSON value.
func jsonFault(text string) *fault {
	f := &fault{rule: ruleid.YAMLSyntax, message: "the JSON ends before its last bracket or quote is closed", remedy: "Correct the JSON."}
	f.start = max(0, len(strings.TrimRightFunc(text, unicode.IsSpace))-1)
	var syntax *json.SyntaxError
	if errors.As(json.NewDecoder(strings.NewReader(text)).Decode(&anyJSON{}), &syntax) {
		f.message, f.start = "this is not valid JSON: "+syntax.Error(), max(0, int(syntax.Offset)-1)
	}
	if strings.Contains(f.message, "exceeded max depth") {
		return tooDeep(f.start)
	}
	if strings.HasPrefix(strings.TrimSpace(text), separator) {
		f.message, f.remedy = "--- follows JSON objects that have none between them", "Put --- between all the objects, or between none."
	}
	return f
}
