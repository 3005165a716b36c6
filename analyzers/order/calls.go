package order

import (
	"fmt"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// reportCalls reports the calls that come too early. Those to a backend that never answers have
// their cause in the webhook rules.
func reportCalls(step *rehearsal.Step, report func(finding.Finding)) {
	for _, call := range step.Calls {
		if call.Obstacle != rehearsal.NotApplied && call.Obstacle != rehearsal.Starting {
			continue
		}
		webhook, pending := call.Webhook, call.Pending.Item
		found := finding.Finding{
			Rule: ruleid.WebhookOrder, Effect: finding.Refused, Doubts: call.Doubts,
			Cure: finding.CureRetry, Subject: "the calls to " + webhook.Service.String(),
			Message: fmt.Sprintf("%s is sent to %s, whose pods were only just applied; it is refused until they are ready", step.Item.ID, webhook.Name),
			Remedy:  "Apply it in a later step, once the backend is ready. `slipway plan --write DIR` writes the stages, with the waits.",
			Related: []finding.Related{
				phrase.Related(webhook.Source.Item, webhook.Reference, webhook.Name+" calls "+webhook.Service.String()),
				phrase.Related(pending, phrase.Name(pending), "the backend cannot answer before "+pending.String()),
			},
		}
		if call.Obstacle == rehearsal.NotApplied {
			found.Message = fmt.Sprintf("%s is sent to %s, whose backend needs %s, which is applied only later; the server refuses it",
				step.Item.ID, webhook.Name, pending.ID)
			if call.Pending == step {
				found.Message = fmt.Sprintf("%s is sent to %s, whose backend needs it to start; the server refuses it until that webhook is replaced", step.Item.ID, webhook.Name)
			}
			if !step.Run.GoesOn() {
				found.Cure = finding.CureReorder
			}
		}
		if call.Doubts.Has(finding.UnknownCluster) {
			found.Message += ", unless the cluster already runs that backend"
		}
		report(phrase.At(step.Item, phrase.Name(step.Item), found))
	}
}
