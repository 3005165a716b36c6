// Package order reports objects that are applied before what they need.
package order

import (
	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/finding"
)

// Analyzer reports the order rules.
var Analyzer = &analyzers.Analyzer{
	Name: "order",
	Rules: []*analyzers.Rule{
		namespaceMissingRule, namespaceOrderRule, crdOrderRule, webhookOrderRule, dependencyOrderRule, partialInstallRule,
	},
	Run: run,
}

func run(pass *analyzers.Pass) error {
	for _, run := range pass.Rehearsal.Runs {
		report := func(found finding.Finding) { pass.Report(run, found) }
		for _, step := range run.Steps {
			reportGaps(step, report)
			reportCalls(step, report)
		}
		reportDependsOn(pass.Context, run, report)
		reportPartialInstall(pass.Rehearsal, run, report)
	}
	return nil
}
