package reference

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/suggest"
)

func reportMissing(step *rehearsal.Step, report func(finding.Finding)) {
	for _, gap := range step.Gaps {
		if gap.Rule == ruleid.ReferenceMissing && gap.Key == "" && (gap.Effect == cluster.StallsFlux || gap.Effect == cluster.NeverReady) {
			if found, ok := missingForFlux(step, gap); ok {
				report(found)
			}
			continue
		}
		if gap.Rule == ruleid.ReferenceMissing && gap.Key == "" && gap.IsOperators && gap.Holder == nil {
			if found, ok := missingForOperator(step, gap); ok {
				report(found)
			}
			continue
		}
		if gap.Rule != ruleid.ReferenceMissing || gap.Creator.Settles() || isOthersConcern(step, gap) {
			continue
		}
		found := finding.Finding{Rule: gap.Rule, Effect: phrase.EffectOf(gap.Need), Doubts: gap.Doubts, Cure: finding.CureEdit}
		switch {
		case gap.Key != "":
			describeKey(step, gap, &found)
		case gap.Holder != nil:
			describeDeletedHook(step, gap, &found)
		default:
			describeObject(step, gap, &found)
		}
		switch pods := step.Item.Pods; {
		case gap.Effect < cluster.StallsPods:
		case step.Skipped || pods != nil && pods.Count == 0:
			found.Effect = finding.FailsLater
		case step.Item.Custom:
			found.Doubts = found.Doubts.With(finding.Inferred, "its operator may not run the pods as they are written")
		}
		if found.Message += phrase.Unless(gap.Doubts, gap.Creator); gap.Effect == cluster.Dangles {
			found.Cure = ""
		}
		report(phrase.At(step.Item, gap.Field, found))
	}
}

// isOthersConcern is true of a binding's subject in a namespace that the bundle has no part in:
// to grant rights to another team's account is usual.
func isOthersConcern(step *rehearsal.Step, gap rehearsal.Gap) bool {
	if gap.Kind != cluster.KindServiceAccount || gap.Effect != cluster.Dangles {
		return false
	}
	if namesake(step.Run, gap.ID) != nil {
		return false
	}
	return gap.Namespace == cluster.SystemNamespace || !step.Run.Target.Complete && len(step.Run.Indexes()[0].Workloads(gap.Namespace)) == 0
}

// namesake returns an object like the missing one in another namespace, or nil.
func namesake(run *rehearsal.Run, id cluster.ID) *cluster.Item {
	for _, index := range run.Indexes()[:2] {
		if item := index.Namesake(id); item != nil {
			return item
		}
	}
	return nil
}

func consequence(gap rehearsal.Gap) string {
	switch gap.Effect {
	case cluster.RefusesObject:
		return ", so the server refuses it"
	case cluster.RefusesPods:
		return ", so the server refuses its pods"
	case cluster.LosesObject:
		return ", so Kubernetes deletes it"
	case cluster.StallsFlux:
		return ", so Flux cannot carry it out"
	case cluster.NeverReady:
		return ", so it never counts as ready"
	case cluster.StallsPods:
		return ", so its pods cannot start"
	default:
		return ", so the reference leads nowhere"
	}
}

func describeObject(step *rehearsal.Step, gap rehearsal.Gap, found *finding.Finding) {
	run := step.Run
	found.Subject = phrase.Subject(gap.ID)
	found.Message = fmt.Sprintf("%s %s %s %s, which nothing provides%s", step.Item.Kind, step.Item.Name, gap.Relation, gap.ID, consequence(gap))
	found.Remedy = phrase.Nearest(run.Indexes()[:2], gap.ID) + fmt.Sprintf("Add the %s, or correct the name.", gap.Kind)
	if other := namesake(run, gap.ID); other != nil {
		found.Remedy = fmt.Sprintf("There is one in namespace %q, but the reference looks in %q.", other.Namespace, gap.Namespace)
		found.Related = []finding.Related{phrase.Related(other, phrase.Name(other), other.String())}
		if other.Object.Namespace() == "" && run.Bundle.NamespaceGuessed {
			found.Subject = "what is meant for namespace " + gap.Namespace
			found.Remedy = fmt.Sprintf("The %s names no namespace, and so lands in %q. Apply the manifests with --namespace %s.", other.Kind, other.Namespace, gap.Namespace)
		}
	}
	found.Remedy = cmp.Or(otherProducts(gap), nearProduct(run, gap.ID)) + found.Remedy + phrase.Declare(run, "objects")
}

func describeDeletedHook(step *rehearsal.Step, gap rehearsal.Gap, found *finding.Finding) {
	found.Message = fmt.Sprintf("%s %s %s %s, a hook that Helm has deleted by then or does not run now%s", step.Item.Kind, step.Item.Name, gap.Relation, gap.ID, consequence(gap))
	found.Remedy = "Make it an ordinary part of the release, or a hook of this event without hook-succeeded in its delete policy."
	found.Related = []finding.Related{phrase.Related(gap.Holder, gap.Holder.Object.Get("metadata", "annotations"), "the hook's annotations")}
}

func describeKey(step *rehearsal.Step, gap rehearsal.Gap, found *finding.Finding) {
	holder := gap.Holder
	keys := slices.Compact(slices.Sorted(slices.Values(gap.Source.Keys())))
	found.Subject = fmt.Sprintf("%s key %s", holder.ID, gap.Key)
	found.Message = fmt.Sprintf("%s %s needs key %q, which %s lacks%s", step.Item.Kind, step.Item.Name, gap.Key, holder.ID, consequence(gap))
	found.Remedy = phrase.Sentence(suggest.DidYouMean(gap.Key, keys)) + "Add the key, or mark the reference optional."
	if len(keys) > 0 {
		found.Remedy += " The keys are " + phrase.List(keys) + "."
	}
	found.Related = []finding.Related{phrase.Related(holder, phrase.Name(holder), holder.String())}
}
