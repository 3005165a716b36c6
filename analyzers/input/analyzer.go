// Package input reports what goes wrong before any object is sent: text that does not parse,
// bundles that do not render, and objects that are given twice.
package input

import "github.com/slipway-lint/slipway/analyzers"

// Analyzer reports the input rules.
var Analyzer = &analyzers.Analyzer{
	Name: "input",
	Rules: []*analyzers.Rule{
		syntaxRule, duplicateKeyRule, notAnObjectRule, objectDroppedRule, duplicateObjectRule,
		renderFailedRule, renderSkippedRule, notDeployedRule, noEffectRule, limitExceededRule, unreadableFileRule,
	},
	Run: run,
}

func run(pass *analyzers.Pass) error {
	for _, run := range pass.Rehearsal.Runs {
		for _, found := range run.Bundle.Findings {
			pass.Report(run, found)
		}
		for _, found := range duplicateObjects(run) {
			pass.Report(run, found)
		}
	}
	return nil
}
