package lifecycle

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

func reportDataLoss(run *rehearsal.Run, report func(finding.Finding)) {
	for _, d := range run.Departures {
		if cluster.HoldsData(d.Item) && (d.IsDeleted() || d.MayBeRecreated()) {
			report(deletionFinding(run, d))
		}
	}
	for _, step := range run.Steps {
		if cluster.HoldsData(step.Item) && step.IsReplaced() && !step.Item.Is("StatefulSet") {
			report(replacementFinding(step))
		}
	}
}

func deleter(b *bundle.Bundle) string {
	return map[bundle.Applier]string{bundle.Helm: "Helm", bundle.Helm3: "Helm", bundle.ArgoCD: "Argo CD", bundle.Flux: "Flux"}[b.Applier]
}

// declarationName prefers the declaration, since two of them may share a path.
func declarationName(b *bundle.Bundle) string {
	if b.Sync == nil {
		return b.Name
	}
	return b.Sync.Declaration.Kind() + " " + b.Sync.Declaration.Name()
}

func deletionFinding(run *rehearsal.Run, d *rehearsal.Departure) finding.Finding {
	isUninstall := d.From != run.Previous && d.From != run.Bundle
	cause := "is no longer in the manifests"
	switch {
	case d.With != nil:
		cause = "goes with " + d.With.Item.String()
	case isUninstall && d.From.IsByHelm():
		cause = "belongs to a release that gets another name or namespace"
	case isUninstall:
		cause = "belongs to an Application that is no longer generated"
	}
	consequence := fmt.Sprintf("%s, so %s deletes it", cause, deleter(d.From))
	if d.MovedTo != nil && !d.IsReinstalled() {
		consequence = fmt.Sprintf("moves from %s to %s, and %s may delete it on the way", declarationName(d.From), declarationName(d.MovedTo.Run.Bundle), deleter(d.From))
	}
	found := finding.Finding{
		Rule: ruleid.DataLoss, Effect: finding.LosesData, Doubts: d.Doubts, Subject: "the deletion of " + d.Item.String(),
		Message: fmt.Sprintf("%s %s%s", d.Item.ID, consequence, whatGoes(run, d.Item, d.Contents())),
		Remedy: fmt.Sprintf("To keep it, give it the annotation %s in a change of its own, and let that be applied first. "+
			"If it is meant to go, back up what it holds.", keeper(d.From, isUninstall)),
	}
	if d.With != nil && d.With.Item.Is(cluster.KindNamespace) {
		found.Remedy = "No annotation saves an object whose namespace is deleted. Keep the Namespace, or back up what the object holds."
	}
	if heir := heirOf(run, d); heir != nil {
		found.Related = []finding.Related{departureRelated(d)}
		return phrase.At(heir.Item, phrase.Name(heir.Item), found)
	}
	if d.Item.Is(cluster.KindDefinition) && len(d.Contents()) == 0 {
		found.Subject = "the deletion of the CRDs of " + cluster.DefinedKind(d.Item.Object).Group
	}
	found.IsAtBase = d.IsInBase
	return phrase.At(d.Item, phrase.Name(d.Item), found)
}

// heirOf returns the step that looks like the object in its new place or under its new name, or nil.
func heirOf(run *rehearsal.Run, d *rehearsal.Departure) *rehearsal.Step {
	if d.MovedTo != nil {
		return d.MovedTo
	}
	var renamed *rehearsal.Step
	for _, step := range run.Steps {
		switch {
		case step.Item.ID == d.Item.ID:
			return step
		case step.Item.Kind != d.Item.Kind || step.Previous != nil || step.Existing != nil || d.With != nil:
		case step.Item.Name == d.Item.Name || step.Object.Locate(nil).Key.File == d.Item.Object.Locate(nil).Key.File:
			renamed = cmp.Or(renamed, step)
		}
	}
	return renamed
}

// whatGoes ends the sentence on a deleted object.
func whatGoes(run *rehearsal.Run, item *cluster.Item, contents []*cluster.Item) string {
	slices.SortStableFunc(contents, func(a, b *cluster.Item) int { return rank(a) - rank(b) })
	var names []string
	for _, inside := range contents {
		names = append(names, inside.String())
	}
	known := ""
	if len(names) > 0 {
		known = ": " + phrase.List(names)
	}
	switch {
	case item.Is(cluster.KindNamespace):
		return ", and with it all that is in the namespace" + known
	case item.Is(cluster.KindDefinition):
		return fmt.Sprintf(", and with it every %s in the cluster%s", cluster.DefinedKind(item.Object).Kind, known)
	case item.Is("StatefulSet"):
		return ", and with it its claims and their data, as its retention policy says"
	case isRetained(run, item):
		return "; the storage is retained, but nothing binds to it again without a hand"
	}
	return ", and with it the data"
}

// rank puts claims first among what a namespace holds.
func rank(item *cluster.Item) int {
	if cluster.HoldsData(item) {
		return 0
	}
	return 1
}

func isRetained(run *rehearsal.Run, item *cluster.Item) bool {
	spec := item.Object.Get("spec")
	if !item.Is(cluster.KindClaim) {
		return spec.Get("persistentVolumeReclaimPolicy").Text() != "Delete"
	}
	if volume := run.Nearest(cluster.CoreID("PersistentVolume", "", spec.Get("volumeName").Text())); volume != nil {
		return isRetained(run, volume)
	}
	class := run.Nearest(cluster.StorageClassID(spec.Get("storageClassName").Text()))
	return class != nil && class.Object.Get("reclaimPolicy").Text() == "Retain"
}

func replacementFinding(step *rehearsal.Step) finding.Finding {
	found := finding.Finding{
		Rule: ruleid.DataLoss, Effect: finding.LosesData, Doubts: step.UpdateDoubts,
		Message: fmt.Sprintf("%s is applied by force, so %s deletes it to make it anew%s", step.Item.ID, deleter(step.Run.Bundle), whatGoes(step.Run, step.Item, nil)),
		Remedy:  "Keep the fields that cannot change as they are, and take the force option off this object.",
	}
	if step.Recreates {
		found.Message = fmt.Sprintf("%s is a hook, so %s deletes it before it creates it again%s", step.Item.ID, deleter(step.Run.Bundle), whatGoes(step.Run, step.Item, nil))
		found.Remedy = "Make it an ordinary object, or run the hook only at the first install."
	}
	return phrase.At(step.Item, phrase.Name(step.Item), found)
}
