package escape

import (
	"fmt"
	"strings"
	"unicode/utf16"
)

// Markdown returns text as one line with no markup, HTML, link, mention or emoji code in it.
func Markdown(text string) string {
	text = Terminal(text)
	var escaped strings.Builder
	for i, r := range text {
		switch {
		case r == '@' || r == ':' && startsLink(text[i+1:]) || r == '.' && strings.HasSuffix(strings.ToLower(text[max(0, i-3):i]), "www"):
			// GitHub finds links and mentions after it has undone escapes, but not across a comment.
			escaped.WriteString(`\` + string(r) + "<!-- -->")
		case strings.ContainsRune("\\`*_[]<>&|~#$!", r) || i == 0 && strings.ContainsRune("+-=", r):
			escaped.WriteString(`\` + string(r))
		case (r == '.' || r == ')') && strings.TrimLeft(text[:i], "0123456789") == "" && i > 0:
			escaped.WriteString(`\` + string(r))
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// startsLink reports whether a colon before rest may belong to a URL or an emoji code.
func startsLink(rest string) bool {
	end := strings.IndexAny(rest, ": ")
	return strings.HasPrefix(rest, "//") || end > 0 && rest[end] == ':'
}

// Mermaid returns text as the label of a node or an edge, with the quotation marks around it.
func Mermaid(text string) string {
	var label strings.Builder
	for _, r := range Visible(text) {
		if strings.ContainsRune("\"#&<>`\\|%*_[]{}$:;", r) {
			fmt.Fprintf(&label, "#%d;", r)
		} else {
			label.WriteRune(r)
		}
	}
	if label.Len() == 0 {
		return `" "`
	}
	return `"` + label.String() + `"`
}

// DOT returns text as a Graphviz label, with the quotation marks around it.
func DOT(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, `&`, `&amp;`).Replace(Terminal(text)) + `"`
}

// JSON respells encoded JSON so that it is safe to show in a log. It decodes to the same values.
func JSON(encoded string) string {
	encoded = defuse(encoded, `\u005b`)
	if isPrintableASCII(strings.TrimSuffix(encoded, "\n")) {
		return encoded
	}
	var safe strings.Builder
	for _, r := range encoded {
		// An encoder leaves no character below the space inside a string.
		if r < ' ' || !isHidden(r) {
			safe.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&safe, `\u%04x`, unit)
		}
	}
	return safe.String()
}
