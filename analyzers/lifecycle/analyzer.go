// Package lifecycle reports writes that an existing object, another owner or the size of a release makes
// impossible, and deletions that do harm.
package lifecycle

import (
	"fmt"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// Analyzer reports the lifecycle rules. The findings of immutable-field come with each object's verdict.
var Analyzer = &analyzers.Analyzer{Name: "lifecycle", Rules: []*analyzers.Rule{immutableRule, existsRule, conflictRule, dataLossRule, tooLargeRule, uninstallRule}, Run: run}

func run(pass *analyzers.Pass) error {
	for run, earlier := range pass.Rehearsal.SharedRecords() {
		pass.Report(run, sharedRecordFinding(run, earlier))
	}
	for _, run := range pass.Rehearsal.Runs {
		if run.IsHelmRelease() && run.Bundle.Release.Oversize != nil {
			pass.Report(run, oversizeFinding(run))
		}
		report := func(found finding.Finding) { pass.Report(run, found) }
		reportUpgrade(run, report)
		reportDataLoss(run, report)
		if pass.Enabled(run, ruleid.UninstallOrder.Name) {
			reportHazards(pass.Context, run, report)
		}
		for _, step := range run.Steps {
			if step.Conflict != nil {
				pass.Report(run, conflictFinding(step))
			} else if step.OtherOwner != nil {
				pass.Report(run, twoOwnersFinding(step))
			}
		}
	}
	return nil
}

func conflictFinding(step *rehearsal.Step) finding.Finding {
	conflict := step.Conflict
	found := finding.Finding{Rule: ruleid.AlreadyExists, Effect: finding.Refused, Doubts: conflict.Doubts, Cure: finding.CureEdit}
	switch {
	case step.Run.Bundle.Applier == bundle.Create:
		found.Message = fmt.Sprintf("%s exists already, so kubectl create fails on it", step.Item.ID)
		found.Remedy = "Use kubectl apply. If the object is left over from an earlier install, delete it first: deleting a namespace leaves cluster-scoped objects behind."
	case step.Run.Bundle.Sync != nil && !step.Run.Bundle.IsByHelmfile():
		found.Message = fmt.Sprintf("%s exists and is not this release's own, so Helm refuses the whole release", step.Item.ID)
		found.Remedy = "Take disableTakeOwnership out of the HelmRelease, or leave the object out of the chart."
	case conflict.Release != "":
		found.Message = fmt.Sprintf("%s belongs to the Helm release %q, so Helm refuses to install another release over it", step.Item.ID, conflict.Release)
		found.Remedy = "If this is that release, say so with --release-name and --namespace. Otherwise rename the object or leave it out."
	default:
		found.Message = fmt.Sprintf("%s exists outside any Helm release, so Helm refuses the whole install", step.Item.ID)
		found.Remedy = "Install with --take-ownership, or leave the object out of the chart."
	}
	if held := conflict.With; held != nil {
		found.Related = []finding.Related{phrase.Related(held, phrase.Name(held), "the object that exists")}
	}
	return phrase.At(step.Item, phrase.Name(step.Item), found)
}
