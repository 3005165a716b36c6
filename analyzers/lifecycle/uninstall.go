package lifecycle

import (
	"context"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

func reportHazards(ctx context.Context, run *rehearsal.Run, report func(finding.Finding)) {
	for _, hazard := range run.DepartureHazards(ctx) {
		found := hazardFinding(hazard, "this change")
		found.IsAtBase = true
		report(found)
	}
	if !run.MayUninstallBadly() {
		return
	}
	for _, hazard := range run.Uninstall(ctx).Hazards {
		// webhook-cycle speaks of that one.
		if hazard.Kind != rehearsal.OutlivesNamespace {
			report(hazardFinding(hazard, "an uninstall"))
		}
	}
}

func hazardFinding(hazard rehearsal.Hazard, deleter string) finding.Finding {
	found := finding.Finding{
		Rule: ruleid.UninstallOrder, Effect: finding.FailsLater, Message: hazard.Describe(deleter), Subject: "the deletion of " + hazard.Cause.String(),
		Remedy:  "Let it be deleted with the rest: make it no hook, and take off what keeps it. Or let it fail open.",
		Related: []finding.Related{phrase.Related(hazard.Cause, phrase.Name(hazard.Cause), hazard.Cause.String())},
	}
	if hazard.Kind == rehearsal.Hangs {
		found.Remedy = "Delete the resource first, and its operator once it is gone: by a release or a change of its own, a later sync wave, or a pre-delete hook."
	}
	return phrase.At(hazard.Item, hazard.Field, found)
}
