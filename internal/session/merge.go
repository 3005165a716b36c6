package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
)

// relatedShown is how many of the other places of one subject are named.
const relatedShown = 3

// merge makes one finding of each fault, however many bundles and objects show it, and sorts them.
func merge(sorted []finding.Finding) []finding.Finding {
	merged := mergeSubjects(mergeBundles(sorted))
	slices.SortStableFunc(merged, compare)
	merged = mergeRepeats(merged)
	for i := range merged {
		slices.Sort(merged[i].Bundles)
		merged[i].Bundles = slices.Compact(merged[i].Bundles)
	}
	return merged
}

// mergeRepeats joins findings that read the same, though their subjects differ from bundle to bundle.
func mergeRepeats(sorted []finding.Finding) []finding.Finding {
	type wording struct {
		location
		message string
	}
	var merged []finding.Finding
	indexes := map[wording]int{}
	for _, f := range sorted {
		key := wording{locationOf(f), f.Message}
		key.subject = ""
		if twin, ok := indexes[key]; ok {
			merged[twin].Bundles = append(merged[twin].Bundles, f.Bundles...)
		} else {
			indexes[key], merged = len(merged), append(merged, f)
		}
	}
	return merged
}

// compare is a total order, since analyzers report side by side.
func compare(a, b finding.Finding) int {
	if order := a.At.Compare(b.At); order != 0 {
		return order
	}
	if order := cmp.Or(b.Severity().Rank()-a.Severity().Rank(), strings.Compare(a.Rule.Name, b.Rule.Name)); order != 0 {
		return order
	}
	return cmp.Or(
		slices.Compare(a.Bundles, b.Bundles),
		strings.Compare(a.Field.String(), b.Field.String()),
		strings.Compare(a.Message, b.Message),
		strings.Compare(a.Subject, b.Subject),
		strings.Compare(identity(a), identity(b)),
		strings.Compare(a.Remedy, b.Remedy),
		slices.CompareFunc(a.Related, b.Related, compareRelated),
	)
}

func compareRelated(a, b finding.Related) int {
	return cmp.Or(a.At.Compare(b.At), strings.Compare(a.Message, b.Message))
}

func identity(f finding.Finding) string {
	if f.Object == nil {
		return ""
	}
	return f.Object.APIVersion() + " " + f.Object.Kind() + " " + f.Namespace + "/" + f.Object.Name()
}

// location is what the copies of one fault have in common, whatever an overlay makes of the object's name.
type location struct {
	rule, field, subject string
	at                   source.Position
}

func locationOf(f finding.Finding) location {
	// An overlay that adds a container shifts the indexes of the others, but not their lines.
	field := slices.Clone(f.Field)
	for i := range field {
		field[i].Index = 0
	}
	f.At.EndColumn = 0
	return location{rule: f.Rule.Name, field: field.String(), subject: f.Subject, at: f.At}
}

// mergeBundles joins the copies that several bundles have of one fault.
func mergeBundles(sorted []finding.Finding) []finding.Finding {
	var merged []finding.Finding
	atLocation := map[location]*faults{}
	for _, f := range sorted {
		key := locationOf(f)
		if atLocation[key] == nil {
			atLocation[key] = &faults{byMessage: map[string]int{}}
		}
		if twin, ok := atLocation[key].twinOf(f, merged); ok {
			merged[twin].Bundles = append(merged[twin].Bundles, f.Bundles...)
			continue
		}
		atLocation[key].byMessage[f.Message] = len(merged)
		atLocation[key].indexes = append(atLocation[key].indexes, len(merged))
		f.Bundles = slices.Clone(f.Bundles)
		merged = append(merged, f)
	}
	return merged
}

// faults are the distinct findings at one location, as indexes into the merged list.
type faults struct {
	indexes   []int
	byMessage map[string]int
	// searched is how many of them the last bundle is known to hold already.
	searched int
	bundle   string
}

// twinOf finds the fault that f repeats. One bundle can have several faults at a location, as when a
// value breaks two limits, so a finding in other words joins only one that its bundle lacks.
func (s *faults) twinOf(f finding.Finding, merged []finding.Finding) (int, bool) {
	if twin, ok := s.byMessage[f.Message]; ok {
		return twin, true
	}
	if s.bundle != f.Bundles[0] {
		s.bundle, s.searched = f.Bundles[0], 0
	}
	for ; s.searched < len(s.indexes); s.searched++ {
		if twin := s.indexes[s.searched]; !slices.Contains(merged[twin].Bundles, s.bundle) {
			return twin, true
		}
	}
	return 0, false
}

// mergeSubjects leaves one finding for each missing thing.
func mergeSubjects(sorted []finding.Finding) []finding.Finding {
	type cause struct{ rule, subject string }
	groups := map[cause][]finding.Finding{}
	var merged []finding.Finding
	for _, f := range sorted {
		if f.Subject == "" {
			merged = append(merged, f)
		} else {
			groups[cause{f.Rule.Name, f.Subject}] = append(groups[cause{f.Rule.Name, f.Subject}], f)
		}
	}
	for _, group := range groups {
		merged = append(merged, unite(group))
	}
	return merged
}

func unite(group []finding.Finding) finding.Finding {
	slices.SortStableFunc(group, func(a, b finding.Finding) int { return b.Severity().Rank() - a.Severity().Rank() })
	kept := group[0]
	kept.Related = slices.Clip(kept.Related)
	seen := map[source.Position]bool{kept.At: true}
	for _, other := range group[1:] {
		kept.Bundles = append(kept.Bundles, other.Bundles...)
		if seen[other.At] {
			continue
		}
		if seen[other.At] = true; len(seen) <= 1+relatedShown {
			kept.Related = append(kept.Related, finding.Related{At: other.At, Message: alsoAffects(other.Object)})
		}
	}
	if rest := len(seen) - 1 - relatedShown; rest > 0 {
		kept.Related[len(kept.Related)-1].Message += fmt.Sprintf(", and %d more elsewhere", rest)
	}
	return kept
}

func alsoAffects(object *manifest.Object) string {
	if object == nil {
		return "also here"
	}
	return fmt.Sprintf("also %s %q", object.Kind(), object.Name())
}
