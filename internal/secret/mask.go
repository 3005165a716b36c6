// Package secret knows which texts of an input are secret, and keeps them out of what is printed.
//
// A value is marked by where it is written or rendered: in a Secret, in a secretGenerator, under a
// key named like a password, in a URL. A Mask then finds it in any text, whatever stage quoted it.
package secret

import (
	"strings"
	"sync"

	"github.com/slipway-lint/slipway/internal/parallel"
)

// Hidden stands in the place of a secret value.
const Hidden = "[hidden]"

// shortestDistinct is the length from which a value is looked for inside words, and by its start alone.
const shortestDistinct = 8

// Mask takes the secret values of one input out of texts. It is safe for concurrent use, and a nil
// one hides nothing.
type Mask struct {
	marks  func() *marks
	public parallel.Memo[sighting, bool]
	// next is the mask of another input, which each text passes too.
	next *Mask
}

// sighting is a mark as some text spells it.
type sighting struct {
	text string
	of   *mark
}

// NewMask returns the mask of an input, which it asks for and reads only once there is a text to mask.
func NewMask(input func() Input) *Mask {
	return &Mask{marks: sync.OnceValue(func() *marks { return input().marks() })}
}

// OfText returns the mask of one file's text.
func OfText(text []byte) *Mask {
	return &Mask{marks: sync.OnceValue(func() *marks {
		m, s := newMarks(), &scan{}
		s.readFile(string(text), public)
		m.addScan(s)
		return m
	})}
}

// OfValues returns a mask that hides all of some values, but for what a public text spells too.
func OfValues(values []string, public string) *Mask {
	m := newMarks()
	m.hidesProse, m.inPublic = true, [][]byte{lower([]byte(public))}
	for _, text := range values {
		m.add(value{text: text}, true)
	}
	return &Mask{marks: func() *marks { return m }}
}

// And returns a mask that hides the values of another input too, such as an earlier revision. That may be nil.
func (m *Mask) And(other *Mask) *Mask { return &Mask{marks: m.marks, next: other} }

// Text masks a sentence.
func (m *Mask) Text(text string) string { return m.mask(text, false) }

// Name masks a text that is all the input's own, such as a name, a key or a line of a file.
func (m *Mask) Name(text string) string { return m.mask(text, true) }

// Error masks the text of an error, which may be nil.
func (m *Mask) Error(err error) error {
	if err == nil {
		return nil
	}
	return maskedError{m.Text(err.Error()), err}
}

type maskedError struct {
	text  string
	cause error
}

func (e maskedError) Error() string { return e.text }
func (e maskedError) Unwrap() error { return e.cause }

func (m *Mask) mask(text string, isQuoted bool) string {
	if m == nil || len(text) < shortestValue {
		return text
	}
	text = m.next.mask(withoutURLPasswords(text), isQuoted)
	all := m.marks()
	if len(all.byStart) == 0 {
		return text
	}
	var masked strings.Builder
	lowered, copied, inQuotes := lower([]byte(text)), 0, false
	for at := 0; at+shortestValue <= len(text); at++ {
		end := 0
		for _, candidate := range all.byStart[string(lowered[at:at+shortestValue])] {
			end = max(end, m.endOf(candidate, text, at, isQuoted || inQuotes))
		}
		// Values that overlap or touch are hidden as one.
		if end > copied {
			if at > copied || copied == 0 {
				masked.WriteString(text[copied:at] + Hidden)
			}
			copied = end
		}
		inQuotes = inQuotes != (text[at] == '"' && (at == 0 || text[at-1] != '\\'))
	}
	if copied == 0 {
		return text
	}
	return masked.String() + text[copied:]
}

// endOf returns where a mark that starts at an offset ends, or 0 if it is not there or need not be hidden.
func (m *Mask) endOf(candidate *mark, text string, at int, isQuoted bool) int {
	end := at
	for end < len(text) && end-at < len(candidate.text) && equalFold(text[end], candidate.text[end-at]) {
		end++
	}
	found, first, last := text[at:end], wordStart(text, at), end
	if isWordByte(text[end-1]) {
		last += span(text[end:], isWordByte)
	}
	isDistinct, isWords := len(found) >= shortestDistinct && !isPlain(found), first == at && last == end
	switch {
	case len(found) < len(candidate.text):
		// A message may cut a long value short, and a template a word.
		isCut := strings.HasPrefix(text[end:], "...") || strings.HasPrefix(text[end:], `"...`)
		if !isDistinct || !isWords || !isCut && span(candidate.text, isWordByte) < len(candidate.text) {
			return 0
		}
	case isPlain(found):
		if !isWords || !m.marks().hidesWord(candidate, text, at, isQuoted) {
			return 0
		}
	case !isWords && !isDistinct:
		return 0
	}
	seen := sighting{text[first:last], candidate}
	if m.public.Get(seen, func() bool { return m.marks().isPublic(seen.text, candidate) }) {
		return 0
	}
	return end
}

// hidesWord decides for a value that is a plain word, which slipway's own sentences may have too.
func (m *marks) hidesWord(word *mark, text string, at int, isQuoted bool) bool {
	isProse := at == 0 || text[at-1] == ' ' || text[at-1] == '(' || text[at-1] == '-'
	return strings.HasPrefix(text[at:], word.text) && (isQuoted || !word.isPart && !isProse) || m.hidesProse && !word.isPart
}

func equalFold(a, b byte) bool { return a == b || isLetter(a) && a|0x20 == b|0x20 }

// wordStart returns the start of the word that has an offset. The letter of an escape such as \n is in no word.
func wordStart(text string, at int) int {
	start := at
	for start > 0 && isWordByte(text[at]) && isWordByte(text[start-1]) && (start < 2 || text[start-2] != '\\') {
		start--
	}
	return start
}

// withoutURLPasswords needs no marks, so it also covers a URL that a template put together.
func withoutURLPasswords(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	var masked strings.Builder
	copied := 0
	for at := 0; at < len(text); at++ {
		if start, end := urlPassword(text, at); start < end {
			masked.WriteString(text[copied:start] + Hidden)
			copied, at = end, end
		}
	}
	return masked.String() + text[copied:]
}
