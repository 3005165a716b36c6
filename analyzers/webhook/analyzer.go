// Package webhook reports webhooks whose backends cannot answer.
package webhook

import "github.com/slipway-lint/slipway/analyzers"

// Analyzer reports the webhook rules.
var Analyzer = &analyzers.Analyzer{Name: "webhook", Rules: []*analyzers.Rule{cycleRule, backendRule}, Run: run}

func run(pass *analyzers.Pass) error {
	for _, run := range pass.Rehearsal.Runs {
		for _, cycle := range run.Cycles {
			pass.Report(run, cycleFinding(run, cycle))
		}
		for _, webhook := range run.Webhooks {
			if isWorthReporting(run, webhook) {
				pass.Report(run, backendFinding(webhook))
			}
			for _, found := range unreachable(run, webhook) {
				pass.Report(run, found)
			}
		}
	}
	return nil
}
