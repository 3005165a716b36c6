package reference

import (
	"fmt"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/suggest"
)

func missingProject(run *rehearsal.Run) finding.Finding {
	missing, application := run.MissingProject, run.Bundle.Sync.Declaration
	found := finding.Finding{
		Rule: ruleid.ReferenceMissing, Effect: finding.Refused, Doubts: missing.Doubts, Cure: finding.CureEdit, Subject: phrase.Subject(missing.ID),
		Message: fmt.Sprintf("Application %s belongs to AppProject %s, which nothing provides, so Argo CD does not sync it%s",
			application.Name(), missing.ID.Name, phrase.Unless(missing.Doubts, nil)),
		Remedy: phrase.Sentence(suggest.DidYouMean(missing.ID.Name, missing.Others)) + "Add the AppProject, or correct the name." + phrase.Declare(run, "objects"),
	}
	if missing.IsKeptElsewhere {
		found.Effect, found.Cure = finding.Unchecked, ""
		found.Message = fmt.Sprintf("AppProject %s is not in the input, so what it allows Application %s is not checked", missing.ID.Name, application.Name())
	}
	return found.On(application, manifest.NewPath("spec", "project"))
}
