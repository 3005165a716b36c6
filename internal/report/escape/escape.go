// Package escape keeps text from manifests as text, in each language that slipway prints.
package escape

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// logCommand matches what CI runners obey anywhere in a line: ##[error], ##vso[...], ##teamcity[...].
var logCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(##[A-Za-z]*)\[`) })

// Terminal returns text as one line that neither a terminal nor a CI runner acts on, wherever in a
// line it is put.
func Terminal(text string) string {
	text = defuse(Visible(text), `\[`)
	if rest := strings.TrimLeftFunc(text, unicode.IsSpace); strings.HasPrefix(rest, "::") {
		return text[:len(text)-len(rest)] + `\` + rest
	}
	return text
}

// Visible spells out line breaks, controls, invisible characters and invalid UTF-8, as Go does.
func Visible(text string) string {
	if isPrintableASCII(text) {
		return text
	}
	var visible strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&visible, `\x%02x`, text[0])
		case isHidden(r):
			visible.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			visible.WriteRune(r)
		}
		text = text[size:]
	}
	return visible.String()
}

// Lines applies escape to each line of text, and keeps the breaks between them.
func Lines(text string, escape func(string) string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = escape(line)
	}
	return strings.Join(lines, "\n")
}

func isPrintableASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

func isHidden(r rune) bool { return !unicode.IsGraphic(r) }

// defuse writes the bracket of each log command another way.
func defuse(text, bracket string) string {
	if !strings.Contains(text, "##") {
		return text
	}
	return logCommand().ReplaceAllString(text, "${1}"+bracket)
}
