// Package input holds the input rules.
package input

import "github.com/slipway-lint/slipway/analyzers"

// Analyzer reports the input rules.
var Analyzer = &analyzers.Analyzer{Name: "input", Run: run}

func run(pass *analyzers.Pass) error {
	for _, run := range pass.Rehearsal.Runs {
		for _, found := range run.Bundle.Findings {
			pass.Report(run, found)
		}
	}
	return nil
}
