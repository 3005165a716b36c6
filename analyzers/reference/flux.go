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
	hint := fluxNearMatch(run, gap.ID)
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
	isCredential := gap.Kind == cluster.KindSecret && step.Item.Kind != "Receiver" && step.Item.Kind != "Provider"
	if hint == "" && !run.Target.Complete && (isCredential || gap.Effect == cluster.NeverReady && gap.Creator != nil) {
		found.Effect, found.Cure = finding.Unchecked, ""
	}
	return phrase.At(step.Item, gap.Field, found), true
}

// fluxNearMatch returns a sentence on an object like the missing one, or nothing.
func fluxNearMatch(run *rehearsal.Run, missing cluster.ID) string {
	kinds := []string{cluster.KindConfigMap, cluster.KindSecret}
	if missing.Group == cluster.GroupFluxSource {
		kinds = fluxSourceKinds
	}
	for _, kind := range kinds {
		other := missing
		if other.Kind = kind; other != missing && slices.Contains(kinds, missing.Kind) && run.Nearest(other) != nil {
			return fmt.Sprintf("There is a %s of that name. ", kind)
		}
	}
	if nearest := phrase.Nearest(run.Indexes(), missing); nearest != "" {
		return nearest
	}
	elsewhere := func(namespace string) string {
		return fmt.Sprintf("There is one in namespace %q, but the reference looks in %q. ", namespace, missing.Namespace)
	}
	for _, index := range run.Indexes() {
		if other := index.Namesake(missing); other != nil {
			return elsewhere(other.Namespace)
		}
	}
	switch {
	case missing.Group != cluster.GroupFluxSource:
		return ""
	case missing.Name == cluster.FluxSystem:
		return elsewhere(cluster.FluxSystem)
	}
	return phrase.Sentence(suggest.DidYouMean(missing.Name, []string{cluster.FluxSystem}))
}
