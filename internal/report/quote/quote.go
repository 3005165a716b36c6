// Package quote picks the source text to show with a finding, and holds back what may be a secret.
//
// It works on text, as the file may not parse, and it shows a line only on evidence that the line
// is harmless: in doubt, it hides.
package quote

import (
	"strings"
	"unicode"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/secret"
	"github.com/slipway-lint/slipway/internal/source"
)

const (
	// maxWidth is how many characters of a line are shown, and leadIn how many of a clipped line
	// stand before the marked text.
	maxWidth, leadIn = 140, 40
	ellipsis         = "..."
	hiddenValue      = "(value hidden)"
	hiddenLine       = "(line hidden: it may hold a secret)"
)

// Excerpt is one line, or a part of it, in three pieces. It is not escaped.
type Excerpt struct{ Before, Marked, After string }

// Quoter quotes from the files of one run. It is quickest when asked in the order of the files,
// and is not safe for concurrent use.
type Quoter struct {
	files   *source.Files
	secrets *secret.Mask
	// One line of JSON can be megabytes long and have thousands of findings, so what is known of
	// the last line and the last document is kept.
	line     line
	document document
}

type line struct {
	file          string
	number        int
	exists        bool
	text          string
	runes         []rune
	hasCredential bool
}

// New returns a Quoter. With no files, it quotes nothing.
func New(files *source.Files, secrets *secret.Mask) *Quoter {
	return &Quoter{files: files, secrets: secrets}
}

// Excerpt returns the text at a finding's place, and false if there is none.
func (q *Quoter) Excerpt(f *finding.Finding) (Excerpt, bool) {
	if f.IsAtBase || !q.load(f.At) {
		return Excerpt{}, false
	}
	if !q.MayShow(f, f.At) {
		return mask(q.line.text, f), true
	}
	start, end := q.Columns(f.At)
	return clip(q.line.runes, start-1, end-1), true
}

// Columns returns the first column of a place and the one past its last. Where the end is unknown,
// it is that of the word.
func (q *Quoter) Columns(at source.Position) (start, end int) {
	start = max(at.Column, 1)
	if at.EndColumn > start {
		return start, at.EndColumn
	}
	if !q.load(at) {
		return start, start + 1
	}
	runes := q.line.runes
	for at.Column == 0 && start < len(runes) && unicode.IsSpace(runes[start-1]) {
		start++
	}
	end = start + 1
	for end <= min(len(runes), start+maxWidth) && !endsWord(runes[end-1:]) {
		end++
	}
	return start, end
}

func endsWord(rest []rune) bool {
	isLast := len(rest) == 1 || unicode.IsSpace(rest[1])
	return unicode.IsSpace(rest[0]) || strings.ContainsRune(",]}", rest[0]) || rest[0] == ':' && isLast
}

// MayShow reports whether the whole line at a place may be printed with a finding.
func (q *Quoter) MayShow(f *finding.Finding, at source.Position) bool {
	if !q.load(at) || q.line.hasCredential {
		return false
	}
	if !q.document.holds(at) {
		q.document = readDocument(q.files, at)
	}
	switch {
	case q.document.harmlessLines[at.Line]:
		return true
	case q.document.shape == unknown, q.document.shape == jsonPatch && f.Object == nil:
		return false
	case q.document.mayHoldSecret || isSecret(f.Object):
		return repeatsPublicField(q.line.text, f)
	}
	return true
}

func (q *Quoter) load(at source.Position) bool {
	if q.files != nil && (q.line.file != at.File || q.line.number != at.Line) {
		text, exists := q.files.Line(at.File, at.Line)
		q.line = line{file: at.File, number: at.Line, exists: exists, text: text, runes: []rune(text)}
		q.line.hasCredential = hasCredential(text) || isCredentialVariable(q.files, at, text) || q.secrets.Name(text) != text
	}
	return q.line.exists
}

// mask keeps a line's key only if the finding names it anyway: inside a secret's text, anything
// can look like a key.
func mask(text string, f *finding.Finding) Excerpt {
	entry, ok := splitEntry(text)
	if !ok || !namesKey(f.Field, entry.key) {
		return Excerpt{Before: hiddenLine}
	}
	excerpt := Excerpt{Before: entry.indent, Marked: entry.key, After: entry.separator}
	if entry.value != "" {
		excerpt.After += hiddenValue
	}
	return excerpt
}

func clip(runes []rune, start, end int) Excerpt {
	start = min(start, len(runes))
	from, to := 0, len(runes)
	if to > maxWidth {
		if end > maxWidth {
			from = max(0, start-leadIn)
		}
		to = min(to, from+maxWidth)
	}
	end = min(max(end, start), to)
	excerpt := Excerpt{string(runes[from:start]), string(runes[start:end]), string(runes[end:to])}
	if from > 0 {
		excerpt.Before = ellipsis + excerpt.Before
	}
	if to < len(runes) {
		excerpt.After += ellipsis
	}
	return excerpt
}
