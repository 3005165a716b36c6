package lifecycle

import (
	"fmt"
	"slices"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// reportUpgrade reports what fails only because of what was applied before.
func reportUpgrade(run *rehearsal.Run, report func(finding.Finding)) {
	if run.StaleRecord != nil {
		report(staleRecordFinding(run))
	}
	for _, step := range run.Steps {
		for _, loss := range step.Losses {
			report(lossFinding(step, loss))
		}
		for _, conflict := range step.FieldConflicts {
			report(fieldConflictFinding(step, conflict))
		}
		if step.OldDefinition != nil {
			report(oldDefinitionFinding(step))
		}
	}
}

func lossFinding(step *rehearsal.Step, loss rehearsal.Loss) finding.Finding {
	item, gone := step.Item, loss.Of.Item
	needed := loss.String()
	if cluster.IsKindID(loss.ID) {
		needed = gone.String()
	} else if gone.ID != loss.ID {
		needed += ", made for " + gone.String()
	}
	found := finding.Finding{
		Rule: loss.Rule, Effect: finding.NeverRuns, Doubts: loss.Doubts, Cure: finding.CureEdit, Subject: phrase.Subject(loss.ID),
		Message: fmt.Sprintf("%s %s %s %s, which this change deletes, so %s", item.Kind, item.Name, loss.Relation, needed, afterLoss(loss)),
		Remedy:  fmt.Sprintf("Keep %s, or take out what needs it in the same change.", gone.ID),
		Related: []finding.Related{departureRelated(loss.Of)},
	}
	isIdle := step.Skipped || item.Pods != nil && item.Pods.Count == 0 || item.Is("Job") && step.IsUnchanged && !step.Recreates
	switch {
	case !loss.IsGone:
		found.Effect, found.Cure = finding.FailsLater, ""
		found.Message = fmt.Sprintf("%s %s %s %s, which this change takes out of the manifests; it stays in the cluster, but a new install lacks it",
			item.Kind, item.Name, loss.Relation, needed)
	case phrase.EffectOf(loss.Need) == finding.DoesNothing:
		found.Effect, found.Cure = finding.DoesNothing, ""
	case isIdle && loss.Rule == ruleid.ReferenceMissing || item.Is(cluster.KindPod) && step.IsUnchanged && loss.Rule == ruleid.ReferenceMissing:
		found.Effect = finding.FailsLater
	case item.Custom && item.Pods != nil && loss.Rule == ruleid.ReferenceMissing:
		found.Doubts = found.Doubts.With(finding.Inferred, "its operator may not run the pods as they are written")
	}
	return phrase.At(item, loss.Field, found)
}

func afterLoss(loss rehearsal.Loss) string {
	switch {
	case loss.Rule != ruleid.ReferenceMissing || loss.Effect == cluster.LosesObject:
		return "it is deleted too, and cannot be applied again"
	case loss.Effect == cluster.StallsFlux || loss.Effect == cluster.NeverReady:
		return "Flux cannot carry it out"
	case loss.Effect == cluster.Dangles:
		return "the reference leads nowhere"
	}
	return "no new pod of it can start"
}

func departureRelated(d *rehearsal.Departure) finding.Related {
	where := " in the snapshot"
	if d.IsInBase {
		where = " at the base revision"
	}
	return phrase.Related(d.Item, phrase.Name(d.Item), d.Item.String()+where)
}

func fieldConflictFinding(step *rehearsal.Step, conflict rehearsal.FieldConflict) finding.Finding {
	found := finding.Finding{
		Rule: ruleid.FieldConflict, Effect: finding.Refused, Doubts: conflict.Doubts, Cure: finding.CureEdit, Namespace: step.Namespace,
		Message: fmt.Sprintf("%s of %s belongs to %q, which has set another value, so the server-side apply fails with a conflict", conflict.Field, step.Item.ID, conflict.Manager),
		Remedy:  "Leave the field out, so that its manager keeps it. To take it over, pass --force-conflicts.",
	}
	if autoscaler := conflict.Autoscaler; autoscaler != nil {
		found.Message = fmt.Sprintf("%s sets %s, which %s takes over once it scales, so the server-side apply then fails with a conflict", step.Item.ID, conflict.Field, autoscaler.ID)
		found.Related = []finding.Related{phrase.Related(autoscaler, phrase.Name(autoscaler), "the autoscaler")}
	} else {
		found.Related = []finding.Related{phrase.Related(step.Live, step.Live.Object.Get("metadata", "managedFields"), "the managers in the snapshot")}
	}
	return found.On(step.Object, conflict.Field)
}

func oldDefinitionFinding(step *rehearsal.Step) finding.Finding {
	definition := step.OldDefinition.Step.Item
	found := finding.Finding{
		Rule: ruleid.UnknownKind, Effect: finding.Refused, Doubts: step.OldDefinition.Doubts, Cure: finding.CureEdit, Subject: step.Object.GVK().String(),
		Message: fmt.Sprintf("%s %s comes only with the chart's crds folder, which an upgrade does not apply, so it fails with \"no matches for kind\"%s",
			step.Object.APIVersion(), step.Item.Kind, phrase.Unless(step.OldDefinition.Doubts, nil)),
		Remedy:  "Apply the CRD before the upgrade, with kubectl apply --server-side, or move it to a release of its own.",
		Related: []finding.Related{phrase.Related(definition, phrase.Name(definition), "the CRD that is not applied")},
	}
	if b := step.Run.Bundle; b.Sync != nil && !b.IsByHelmfile() {
		found.Remedy = "Set spec.upgrade.crds to CreateReplace on the HelmRelease."
	}
	return phrase.At(step.Item, step.Object.Get("apiVersion"), found)
}

func staleRecordFinding(run *rehearsal.Run) finding.Finding {
	stale, release := run.StaleRecord, run.Bundle.Release
	first := stale.Items[0]
	var kinds []string
	for _, item := range stale.Items {
		kinds = append(kinds, item.Object.APIVersion()+" "+item.Kind)
	}
	found := finding.Finding{
		Rule: ruleid.APIRemoved, Effect: finding.Refused, Doubts: stale.Doubts, Cure: finding.CureEdit,
		Message: fmt.Sprintf("the stored manifest of release %s names %s, which Kubernetes %s no longer serves, so Helm cannot upgrade it, whatever the chart says now",
			release.Name, phrase.List(slices.Compact(slices.Sorted(slices.Values(kinds)))), run.Target.Version),
		Remedy: fmt.Sprintf("Rewrite the record before the upgrade: helm mapkubeapis %s --namespace %s", release.Name, run.Bundle.Namespace),
	}
	if at := slices.IndexFunc(run.Steps, func(step *rehearsal.Step) bool { return step.Item.ID == first.ID }); at >= 0 {
		found.Related = []finding.Related{phrase.Related(first, first.Object.Get("apiVersion"), "the earlier revision of the release")}
		return phrase.At(run.Steps[at].Item, run.Steps[at].Object.Get("apiVersion"), found)
	}
	found.IsAtBase = stale.IsInBase
	return phrase.At(first, first.Object.Get("apiVersion"), found)
}

// keeper returns the annotation by which a bundle's applier leaves an object alone.
func keeper(b *bundle.Bundle, isUninstall bool) string {
	switch {
	case b.IsByHelm():
		return "helm.sh/resource-policy: keep"
	case b.Applier == bundle.ArgoCD && isUninstall:
		return "argocd.argoproj.io/sync-options: Delete=false"
	case b.Applier == bundle.ArgoCD:
		return "argocd.argoproj.io/sync-options: Prune=false"
	case b.Sync != nil && b.Sync.Declaration.Kind() == "ResourceSet":
		return "fluxcd.controlplane.io/prune: disabled"
	}
	return "kustomize.toolkit.fluxcd.io/prune: disabled"
}
