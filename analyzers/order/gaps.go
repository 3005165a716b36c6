package order

import (
	"fmt"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

func reportGaps(step *rehearsal.Step, report func(finding.Finding)) {
	if step.NamespaceContradicted() {
		report(contradictedNamespace(step))
	}
	if step.LacksNamespace() {
		report(unnamedNamespace(step))
	}
	for _, gap := range step.Gaps {
		switch {
		case gap.Rule == ruleid.NamespaceMissing && gap.Holder != nil:
			report(terminatingNamespace(step, gap))
		case gap.Rule == ruleid.NamespaceMissing && !gap.Creator.Settles():
			report(missingNamespace(step, gap))
		case gap.Standing == rehearsal.Late || gap.Standing == rehearsal.Racing:
			report(lateNeed(step, gap))
		}
	}
}

func contradictedNamespace(step *rehearsal.Step) finding.Finding {
	return phrase.At(step.Item, step.Object.Get("metadata", "namespace"), finding.Finding{
		Rule: ruleid.InvalidValue, Effect: finding.Refused, Cure: finding.CureEdit,
		Message: fmt.Sprintf("%s names another namespace than --namespace %q, so kubectl refuses to send it", step.Item.ID, step.Run.Bundle.Namespace),
		Remedy:  "Take the namespace out of the object, or apply it without --namespace.",
	})
}

func unnamedNamespace(step *rehearsal.Step) finding.Finding {
	found := finding.Finding{
		Rule: ruleid.NamespaceMissing, Effect: finding.Refused, Doubts: step.UnnamedNamespaceDoubts(),
		Cure: finding.CureEdit, Subject: "the namespace of " + step.Run.Bundle.Name,
		Message: fmt.Sprintf("%s %s names no namespace, and Flux has no default one; it fails with \"namespace not specified\"", step.Item.Kind, step.Item.Name),
		Remedy:  "Name the namespace in the object or in the kustomization, or set targetNamespace on the Flux Kustomization.",
	}
	if sync := step.Run.Bundle.Sync; sync.Argo != nil {
		found.Message = fmt.Sprintf("%s %s names no namespace, and neither does the destination of Application %s, so Argo CD does not sync it", step.Item.Kind, step.Item.Name, sync.Declaration.Name())
		found.Remedy = "Set spec.destination.namespace on the Application, or name the namespace in the object."
	}
	return phrase.At(step.Item, phrase.Name(step.Item), found)
}

func terminatingNamespace(step *rehearsal.Step, gap rehearsal.Gap) finding.Finding {
	return phrase.At(step.Item, gap.Field, finding.Finding{
		Rule: gap.Rule, Effect: finding.Refused, Cure: finding.CureEdit, Subject: "the deletion of " + gap.String(),
		Message: fmt.Sprintf("namespace %q is being deleted, so the server refuses %s %s", gap.Name, step.Item.Kind, step.Item.Name),
		Remedy:  "Wait until it is gone, then create it anew. If it hangs, its status names the finalizer or the API that holds it.",
		Related: []finding.Related{phrase.Related(gap.Holder, gap.Holder.Object.Get("status"), "its status")},
	})
}

func missingNamespace(step *rehearsal.Step, gap rehearsal.Gap) finding.Finding {
	return phrase.At(step.Item, gap.Field, finding.Finding{
		Rule: gap.Rule, Effect: finding.Refused, Doubts: gap.Doubts, Cure: finding.CureEdit, Subject: phrase.Subject(gap.ID),
		Message: fmt.Sprintf("nothing creates namespace %q, so the server refuses %s %s%s",
			gap.Name, step.Item.Kind, step.Item.Name, phrase.Unless(gap.Doubts, gap.Creator)),
		Remedy: phrase.Nearest(step.Run.Indexes(), gap.ID) + "Add the Namespace to the manifests, or create it first." + phrase.Declare(step.Run, "namespaces"),
	})
}

func lateNeed(step *rehearsal.Step, gap rehearsal.Gap) finding.Finding {
	provider := gap.Source.Step
	found := finding.Finding{
		Rule: gap.Rule, Effect: phrase.EffectOf(gap.Need), Doubts: gap.Doubts, Cure: finding.CureReorder,
		Related: []finding.Related{phrase.Related(provider.Item, phrase.Name(provider.Item), provider.Item.String()+" is applied here")},
	}
	if step.Run.GoesOn() || gap.Standing == rehearsal.Racing {
		found.Cure = finding.CureRetry
	}
	unless := phrase.Unless(gap.Doubts, nil)
	if gap.Effect == cluster.LosesObject {
		unless = ""
	}
	switch gap.Rule {
	case ruleid.NamespaceOrder:
		found.Subject = gap.String() + " at " + found.Related[0].At.String()
		found.Message = fmt.Sprintf("%s %s is applied before its namespace %q, so the server refuses it%s", step.Item.Kind, step.Item.Name, gap.Name, unless)
	case ruleid.CRDOrder:
		found.Subject = phrase.Subject(gap.ID)
		found.Message = fmt.Sprintf("%s %s %s", step.Item.Kind, step.Item.Name, definitionTrouble(step, gap, unless))
	default:
		found.Subject = fmt.Sprintf("%s for %s", gap.ID, step.Item.ID)
		found.Message = fmt.Sprintf("%s %s %s, which is applied only later, so %s%s", step.Item.ID, gap.Relation, gap.ID, consequence(step, gap), unless)
	}
	found.Remedy = reordering(step, gap)
	return phrase.At(step.Item, gap.Field, found)
}

func definitionTrouble(step *rehearsal.Step, gap rehearsal.Gap, unless string) string {
	switch provider := gap.Source.Step; {
	case gap.Source.IsOperatorsKind():
		verb := map[bool]string{true: "may fail", false: "fails"}[gap.Standing == rehearsal.Racing]
		return fmt.Sprintf("has no CRD until an operator has seen %s, which is not applied ahead of it, so it %s with \"no matches for kind\"%s", provider.Item, verb, unless)
	case gap.Standing == rehearsal.Racing:
		return "is sent just after its CRD, which may not be served yet"
	case provider.Run == step.Run && provider.Precedes(step):
		return "comes in one apply with its CRD; every kind is looked up before the first write, so it fails with \"no matches for kind\"" + unless
	}
	return "is applied before its CRD, so it fails with \"no matches for kind\"" + unless
}

func consequence(step *rehearsal.Step, gap rehearsal.Gap) string {
	if step.Item.Is(cluster.KindClaim) {
		return "the applier waits for it in vain"
	}
	switch gap.Effect {
	case cluster.RefusesObject:
		return "the server refuses it"
	case cluster.LosesObject:
		return "Kubernetes may delete it at once"
	default:
		return "its pods cannot start, and the applier waits for them in vain"
	}
}

// reordering says how to put a provider first, in the applier's own terms.
func reordering(step *rehearsal.Step, gap rehearsal.Gap) string {
	provider := gap.Source.Step
	what := provider.Item.String()
	switch applier := step.Run.Bundle.Applier; {
	case provider.Run != step.Run && provider.Run.Bundle.Stage == step.Run.Bundle.Stage:
		return fmt.Sprintf("%s waits for this bundle. Turn that dependency round, or move %s into an earlier bundle.", provider.Run.Bundle.Name, what)
	case provider.Run != step.Run:
		return fmt.Sprintf("Apply %s before %s.", provider.Run.Bundle.Name, step.Run.Bundle.Name)
	case gap.Source.IsOperatorsKind() && applier == bundle.ArgoCD:
		return fmt.Sprintf("Give this object the sync option SkipDryRunOnMissingResource=true, and a later wave than %s.", what)
	case gap.Source.IsOperatorsKind() && applier != bundle.Flux:
		return fmt.Sprintf("Apply %s first, and wait until its CRD is established.", what)
	case (applier == bundle.Helm || applier == bundle.Helm3) && gap.Rule == ruleid.CRDOrder:
		return "Move the CRD into the chart's crds folder, which Helm installs first."
	case applier == bundle.Helm || applier == bundle.Helm3:
		return fmt.Sprintf("Make %s a hook with a lower weight, or run this %s after the release.", what, step.Item.Kind)
	case applier == bundle.ArgoCD:
		return fmt.Sprintf("Give %s a sync wave and phase no later than %s.", what, step.Phase.Name)
	case applier == bundle.Flux:
		return fmt.Sprintf("Flux tries a whole stage out before it writes any of it. Move %s into a Kustomization that this one depends on.", what)
	case gap.Rule == ruleid.CRDOrder:
		return "Apply the CRDs first, and wait until they are established. `slipway plan --write DIR` writes the stages."
	}
	return fmt.Sprintf("Put %s first. `slipway plan --write DIR` writes the objects in an order that applies.", what)
}
