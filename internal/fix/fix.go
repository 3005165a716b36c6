// Package fix mends findings in their source files. It tries each edit on a copy, and keeps it only
// if no bundle is the worse for it.
package fix

import (
	"context"
	"maps"
	"slices"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/fix/edit"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/source"
)

// Outcome is a tree as it would be once mended. Nothing is written until Write is called.
type Outcome struct {
	// Result is that of the mended tree.
	Result *session.Result
	// Files are those that change, sorted by path.
	Files []File
	Fixed int
	// Left has a remark for each finding of Result that could not be fixed, or not safely.
	Left []Remark
	// Caveats say what to check about fixes that were made. Their places are from before the edits.
	Caveats []Remark
}

// File is one file that changes.
type File struct {
	// Path is absolute, with links resolved.
	Path          string
	Before, After []byte
	// rounds are the edits that lead from the one to the other, each set made to the text of the last.
	rounds [][]edit.Splice
}

// Remark is something to say of the finding of a rule at a place.
type Remark struct {
	At   source.Position
	Rule ruleid.ID
	Text string
}

// location is what the copies of one finding in several bundles share.
type location struct {
	at   source.Position
	rule ruleid.ID
}

func locationOf(f finding.Finding) location { return location{f.At, f.Rule} }

// fix is a set of edits that stand or fall together.
type fix struct {
	findings []finding.Finding
	// faults counts the findings as a report shows them.
	faults  int
	splices map[*file][]edit.Splice
	// touched are the built objects that it is meant to change. For a migration, it says how.
	touched map[identity][]edit.Change
	caveats []Remark
}

func newFix(findings []finding.Finding) *fix {
	return &fix{findings: findings, faults: 1, splices: map[*file][]edit.Splice{}, touched: map[identity][]edit.Change{}}
}

// mender carries out one request.
type mender struct {
	linter *session.Session
	*workspace
	// selected holds the names of the bundles whose findings are to be fixed.
	selected map[string]bool
	// declined says why each finding of the current tree is left.
	declined map[location]string
	trials   int
	// neighbours is nil where the PATHs cover the repository, and for edits that are only suggested.
	neighbours *neighbours
}

func newMender(ctx context.Context, linter *session.Session, result *session.Result) (*mender, *tree, error) {
	m := &mender{linter: linter, selected: map[string]bool{}, declined: map[location]string{}}
	for _, run := range result.Rehearsal.Runs {
		m.selected[run.Bundle.Name] = true
	}
	m.workspace = newWorkspace(linter, result.Tree)
	if !linter.ReportsChanges() || !slices.ContainsFunc(result.Report.Findings, hasRepair) {
		return m, m.newTree(result, nil), nil
	}
	// A bundle that is not reported on must not be the worse either.
	whole, err := m.lint(ctx, nil)
	return m, whole, err
}

func hasRepair(f finding.Finding) bool { return f.Repair != nil && f.Object != nil }

// stages are the kinds of fix. They are tried apart, as what a migration builds is known to the last field.
func (m *mender) stages() []stage {
	return []stage{{plan: m.planSlips}, {plan: m.planMigrations, migrates: true}}
}

// Mend fixes what it can of a result, round by round until nothing more changes.
func Mend(ctx context.Context, linter *session.Session, result *session.Result) (*Outcome, error) {
	m, current, err := newMender(ctx, linter, result)
	if err != nil {
		return nil, err
	}
	if around := linter.Around(); around != nil {
		m.neighbours = &neighbours{linter: around}
	}
	outcome, stages := &Outcome{Result: result}, m.stages()
	for i, idle := 0, 0; idle < len(stages); i, idle = i+1, idle+1 {
		s := stages[i%len(stages)]
		kept, err := m.settle(ctx, s, current, s.plan(current, m.repairable(current)))
		if err != nil {
			return nil, err
		}
		if kept.tree != nil {
			current, idle = kept.tree, -1
			outcome.add(kept)
			clear(m.declined)
		}
	}
	if outcome.Files = current.changedFiles(); len(outcome.Files) > 0 {
		if outcome.Result, err = m.resultOf(ctx, current); err != nil {
			return nil, err
		}
	}
	outcome.Left = m.left(outcome.Result)
	return outcome, nil
}

func (o *Outcome) add(kept settled) {
	o.Fixed += kept.followUps
	for _, f := range kept.fixes {
		o.Fixed += f.faults
		o.Caveats = append(o.Caveats, f.caveats...)
	}
}

// repairable returns the findings to fix: neither excepted nor in the baseline.
func (m *mender) repairable(t *tree) []finding.Finding {
	fresh, _ := m.linter.Baseline.Split(t.Unmerged, t.Report.Secrets)
	return slices.DeleteFunc(slices.Clone(fresh), func(f finding.Finding) bool { return !hasRepair(f) || !m.selected[f.Bundles[0]] })
}

// resultOf returns the result for a tree that the request itself would have.
func (m *mender) resultOf(ctx context.Context, t *tree) (*session.Result, error) {
	if !m.linter.ReportsChanges() {
		return t.Result, nil
	}
	return m.checkEdited(ctx, m.linter.Clone(), t.edited)
}

func (m *mender) checkEdited(ctx context.Context, trial *session.Session, edited map[string]File) (*session.Result, error) {
	if err := trial.Update(m.linter.Snapshot.WithUnsaved(m.overlay(edited))); err != nil {
		return nil, err
	}
	return trial.Check(ctx)
}

func (m *mender) left(result *session.Result) []Remark {
	var left []Remark
	for _, f := range result.Report.Findings {
		reason, declined := m.declined[locationOf(f)]
		if !declined && f.Rule == ruleid.APIRemoved {
			reason, declined = "the target serves no later version of it", true
		}
		if declined {
			left = append(left, Remark{f.At, f.Rule, reason})
		}
	}
	return left
}

func (m *mender) decline(findings []finding.Finding, reason string) {
	for _, f := range findings {
		m.declined[locationOf(f)] = reason
	}
}

// Explain adds to the remedy of each finding that is left why it is.
func (o *Outcome) Explain() {
	reasons := map[location]string{}
	for _, remark := range o.Left {
		reasons[location{remark.At, remark.Rule}] = remark.Text
	}
	for i, f := range o.Result.Report.Findings {
		if reason, ok := reasons[locationOf(f)]; ok && f.Repair != nil {
			o.Result.Report.Findings[i].Remedy = f.Remedy + "\nNot fixed: " + reason + "."
		}
	}
}

// Suggest gives the findings of a report the edits that Mend would start with.
func Suggest(ctx context.Context, linter *session.Session, result *session.Result) error {
	m, current, err := newMender(ctx, linter, result)
	if err != nil {
		return err
	}
	edits := map[location][]finding.Edit{}
	for _, s := range m.stages() {
		for pending := s.plan(current, m.repairable(current)); len(pending) > 0; {
			kept, err := m.settle(ctx, s, current, pending)
			if err != nil {
				return err
			}
			for _, f := range kept.fixes {
				ofFix := m.editsOf(f)
				for _, found := range f.findings {
					edits[locationOf(found)] = ofFix
				}
			}
			pending = kept.untried
		}
	}
	for i, f := range result.Report.Findings {
		if f.Repair != nil {
			result.Report.Findings[i].Repair = &finding.Repair{Kind: f.Repair.Kind, Text: f.Repair.Text, Edits: edits[locationOf(f)]}
		}
	}
	return nil
}

func (m *mender) editsOf(f *fix) []finding.Edit {
	var edits []finding.Edit
	for _, in := range slices.SortedFunc(maps.Keys(f.splices), byPath) {
		position := func(offset int) source.Position {
			line, column := in.Position(offset)
			return source.Position{File: m.here.Rel(in.path), Line: line, Column: column}
		}
		splices, _ := edit.Sorted(f.splices[in])
		for _, s := range splices {
			edits = append(edits, finding.Edit{Start: position(s.Start), End: position(s.End), Text: s.Text})
		}
	}
	return edits
}
