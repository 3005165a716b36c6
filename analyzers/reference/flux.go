package reference

import (
	"fmt"
	"slices"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/suggest"
)

var fluxSourceKinds = []string{"GitRepository", "OCIRepository", "Bucket", "HelmRepository", "ExternalArtifact"}

// missingForFlux reports what one of Flux's objects names, and nothing provides. These are kept far
// from their users, so the near match is looked for in every bundle of the cluster.
func missingForFlux(step *rehearsal.Step, gap rehearsal.Gap) (found finding.Finding, isWorthTelling bool) {
	run := step.Run
	hint, isElsewhere := fluxNearMatch(run, gap.ID)
	if isElsewhere && run.Bundle.NamespaceGuessed && step.Object.Namespace() == "" && !run.Target.Complete {
		// The object is meant for the namespace that has what it names.
		return found, false
	}
	if gap.Creator.Excuses(run) && (hint == "" || gap.Creator.Meant || gap.Effect == cluster.NeverReady) {
		return found, false
	}
	found = finding.Finding{
		Rule: gap.Rule, Effect: phrase.EffectOf(gap.Need), Doubts: gap.Doubts, Cure: finding.CureEdit, Subject: phrase.Subject(gap.ID),
		Message: fmt.Sprintf("%s %s %s %s, which nothing provides%s%s",
			step.Item.Kind, step.Item.Name, gap.Relation, gap.ID, consequence(gap), phrase.Unless(gap.Doubts, gap.Creator)),
		Remedy: hint + fmt.Sprintf("Add the %s, or correct the reference.", gap.Kind) + phrase.Declare(run, "objects"),
	}
	// Flux's keys and credentials cannot come from the repository that they unlock, so a bootstrap step makes them.
	mayBeMade := gap.Kind == cluster.KindSecret || gap.Effect == cluster.NeverReady && gap.Creator != nil
	// Each namespace has a Provider of its own, and nothing that is deployed waits for one.
	isNearMiss := hint != "" && (!isElsewhere || step.Item.Kind != "Provider")
	if mayBeMade && !isNearMiss && !run.Target.Complete {
		found.Effect, found.Cure = finding.Unchecked, ""
	}
	return phrase.At(step.Item, gap.Field, found), true
}

// fluxNearMatch returns a sentence on an object like the missing one, or nothing.
func fluxNearMatch(run *rehearsal.Run, missing cluster.ID) (hint string, isElsewhere bool) {
	kinds := []string{cluster.KindConfigMap, cluster.KindSecret}
	if missing.Group == cluster.GroupFluxSource {
		kinds = fluxSourceKinds
	}
	for _, kind := range kinds {
		other := missing
		if other.Kind = kind; other != missing && slices.Contains(kinds, missing.Kind) && run.Nearest(other) != nil {
			return fmt.Sprintf("There is a %s of that name. ", kind), false
		}
	}
	if nearest := phrase.Nearest(run.Indexes(), missing); nearest != "" {
		return nearest, false
	}
	elsewhere := func(namespace string) string {
		return fmt.Sprintf("There is one in namespace %q, but the reference looks in %q. ", namespace, missing.Namespace)
	}
	for _, index := range run.Indexes() {
		if other := index.Namesake(missing); other != nil {
			return elsewhere(other.Namespace), true
		}
	}
	switch {
	case missing.Group != cluster.GroupFluxSource:
		return "", false
	case missing.Name == cluster.FluxSystem:
		return elsewhere(cluster.FluxSystem), true
	}
	return phrase.Sentence(suggest.DidYouMean(missing.Name, []string{cluster.FluxSystem})), false
}
