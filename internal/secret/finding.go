package secret

import (
	"maps"
	"slices"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// Findings returns the findings as they may be shown. Only their texts, fields and names are fit
// for use: an object still holds all its values.
func (m *Mask) Findings(findings []finding.Finding) []finding.Finding {
	return each(findings, func(f *finding.Finding) {
		f.Message, f.Remedy, f.Subject, f.Namespace = m.Text(f.Message), m.Text(f.Remedy), m.Name(f.Subject), m.Name(f.Namespace)
		f.Object, f.Field = m.identity(f.Object), each(f.Field, func(step *manifest.Segment) { step.Key = m.Name(step.Key) })
		f.Related = m.Related(f.Related)
		f.Doubts = each(f.Doubts, func(doubt *finding.Doubt) { doubt.Reason = m.Text(doubt.Reason) })
		f.Cycle = each(f.Cycle, func(link *finding.Link) {
			link.From, link.Relation, link.To = m.Name(link.From), m.Text(link.Relation), m.Name(link.To)
		})
		if f.Repair != nil && slices.ContainsFunc(f.Repair.Edits, func(edit finding.Edit) bool { return m.Name(edit.Text) != edit.Text }) {
			f.Repair = nil
		}
	})
}

// Related returns places with their messages masked.
func (m *Mask) Related(places []finding.Related) []finding.Related {
	return each(places, func(related *finding.Related) { related.Message = m.Text(related.Message) })
}

// each returns a copy of a list with every item edited.
func each[List ~[]T, T any](list List, edit func(*T)) List {
	edited := slices.Clone(list)
	for i := range edited {
		edit(&edited[i])
	}
	return edited
}

// identity returns the object, or a copy if what it is called has a secret in it.
func (m *Mask) identity(object *manifest.Object) *manifest.Object {
	if object == nil {
		return nil
	}
	names := []string{object.APIVersion(), object.Kind(), object.Namespace(), object.Name()}
	shown := each(names, func(name *string) { *name = m.Name(*name) })
	if slices.Equal(names, shown) {
		return object
	}
	masked := *object
	masked.Content = maps.Clone(object.Content)
	masked.Content["apiVersion"], masked.Content["kind"] = shown[0], shown[1]
	masked.Content["metadata"] = map[string]any{"namespace": shown[2], "name": shown[3]}
	return &masked
}
