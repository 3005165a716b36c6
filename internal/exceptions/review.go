package exceptions

import (
	"fmt"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/source"
)

// Coverage says what a run looked at, since an exception for anything else is not known to be idle.
type Coverage struct {
	Paths []string
	// Rules are the names of all rules.
	Rules []string
	// Selected reports whether a bundle was reported on, and Enabled whether a rule ran for it.
	Selected func(*bundle.Bundle) bool
	Enabled  func(b *bundle.Bundle, rule string) bool
}

// Review reports, after every finding has been offered to Excuses, the exceptions that need an edit.
func (s *Set) Review(coverage Coverage, report func(*bundle.Bundle, finding.Finding)) {
	type use struct {
		at   source.Position
		rule string
	}
	if !slices.ContainsFunc(s.all, func(e *exception) bool { return len(e.used) < e.weight() }) {
		return
	}
	// One annotation in a base is on an object of each overlay, and any of them may need it.
	needed := map[use]bool{}
	for _, e := range s.all {
		if e.object != nil {
			e.at = e.object.Locate(manifest.NewPath("metadata", "annotations").Key(Annotation)).Key
		}
		for _, rule := range e.rules {
			if slices.Contains(e.used, rule) || !s.ranWhole(e, rule, coverage) {
				needed[use{e.at, rule}] = true
			}
		}
	}
	for _, e := range s.all {
		faults := e.malformed()
		for _, rule := range e.rules {
			if e.reason != "" && !needed[use{e.at, rule}] {
				faults = append(faults, e.idle(rule, coverage.Rules))
			}
		}
		for _, fault := range faults {
			for _, b := range s.concerned(e, coverage) {
				report(b, fault)
			}
		}
	}
}

// concerned returns the reported bundles that an exception could matter to.
func (s *Set) concerned(e *exception, coverage Coverage) []*bundle.Bundle {
	bundles := slices.DeleteFunc(slices.Clone(e.bundles), func(b *bundle.Bundle) bool { return !coverage.Selected(b) })
	if e.entry != nil {
		return bundles[:min(1, len(bundles))]
	}
	return bundles
}

// ranWhole reports whether the run would have shown each finding that an exception is meant for.
func (s *Set) ranWhole(e *exception, rule string, coverage Coverage) bool {
	if e.entry != nil && !s.settings.Here.AnyHolds(coverage.Paths, string(e.file.Dir())) && !s.isWithin(e, coverage.Paths) {
		return false
	}
	return !slices.ContainsFunc(e.bundles, func(b *bundle.Bundle) bool { return !coverage.Selected(b) }) &&
		slices.ContainsFunc(e.bundles, func(b *bundle.Bundle) bool { return coverage.Enabled(b, rule) })
}

// isWithin reports whether all the paths of an exception in the settings lie below the run's.
func (s *Set) isWithin(e *exception, paths []string) bool {
	return len(e.entry.Paths) > 0 && !slices.ContainsFunc(e.entry.Paths, func(pattern settings.Pattern) bool {
		return !s.settings.Here.AnyHolds(paths, e.file.Dir().Abs("./"+string(pattern)))
	})
}

func (e *exception) malformed() []finding.Finding {
	if e.excess != nil {
		return []finding.Finding{{
			Rule: ruleid.LimitExceeded, Effect: finding.Aborted, Cure: finding.CureEdit, At: e.at,
			Message: e.excess.Error() + ", so none of them has any effect",
			Remedy:  "Make the exceptions in the settings, or record a baseline.",
		}}
	}
	if len(e.rules) > 0 && e.reason != "" {
		return nil
	}
	lacks, rule := "names no rule", "RULE"
	if len(e.rules) > 0 {
		lacks, rule = "gives no reason", e.rules[0]
	}
	form := fmt.Sprintf("# %s %s -- REASON", Marker, rule)
	if e.object != nil {
		form = fmt.Sprintf("%s: %s -- REASON", Annotation, rule)
	}
	return []finding.Finding{{
		Rule: ruleid.ExceptionInvalid, Effect: finding.DoesNothing, At: e.at,
		Message: fmt.Sprintf("this exception %s, so it has no effect", lacks),
		Remedy:  fmt.Sprintf("Write it as %q.", form),
	}}
}

func (e *exception) idle(rule string, known []string) finding.Finding {
	f := finding.Finding{
		Rule: ruleid.ExceptionUnused, Effect: finding.Advice, At: e.at,
		Message: fmt.Sprintf("the exception for %s matches no finding", rule),
		Remedy:  "Remove it, unless another target or an overlay outside this run needs it.",
	}
	if !slices.Contains(known, rule) {
		f.Message = fmt.Sprintf("the exception for %q matches no finding, since no rule has that name%s", rule, settings.Hint(rule, known))
		f.Remedy = "Name a rule that slipway rules lists."
	}
	return f
}
