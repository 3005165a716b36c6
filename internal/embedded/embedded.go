// Package embedded parses the languages that objects hold inside their strings, each with its real parser.
package embedded

import (
	"strings"

	"github.com/slipway-lint/slipway/internal/ecosystem"
)

// MaxLength is that of the longest text which is parsed. Some of the parsers take quadratic time.
const MaxLength = 64 << 10

// Fault is the first thing wrong with a text.
type Fault struct {
	Problem string
	// Offset is that of the byte where the parser stopped, or of the start of its line.
	Offset int
	// MayBeAccepted is true where another release or dialect of the language may take the text.
	MayBeAccepted bool
}

// Title returns the name of a language, as it reads after "is not valid as".
func Title(language ecosystem.Language) string {
	switch language {
	case ecosystem.PromQL, ecosystem.PromQLSelector:
		return "PromQL"
	case ecosystem.CEL:
		return "CEL"
	case ecosystem.Rego:
		return "Rego"
	}
	return "a Go template"
}

// Check returns the fault of a text, or nil.
func Check(language ecosystem.Language, text string) (fault *Fault) {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	switch language {
	case ecosystem.PromQL:
		fault = checkPromQL(text)
	case ecosystem.PromQLSelector:
		fault = checkSelector(text)
	case ecosystem.CEL:
		fault = checkCEL(text)
	case ecosystem.Rego:
		fault = checkRego(text)
	default:
		fault = checkTemplate(language, text)
	}
	if fault != nil {
		fault.Problem, fault.Offset = strings.Join(strings.Fields(fault.Problem), " "), min(max(fault.Offset, 0), len(text))
	}
	return fault
}
