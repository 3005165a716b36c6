// Package reference reports references between objects that lead nowhere.
package reference

import (
	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/analyzers/internal/pod"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/internal/rehearsal"
)

// Analyzer reports the reference rules.
var Analyzer = &analyzers.Analyzer{Name: "reference", Run: run, Rules: []*analyzers.Rule{
	missingRule, selectorRule, portRule, unattachedRule, routeConflictRule, pod.CannotStartRule, pod.ContentionRule,
}}

func run(pass *analyzers.Pass) error {
	checks := []func(*analyzers.Pass){reportSteps, pod.Check, reportRouteConflicts, reportMisspeltResources}
	parallel.Each(pass.Context, checks, func(check func(*analyzers.Pass)) { check(pass) })
	return nil
}

func reportSteps(pass *analyzers.Pass) {
	for _, run := range pass.Rehearsal.Runs {
		report := func(found finding.Finding) { pass.Report(run, found) }
		if run.MissingProject != nil {
			report(missingProject(run))
		}
		// A Service behind a webhook has its faults reported by the webhook rules.
		called := map[*cluster.Item]bool{}
		for _, webhook := range run.Webhooks {
			if fault := webhook.Backend.Fault; webhook.Source.Timing == rehearsal.Own && (fault == rehearsal.NoPods || fault == rehearsal.NoTargetPort) {
				called[webhook.Backend.Service] = true
			}
		}
		for _, step := range run.Steps {
			reportMissing(step, report)
			reportRoutes(step, report)
			if step.Item.Custom {
				reportSelections(step, report)
				reportGatewayAPI(step, report)
				reportVirtualService(step, report)
			}
			if !called[step.Item] {
				reportSelector(step, report)
			}
		}
	}
}
