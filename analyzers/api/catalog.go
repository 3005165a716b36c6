package api

import (
	"fmt"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// misspeltKind is the finding for a step that Misspells a kind of the built-in catalogue.
func misspeltKind(step *rehearsal.Step) finding.Finding {
	meant, field := step.Misspells, "kind"
	mended := meant.Kind
	if meant.Kind == step.Object.Kind() {
		field, mended = "apiVersion", meant.GroupVersion().String()
	}
	return phrase.At(step.Item, step.Object.Get(field), finding.Finding{
		Rule: ruleid.UnknownKind, Effect: finding.Refused, Cure: finding.CureEdit,
		Message: fmt.Sprintf("%s has no kind %.80q in %.80q, so the apply fails with \"no matches for kind\"; did you mean %q?",
			meant.Source(), step.Object.Kind(), step.Object.APIVersion(), mended),
		Remedy: fmt.Sprintf("Change %s to %s.", field, mended),
		Repair: &finding.Repair{Kind: finding.ReplaceValue, Text: mended},
	})
}
