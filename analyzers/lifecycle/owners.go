package lifecycle

import (
	"fmt"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

var namePath = manifest.NewPath("metadata", "name")

func ownerName(run *rehearsal.Run) string {
	if sync := run.Bundle.Sync; sync != nil {
		return sync.Declaration.Kind() + " " + sync.Declaration.Name()
	}
	return "release " + run.Bundle.Release.Name
}

func twoOwnersFinding(step *rehearsal.Step) finding.Finding {
	earlier := step.OtherOwner
	first, second := ownerName(earlier.Run), ownerName(step.Run)
	found := finding.Finding{
		Rule: ruleid.DuplicateObject, Effect: finding.FailsLater, Doubts: earlier.Doubts,
		Message: fmt.Sprintf("%s is made by both %s and %s", step.Item.ID, first, second),
		Remedy:  "Leave it to one of the two, or give each copy a name of its own.",
		Related: []finding.Related{phrase.Related(earlier.Item, phrase.Name(earlier.Item), first+" makes it here")},
	}
	switch {
	case earlier.Refuses:
		found.Rule, found.Effect, found.Cure = ruleid.AlreadyExists, finding.Refused, finding.CureEdit
		found.Message += ", so the one that comes second fails on it"
	case earlier.Differs != "" && step.Run.IsHelmRelease() && earlier.Run.IsHelmRelease() && !step.Item.Is(cluster.KindDefinition):
		found.Effect, found.Cure = finding.NeverRuns, finding.CureEdit
		found.Message += fmt.Sprintf(", with other %s; the later release takes it over, and the earlier one is left without its own", earlier.Differs)
	case earlier.Differs != "":
		found.Message += fmt.Sprintf(", with other %s, so each undoes what the other applied", earlier.Differs)
	case deletes(step.Run) || deletes(earlier.Run) || step.Run.Bundle.Applier == bundle.ArgoCD:
		// Alike copies come in numbers, from one folder that both include.
		found.Subject = fmt.Sprintf("what %s and %s share", first, second)
		found.Message += "; each takes it from the other, and the one that has it deletes it on letting it go"
	default:
		found.Effect, found.Subject = finding.Advice, fmt.Sprintf("what %s and %s share", first, second)
		found.Message += ", and both copies are alike"
	}
	for _, run := range []*rehearsal.Run{earlier.Run, step.Run} {
		if sync := run.Bundle.Sync; sync != nil {
			found.Related = append(found.Related, finding.Related{At: sync.Declaration.Locate(namePath).Value, Message: ownerName(run)})
		}
	}
	return phrase.At(step.Item, phrase.Name(step.Item), found)
}

func deletes(run *rehearsal.Run) bool { return run.IsHelmRelease() || run.Bundle.Sync.Prunes }

func sharedRecordFinding(run, earlier *rehearsal.Run) finding.Finding {
	release, declaration := run.Bundle.Release, run.Bundle.Sync.Declaration
	field := manifest.NewPath("spec", "releaseName")
	if !declaration.Root().At(field).Exists() {
		field = namePath
	}
	return finding.Finding{
		Rule: ruleid.DuplicateObject, Effect: finding.FailsLater,
		Message: fmt.Sprintf("%s and %s both manage the release %q in namespace %q, so each upgrades it to its own chart and values",
			ownerName(earlier), ownerName(run), release.Name, release.StorageNamespace),
		Remedy:  "Give one of them another releaseName.",
		Related: []finding.Related{{At: earlier.Bundle.Sync.Declaration.Locate(namePath).Value, Message: ownerName(earlier)}},
	}.On(declaration, field)
}
