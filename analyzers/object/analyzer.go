// Package object reports what the API server says of each object by itself.
package object

import "github.com/slipway-lint/slipway/analyzers"

// Analyzer reports the object rules.
var Analyzer = &analyzers.Analyzer{
	Name:  "object",
	Rules: []*analyzers.Rule{unknownField, wrongType, missingField, invalidValue, refusedAfterUpgrade, ignoredField, serverWarning},
	Run:   run,
}

func run(pass *analyzers.Pass) error {
	for _, run := range pass.Rehearsal.Runs {
		for _, step := range run.Steps {
			for _, found := range step.Verdict.Findings {
				pass.Report(run, found)
			}
		}
	}
	return nil
}
