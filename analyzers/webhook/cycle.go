package webhook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/shell"
)

func cycleFinding(run *rehearsal.Run, cycle *rehearsal.Cycle) finding.Finding {
	found := finding.Finding{
		Rule: ruleid.WebhookCycle, Effect: finding.FailsLater, Cure: finding.CureEdit, Cycle: cycle.Links(),
		Message: loopText(cycle) + ", so " + outcomeText(run, cycle),
		Remedy:  breaking(cycle) + "\n" + recovery(cycle.Guards[0].Webhook),
	}
	if cycle.Moment == rehearsal.Install {
		if found.Effect, found.Doubts = finding.Refused, run.ClusterDoubts(); !slices.ContainsFunc(cycle.Guards, isLeftOver) {
			found.Cure = finding.CureReorder
		}
	}
	webhook := cycle.Guards[0].Webhook
	return phrase.At(webhook.Source.Item, webhook.Admission.Entry.Get("name"), found)
}

func isLeftOver(guard *rehearsal.Guard) bool { return guard.By.Source.Timing == rehearsal.Held }

func guardedNames(guard *rehearsal.Guard) string {
	var names []string
	for _, prerequisite := range guard.Guarded {
		if name := prerequisite.Name(); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return phrase.List(names)
}

func loopText(cycle *rehearsal.Cycle) string {
	var parts []string
	for _, guard := range cycle.Guards {
		verb, whose := "guards", "the backend of "+guard.Webhook.Name
		if guard.RulesInferred {
			verb = "has no rules yet, but is inferred to guard"
		} else if isLeftOver(guard) {
			verb = "is in the cluster already and guards"
		}
		if guard.By == guard.Webhook {
			whose = "its own backend"
		}
		parts = append(parts, fmt.Sprintf("%s %s %s, which %s needs to start", guard.By.Name, verb, guardedNames(guard), whose))
	}
	return strings.Join(parts, "; ")
}

func outcomeText(run *rehearsal.Run, cycle *rehearsal.Cycle) string {
	switch {
	case cycle.Moment == rehearsal.Restart:
		return "once all of those pods are gone at the same time, none can come back"
	case cycle.Moment == rehearsal.Reinstall:
		return fmt.Sprintf("a reinstall after namespace %q was deleted deadlocks", cycle.Guards[0].Webhook.Service.Namespace)
	case run.Target.Complete:
		return "the install deadlocks"
	}
	return "the install deadlocks unless the cluster already runs that backend"
}

func breaking(cycle *rehearsal.Cycle) string {
	guard := cycle.Guards[0]
	text := fmt.Sprintf("To break the loop, leave namespace %q out of %s with a namespaceSelector, or set failurePolicy: Ignore.",
		guard.Webhook.Service.Namespace, guard.By.Name)
	switch {
	case cycle.Moment == rehearsal.Reinstall:
		text += " Else delete the webhook configuration whenever the namespace is deleted."
	case cycle.Moment == rehearsal.Install && !isLeftOver(guard):
		text += " Registering the webhook once its backend is ready cures only the first install."
	}
	return text
}

func recovery(webhook *rehearsal.Webhook) string {
	return "To free a cluster that is stuck, delete the configuration, let the backend start, and apply again:\n" + deletion(webhook)
}

func deletion(webhook *rehearsal.Webhook) string {
	owner := webhook.Source.Item
	return fmt.Sprintf("kubectl delete %s %s", strings.ToLower(owner.Kind), shell.Quote(owner.Name))
}
