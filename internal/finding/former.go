package finding

import (
	"slices"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

// Former is how an earlier release reported a finding that has since moved to a better file or
// rule. The baselines, exceptions and rule levels that were written for it still cover the finding.
type Former struct {
	Rule      ruleid.ID
	At        source.Position
	Object    *manifest.Object
	Field     manifest.Path
	Namespace string
	Subject   string
	Effect    Effect
}

// Remembered returns f with a note of how it stands now. Call it before giving f its new place or rule.
func (f Finding) Remembered() Finding {
	f.Formerly = append(slices.Clip(f.Formerly), Former{f.Rule, f.At, f.Object, f.Field, f.Namespace, f.Subject, f.Effect})
	return f
}

// Earlier returns the finding as each earlier release reported it.
func (f Finding) Earlier() []Finding {
	var earlier []Finding
	for _, former := range f.Formerly {
		then := f
		then.Rule, then.At, then.Object, then.Field = former.Rule, former.At, former.Object, former.Field
		then.Namespace, then.Subject, then.Effect, then.Formerly = former.Namespace, former.Subject, former.Effect, nil
		if former.Object == f.Object && former.Namespace == "" {
			// The namespace that an object is sent to is filled in late.
			then.Namespace = f.Namespace
		}
		earlier = append(earlier, then)
	}
	return earlier
}
