package fix

import (
	"errors"
	"slices"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/fix/edit"
	"github.com/slipway-lint/slipway/internal/manifest"
)

var (
	errDisputed = errors.New("the bundles that use it need different values")
	errShared   = errors.New("an anchor shares the text with fields that have no such fault")
)

// spot is a place in a file, whatever the file is called.
type spot struct {
	in           *file
	line, column int
}

// planSlips returns the fixes that change one key or one value.
func (m *mender) planSlips(t *tree, findings []finding.Finding) []*fix {
	type slip struct {
		spot
		ofKey bool
	}
	var order []slip
	bySlip := map[slip][]finding.Finding{}
	for _, f := range findings {
		if f.Repair.Kind == finding.MigrateAPI || len(f.Field) == 0 {
			continue
		}
		place := f.Object.Locate(f.Field)
		in, err := t.open(place)
		if err != nil {
			m.decline([]finding.Finding{f}, err.Error())
			continue
		}
		key := slip{spot{in, place.Key.Line, place.Key.Column}, f.Repair.Kind == finding.RenameKey}
		if bySlip[key] == nil {
			order = append(order, key)
		}
		bySlip[key] = append(bySlip[key], f)
	}
	var fixes []*fix
	for _, key := range order {
		f := newFix(bySlip[key])
		var err error
		if f.splices[key.in], err = mendSlip(key.spot, f.findings); err != nil {
			m.decline(f.findings, err.Error())
			continue
		}
		for _, found := range f.findings {
			f.touched[t.objects().subjectOf(found)] = nil
		}
		fixes = append(fixes, f)
	}
	return fixes
}

// mendSlip returns the edit for findings that are all written at one spot.
func mendSlip(at spot, findings []finding.Finding) ([]edit.Splice, error) {
	first := findings[0]
	repair, step := first.Repair, first.Field[len(first.Field)-1]
	if slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Repair.Kind != repair.Kind || f.Repair.Text != repair.Text }) {
		return nil, errDisputed
	}
	find := at.in.KeyAt
	if step.IsIndex {
		find = at.in.ItemAt
	}
	entry, err := find(at.line, at.column)
	switch {
	case err != nil:
		return nil, err
	case !step.IsIndex && entry.Key() != step.Key, step.IsIndex && repair.Kind == finding.RenameKey:
		return nil, errComputed
	case entry.Uses(repair.Kind != finding.RenameKey) > countFields(findings):
		return nil, errShared
	case repair.Kind == finding.RenameKey:
		return entry.Holder().Splices(edit.Rename{Path: manifest.NewPath(step.Key), Key: repair.Text})
	case repair.Kind == finding.QuoteValue:
		return entry.Quote()
	}
	if built, isText := first.Object.Root().At(first.Field).Data().(string); !isText || built != entry.Text() {
		return nil, errComputed
	}
	return entry.Splices(edit.Set{Text: repair.Text})
}

// countFields returns the most fields that any one bundle has among the findings.
func countFields(findings []finding.Finding) int {
	type field struct {
		object       *manifest.Object
		bundle, path string
	}
	seen, counts, most := map[field]bool{}, map[string]int{}, 0
	for _, f := range findings {
		if key := (field{f.Object, f.Bundles[0], f.Field.String()}); !seen[key] {
			seen[key] = true
			counts[key.bundle]++
			most = max(most, counts[key.bundle])
		}
	}
	return most
}
