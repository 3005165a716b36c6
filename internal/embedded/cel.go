package embedded

import (
	"strings"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/parser"

	"github.com/slipway-lint/slipway/internal/finding"
)

// checkCEL only parses, since each controller has functions and variables of its own.
func checkCEL(text string) *Fault {
	cel, err := parser.NewParser(parser.Macros(parser.AllMacros...), parser.EnableOptionalSyntax(true), parser.EnableIdentEscapeSyntax(true))
	if err != nil {
		return nil
	}
	_, faults := cel.Parse(common.NewTextSource(text))
	for _, fault := range faults.GetErrors() {
		problem, _, _ := strings.Cut(strings.TrimPrefix(fault.Message, "Syntax error: "), " expecting {")
		return &Fault{Problem: problem, Offset: finding.OffsetOf(text, fault.Location.Line(), fault.Location.Column()+1)}
	}
	return nil
}
