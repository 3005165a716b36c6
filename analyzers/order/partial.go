package order

import (
	"fmt"
	"slices"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// safeguards are the kinds that a running workload is unsafe or helpless without, and what each does.
var safeguards = []struct {
	kinds []string
	loss  string
}{
	{[]string{cluster.KindMutatingWebhooks, cluster.KindValidatingWebhooks}, "nothing is defaulted or checked by"},
	{[]string{cluster.KindPolicy, cluster.KindPolicyBinding, "NetworkPolicy"}, "nothing is restricted by"},
	{[]string{cluster.KindRole, cluster.KindClusterRole, cluster.KindRoleBinding, cluster.KindClusterRoleBinding}, "no rights come from"},
}

// mostShown is how many of the safeguards left out get a place of their own.
const mostShown = 5

func reportPartialInstall(rehearsed *rehearsal.Rehearsal, run *rehearsal.Run, report func(finding.Finding)) {
	stop := run.Stop
	if stop == nil || stop.Run != run {
		return
	}
	var running []string
	var unsent []*cluster.Item
	for _, other := range rehearsed.Runs {
		if other.Stop != stop && other.Bundle.Stage >= run.Bundle.Stage {
			continue
		}
		for _, step := range other.Steps {
			if pods := step.Item.Pods; step.Outcome == rehearsal.Applied && pods != nil && !pods.Finite {
				running = append(running, step.Item.String())
			} else if step.Outcome == rehearsal.NotSent && !step.Skipped && step.Existing == nil {
				unsent = append(unsent, step.Item)
			}
		}
	}
	if losses, places := lostSafeguards(unsent); len(running) > 0 && len(losses) > 0 {
		report(phrase.At(stop.Item, phrase.Name(stop.Item), finding.Finding{
			Rule: ruleid.PartialInstall, Effect: finding.FailsLater, Cure: finding.CureEdit, Related: places[:min(len(places), mostShown)],
			Message: fmt.Sprintf("the install stops at %s and leaves %s running, while %s", stop.Item.ID, phrase.List(running), phrase.List(losses)),
			Remedy:  fmt.Sprintf("Mend the %s that stops it. Until then, do not take running pods for a finished install.", stop.Failure()),
		}))
	}
}

func lostSafeguards(unsent []*cluster.Item) (losses []string, places []finding.Related) {
	for _, safeguard := range safeguards {
		var names []string
		for _, item := range unsent {
			if item.Is(safeguard.kinds...) {
				names = append(names, item.Name)
				places = append(places, phrase.Related(item, phrase.Name(item), item.String()+" is never sent"))
			}
		}
		if len(names) > 0 {
			losses = append(losses, safeguard.loss+" "+phrase.List(slices.Compact(names)))
		}
	}
	return losses, places
}
