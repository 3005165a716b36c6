package embedded

import (
	"errors"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/slipway-lint/slipway/internal/finding"
)

// checkRego takes either version of the language, and tells the fault of the one that got further.
func checkRego(text string) (furthest *Fault) {
	for _, version := range []ast.RegoVersion{ast.RegoV0, ast.RegoV1} {
		_, err := ast.ParseModuleWithOpts("", text, ast.ParserOptions{RegoVersion: version})
		faults, _ := errors.AsType[ast.Errors](err)
		if len(faults) == 0 || faults[0].Location == nil {
			return nil
		}
		if at := finding.OffsetOf(text, faults[0].Location.Row, faults[0].Location.Col); furthest == nil || at > furthest.Offset {
			furthest = &Fault{Problem: faults[0].Message, Offset: at}
		}
	}
	return furthest
}
