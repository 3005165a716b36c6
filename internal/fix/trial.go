package fix

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/fix/edit"
)

const (
	// maxTrials is how many sets of edits a run tries at most.
	maxTrials = 100
	// maxFollowUps is how often a trial goes on to fix the errors that its own edits bring to light.
	maxFollowUps = 3
)

// stage is one kind of fix.
type stage struct {
	plan func(*tree, []finding.Finding) []*fix
	// migrates is true when each fix says all that it changes in the built objects.
	migrates bool
}

// settled is a set of fixes that passed its trial, and the tree that they make.
type settled struct {
	fixes     []*fix
	followUps int
	tree      *tree
	// untried are the fixes that were set aside to find out which of several is at fault.
	untried []*fix
}

// complaint is a harm that one of some fixes does.
type complaint struct {
	suspects []*fix
	reason   string
}

// settle tries all fixes at once, and then again without those that did harm, until some pass or none is left.
func (m *mender) settle(ctx context.Context, s stage, from *tree, fixes []*fix) (settled, error) {
	var untried []*fix
	for len(fixes) > 0 {
		if m.trials++; m.trials > maxTrials {
			for _, f := range slices.Concat(fixes, untried) {
				m.decline(f.findings, fmt.Sprintf("a run tries at most %d sets of edits; run it again", maxTrials))
			}
			break
		}
		passed, complaints, err := m.try(ctx, s, from, fixes)
		if err != nil || len(complaints) == 0 {
			passed.untried = untried
			return passed, err
		}
		var aside []*fix
		fixes, aside = m.narrow(fixes, complaints)
		if untried = append(untried, aside...); len(fixes) == 0 {
			fixes, untried = untried, nil
		}
	}
	return settled{}, nil
}

// narrow declines each fix that is the only suspect of a complaint, and of several sets half aside.
func (m *mender) narrow(fixes []*fix, complaints []complaint) (remaining, aside []*fix) {
	out := map[*fix]bool{}
	slices.SortStableFunc(complaints, func(a, b complaint) int { return len(a.suspects) - len(b.suspects) })
	for _, c := range complaints {
		switch {
		case slices.ContainsFunc(c.suspects, func(f *fix) bool { return out[f] }):
		case len(c.suspects) == 1:
			out[c.suspects[0]] = true
			m.decline(c.suspects[0].findings, c.reason)
		default:
			for _, f := range c.suspects[len(c.suspects)/2:] {
				out[f], aside = true, append(aside, f)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(fixes), func(f *fix) bool { return out[f] }), aside
}

func (m *mender) try(ctx context.Context, s stage, from *tree, fixes []*fix) (settled, []complaint, error) {
	edited, complaints := from.with(fixes)
	if len(complaints) > 0 {
		return settled{}, complaints, nil
	}
	to, err := m.lint(ctx, edited)
	if err != nil {
		return settled{}, nil, err
	}
	r := newReview(from, fixes)
	if s.migrates {
		complaints = r.surprises(to)
	}
	passed := settled{fixes: fixes, tree: to}
	if err := m.followUp(ctx, r, &passed); err != nil {
		return settled{}, nil, err
	}
	complaints = append(r.harms(passed.tree), complaints...)
	if s.migrates {
		fresh, _ := m.linter.Baseline.Split(passed.tree.Unmerged, passed.tree.Report.Secrets)
		complaints = append(complaints, r.refusals(passed.tree, fresh)...)
	}
	if len(complaints) == 0 {
		complaints, err = m.harmsToNeighbours(ctx, from, passed)
	}
	return passed, complaints, err
}

// followUp fixes the slips that were hidden behind those that are now mended.
func (m *mender) followUp(ctx context.Context, r *review, passed *settled) error {
	// What is declined here is not at a place of the current tree.
	aside := *m
	aside.declined = map[location]string{}
	for range maxFollowUps {
		if !slices.ContainsFunc(r.gained(passed.tree), hasRepair) {
			break
		}
		hurt := map[identity]bool{}
		for _, f := range r.gained(passed.tree) {
			hurt[passed.tree.objects().subjectOf(f)] = true
		}
		fixes := slices.DeleteFunc(aside.planSlips(passed.tree, m.repairable(passed.tree)), func(f *fix) bool {
			return !slices.ContainsFunc(slices.Collect(maps.Keys(f.touched)), func(id identity) bool { return hurt[id] })
		})
		edited, complaints := passed.tree.with(fixes)
		if len(fixes) == 0 || len(complaints) > 0 {
			break
		}
		next, err := m.lint(ctx, edited)
		if err != nil {
			return err
		}
		passed.tree, passed.followUps = next, passed.followUps+len(fixes)
	}
	return nil
}

func (m *mender) lint(ctx context.Context, edited map[string]File) (*tree, error) {
	result, err := m.checkEdited(ctx, m.linter.Since(nil), edited)
	if err != nil {
		return nil, err
	}
	return m.newTree(result, edited), nil
}

// with returns all edited files once fixes are added, or else the fixes whose edits overlap.
func (t *tree) with(fixes []*fix) (map[string]File, []complaint) {
	splices, editors := map[*file][]edit.Splice{}, map[*file][]*fix{}
	for _, f := range fixes {
		for in, ofFile := range f.splices {
			splices[in], editors[in] = append(splices[in], ofFile...), append(editors[in], f)
		}
	}
	edited := map[string]File{}
	maps.Copy(edited, t.edited)
	var complaints []complaint
	for _, in := range slices.SortedFunc(maps.Keys(splices), byPath) {
		if sorted, ok := edit.Sorted(splices[in]); ok {
			f, known := edited[in.path]
			if !known {
				f = File{Path: in.path, Before: in.data}
			}
			f.After, f.rounds = encode(in.Apply(sorted), in.encoding), append(slices.Clip(f.rounds), sorted)
			edited[in.path] = f
		} else {
			complaints = append(complaints, complaint{editors[in], edit.ErrLayout.Error()})
		}
	}
	return edited, complaints
}
