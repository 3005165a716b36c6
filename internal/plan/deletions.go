package plan

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/slipway-lint/slipway/internal/applier"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/secret"
)

// row is one request of an applier, as the table and the JSON show it.
type row struct {
	*applier.Op
	outcome rehearsal.Outcome
	rule    ruleid.ID
}

// listing is what is shown of one run.
type listing struct {
	*rehearsal.Run
	rows    []row
	remarks []string
}

// applyListings gives each run's applies, and then what it deletes.
func applyListings(rehearsed *rehearsal.Rehearsal) []listing {
	listings := make([]listing, len(rehearsed.Runs))
	for i, run := range rehearsed.Runs {
		listings[i].Run = run
		for _, step := range run.Steps {
			listings[i].rows = append(listings[i].rows, row{step.Op, step.Outcome, step.Rule})
		}
		for _, d := range run.Departures {
			if !d.IsDeleted() {
				continue
			}
			deletion := deletionRow(d.Op)
			if run.Stop != nil && !run.PrunesFirst() {
				deletion.outcome, deletion.rule = rehearsal.NotSent, run.Stop.Failure()
			} else if len(d.Doubts) > 0 {
				deletion.outcome = rehearsal.AtRisk
			}
			listings[i].rows = append(listings[i].rows, deletion)
		}
	}
	return listings
}

func deletionRow(op *applier.Op) row {
	switch {
	case op.Action == applier.Orphan:
		return row{Op: op, outcome: rehearsal.NotSent}
	case cluster.HoldsData(op.Item):
		return row{op, rehearsal.Applied, ruleid.DataLoss}
	}
	return row{Op: op, outcome: rehearsal.Applied}
}

// WriteUninstall prints the deletion of each bundle, the last one first, as text or JSON.
func WriteUninstall(ctx context.Context, w io.Writer, format string, rehearsed *rehearsal.Rehearsal, secrets *secret.Mask) error {
	var listings []listing
	for _, run := range slices.Backward(rehearsed.Runs) {
		shown, uninstall := listing{Run: run}, run.Uninstall(ctx)
		for _, op := range uninstall.Ops {
			deletion := deletionRow(op)
			if slices.ContainsFunc(uninstall.Hazards, func(hazard rehearsal.Hazard) bool { return hazard.Item == op.Item }) {
				if deletion.rule = ruleid.UninstallOrder; op.Action == applier.Delete {
					deletion.outcome = rehearsal.AtRisk
				}
			}
			shown.rows = append(shown.rows, deletion)
		}
		for _, hazard := range uninstall.Hazards {
			shown.remarks = append(shown.remarks, fmt.Sprintf("%s [%s]", secrets.Text(hazard.Describe("an uninstall")), ruleid.UninstallOrder))
		}
		listings = append(listings, shown)
	}
	if format == "json" {
		return writeJSON(w, listings, secrets)
	}
	out := bufio.NewWriter(w)
	writeTable(out, listings, secrets)
	return out.Flush()
}

// label is the outcome as the table words it.
func (r row) label() string {
	switch {
	case r.Action == applier.Orphan:
		return "kept"
	case r.Action == applier.Delete && r.outcome == rehearsal.Applied:
		return "deleted"
	}
	return string(r.outcome)
}

func (r row) action() string {
	return map[applier.Action]string{applier.Delete: "delete", applier.Orphan: "orphan"}[r.Action]
}
