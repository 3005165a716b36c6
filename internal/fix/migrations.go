package fix

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/fix/edit"
	"github.com/slipway-lint/slipway/internal/fix/migrate"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/schemas"
)

var apiVersionField = manifest.NewPath("apiVersion")

// move is the migration of one written object, while it is planned.
type move struct {
	*fix
	migrate.Migration
	tree *tree
	// copies are the objects that are built from it, whether or not they have the finding.
	copies []identity
	// mentions are the places in patches and selectors that change with it.
	mentions []spot
}

// planMigrations returns the fixes that move objects to another API version.
func (m *mender) planMigrations(t *tree, findings []finding.Finding) []*fix {
	var planned []*move
	moves := m.gatherMoves(t, findings)
	if len(moves) == 0 {
		return nil
	}
	scalers := findScalers(t.objects())
	for _, mv := range moves {
		if err := mv.plan(scalers); err != nil {
			m.decline(mv.findings, err.Error())
		} else {
			planned = append(planned, mv)
		}
	}
	return join(planned)
}

func (m *mender) gatherMoves(t *tree, findings []finding.Finding) []*move {
	var moves []*move
	bySpot, kinds := map[spot]*move{}, map[schema.GroupVersionKind]bool{}
	for _, f := range findings {
		if f.Repair.Kind != finding.MigrateAPI {
			continue
		}
		at, err := t.spotOf(f.Object.Locate(apiVersionField))
		if err != nil {
			m.decline([]finding.Finding{f}, err.Error())
			continue
		}
		to := schema.FromAPIVersionAndKind(f.Repair.Text, f.Object.Kind())
		if bySpot[at] == nil {
			bySpot[at] = &move{fix: newFix(nil), tree: t, Migration: migrate.Migration{From: f.Object.GVK(), To: to}}
			moves, kinds[f.Object.GVK()] = append(moves, bySpot[at]), true
		}
		// Of the versions that several targets ask for, the earliest is the likeliest to suit all.
		if schemas.Follows(bySpot[at].To, to) {
			bySpot[at].To = to
		}
		bySpot[at].findings = append(bySpot[at].findings, f)
	}
	if len(moves) == 0 {
		return nil
	}
	for _, id := range t.objects().order {
		if object := t.objects().objects[id]; kinds[object.GVK()] {
			if at, err := t.spotOf(object.Locate(apiVersionField)); err == nil && bySpot[at] != nil {
				bySpot[at].copies, bySpot[at].Built = append(bySpot[at].copies, id), append(bySpot[at].Built, object.Root())
			}
		}
	}
	return moves
}

func (t *tree) spotOf(place manifest.Place) (spot, error) {
	in, err := t.open(place)
	return spot{in, place.Key.Line, place.Key.Column}, err
}

func (mv *move) plan(scalers map[identity][]identity) error {
	if err := mv.editObject(); err != nil {
		return err
	}
	for _, id := range mv.copies {
		object := mv.tree.objects().objects[id]
		steps, err := mv.OfObject(object.Root())
		if err != nil {
			return err
		}
		mv.touched[id] = steps.Changes
		if steps.Caveat != "" {
			mv.caveats = []Remark{{mv.findings[0].At, mv.findings[0].Rule, fmt.Sprintf("%s: %s", id, steps.Caveat)}}
		}
		for _, mention := range mentionsOf(object) {
			if err := mv.editMention(mention); err != nil {
				return fmt.Errorf("%s must change with it, but %w", mention.Place.Key, err)
			}
		}
		for _, path := range steps.Reshaped() {
			if err := mv.editOperation(object.Locate(path)); err != nil {
				return err
			}
		}
		if err := mv.editReferences(id, scalers[id]); err != nil {
			return err
		}
	}
	return nil
}

func (mv *move) editObject() error {
	in, entry, err := mv.tree.entryAt(mv.findings[0].Object.Locate(apiVersionField), "apiVersion")
	if err != nil {
		return err
	}
	if entry.Uses(false) > 1 {
		return errors.New("an anchor shares its apiVersion with another object")
	}
	if mv.Written, err = entry.Holder().Data(); err != nil {
		return err
	}
	steps, err := mv.OfObject(mv.Written)
	if err != nil {
		return err
	}
	return mv.edit(in, entry.Holder(), steps.Changes...)
}

func (mv *move) edit(in *file, top edit.Entry, changes ...edit.Change) error {
	splices, err := top.Splices(changes...)
	mv.splices[in] = append(mv.splices[in], splices...)
	return err
}

// join makes one fix of the moves that share a mention, as one `target` can select several objects.
func join(moves []*move) []*fix {
	owners, absorbedBy := map[spot]*fix{}, map[*fix]*fix{}
	var fixes []*fix
	for _, mv := range moves {
		for _, at := range mv.mentions {
			owner := owners[at]
			for absorbedBy[owner] != nil {
				owner = absorbedBy[owner]
			}
			if owner != nil && owner != mv.fix {
				mv.absorb(owner)
				absorbedBy[owner] = mv.fix
			}
			owners[at] = mv.fix
		}
		fixes = append(fixes, mv.fix)
	}
	return slices.DeleteFunc(fixes, func(f *fix) bool { return absorbedBy[f] != nil })
}

func (f *fix) absorb(other *fix) {
	f.faults += other.faults
	f.findings, f.caveats = append(other.findings, f.findings...), append(other.caveats, f.caveats...)
	for id, changes := range other.touched {
		f.touched[id] = append(changes, f.touched[id]...)
	}
	for in, splices := range other.splices {
		f.splices[in] = append(splices, f.splices[in]...)
	}
}
