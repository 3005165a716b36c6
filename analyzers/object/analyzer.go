// Package object reports what the API server says of each object by itself.
package object

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// Analyzer reports the object rules.
var Analyzer = &analyzers.Analyzer{
	Name:  "object",
	Rules: []*analyzers.Rule{unknownField, wrongType, missingField, invalidValue, refusedAfterUpgrade, ignoredField, serverWarning},
	Run:   run,
}

// maxFindings bounds what one bundle gives the reports to merge, sort and print.
const maxFindings = 10_000

func run(pass *analyzers.Pass) error {
	languages := newLanguages(pass)
	for _, run := range pass.Rehearsal.Runs {
		var all []*finding.Finding
		for _, step := range run.Steps {
			if step.Item.Custom && pass.Context.Err() == nil && pass.Enabled(run, ruleid.InvalidValue.Name) {
				all = append(all, languages.check(step)...)
			}
			for i, found := range step.Verdict.Findings {
				if found.Rule == ruleid.LimitExceeded || pass.Enabled(run, found.Rule.Name) {
					all = append(all, &step.Verdict.Findings[i])
				}
			}
		}
		for _, found := range bounded(all) {
			pass.Report(run, underAnyApplier(run.Bundle, *found))
		}
	}
	return nil
}

// underAnyApplier doubts the refusal of a field that Argo CD would drop.
func underAnyApplier(b *bundle.Bundle, found finding.Finding) finding.Finding {
	if found.Rule == ruleid.UnknownField && found.Effect == finding.Refused && b.MayBeSynced != nil && b.MayBeSynced() {
		found.Doubts = found.Doubts.With(finding.GuessedApplier, "the repository speaks of Argo CD, which drops the field and syncs")
	}
	return found
}

// bounded keeps the most severe findings, and adds one that counts the rest. The files take turns,
// so that one flooded file hides no other.
func bounded(all []*finding.Finding) []*finding.Finding {
	if len(all) <= maxFindings {
		return all
	}
	turns, taken := map[*finding.Finding]int{}, map[string]int{}
	for _, found := range all {
		turns[found] = taken[found.At.File]
		taken[found.At.File]++
	}
	slices.SortStableFunc(all, func(a, b *finding.Finding) int {
		return cmp.Or(b.Severity().Rank()-a.Severity().Rank(), turns[a]-turns[b])
	})
	next := all[maxFindings]
	return append(all[:maxFindings], &finding.Finding{
		Rule: ruleid.LimitExceeded, Effect: next.Effect, Doubts: next.Doubts, Cure: next.Cure, At: next.At,
		Message: fmt.Sprintf("the bundle is past the limit of %d findings on objects, so %d more are not listed", maxFindings, len(all)-maxFindings),
		Remedy:  "Mend those that are listed, and run again.",
	})
}
