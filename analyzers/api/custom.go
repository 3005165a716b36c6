package api

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/suggest"
)

// customFaults returns the findings on the kind of a custom resource.
func customFaults(step *rehearsal.Step) []finding.Finding {
	if !step.Item.Custom {
		return nil
	}
	if step.Misspells != nil {
		return []finding.Finding{misspeltKind(step)}
	}
	for _, gap := range step.Gaps {
		switch {
		case gap.Rule != ruleid.UnknownKind:
		case gap.Holder != nil:
			return []finding.Finding{unservedVersion(step, gap)}
		case !gap.Creator.Settles():
			return []finding.Finding{undefinedKind(step, gap)}
		}
	}
	if gvk := step.Object.GVK(); step.Definition != nil && cluster.IsDeprecated(step.Definition, gvk.Version) {
		return []finding.Finding{phrase.At(step.Item, step.Object.Get("apiVersion"), finding.Finding{
			Rule: ruleid.APIDeprecated, Effect: finding.FailsLater, Subject: gvk.String(),
			Message: fmt.Sprintf("the CRD of %s marks version %s as deprecated, so a later release of it may refuse this object", gvk.Kind, gvk.Version),
			Remedy:  "Move the object to another version that the CRD serves: " + otherVersions(step, gvk) + ".",
		})}
	}
	return nil
}

func otherVersions(step *rehearsal.Step, gvk schema.GroupVersionKind) string {
	others := slices.DeleteFunc(cluster.ServedVersions(step.Definition), func(version string) bool { return version == gvk.Version })
	if len(others) == 0 {
		return "there is none"
	}
	return phrase.List(others)
}

func unservedVersion(step *rehearsal.Step, gap rehearsal.Gap) finding.Finding {
	gvk := step.Object.GVK()
	return phrase.At(step.Item, gap.Field, finding.Finding{
		Rule: ruleid.UnknownKind, Effect: finding.Refused, Doubts: gap.Doubts, Cure: finding.CureEdit,
		Message: fmt.Sprintf("the CRD %s does not serve version %s, so the apply fails with \"no matches for kind\"", gap.Holder.Name, gvk.Version),
		Remedy:  "Install a CRD that has this version, or use one that this CRD serves: " + otherVersions(step, gvk) + ".",
		Related: []finding.Related{phrase.Related(gap.Holder, gap.Holder.Object.Get("spec", "versions"), "the CRD's versions")},
	})
}

func undefinedKind(step *rehearsal.Step, gap rehearsal.Gap) finding.Finding {
	gvk, run := step.Object.GVK(), step.Run
	var siblings []string
	for _, index := range run.Indexes() {
		siblings = append(siblings, index.DefinedKinds(gvk.Group)...)
	}
	field, subject := gap.Field, phrase.Subject(gap.ID)
	hint := suggest.DidYouMean(gvk.Kind, siblings)
	if hint != "" {
		field, subject = step.Object.Get("kind"), ""
	}
	return phrase.At(step.Item, field, finding.Finding{
		Rule: ruleid.UnknownKind, Effect: finding.Refused, Doubts: gap.Doubts, Cure: finding.CureEdit, Subject: subject,
		Message: fmt.Sprintf("no CRD in the input defines %s %s, so the apply fails with \"no matches for kind\"%s",
			step.Object.APIVersion(), gvk.Kind, phrase.Unless(gap.Doubts, gap.Creator)),
		Remedy: phrase.Sentence(hint) + "Install the CRDs of " + gvk.Group + " first." + phrase.Declare(run, "api-groups"),
	})
}
