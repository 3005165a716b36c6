package plan

import (
	"bufio"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/report/escape"
	"github.com/slipway-lint/slipway/internal/secret"
)

func writeTable(out *bufio.Writer, listings []listing, secrets *secret.Mask) {
	for i, run := range listings {
		if i > 0 {
			_, _ = out.WriteString("\n")
		}
		cluster := "unknown"
		if run.Target.Complete {
			cluster = "known"
		}
		_, _ = fmt.Fprintf(out, "Bundle %s: %s on Kubernetes %s, cluster %s\n", escape.Terminal(run.Bundle.Name), run.Bundle.Applier, run.Target.Version, cluster)
		for _, found := range run.Bundle.Findings {
			if found.Severity() == finding.Error {
				_, _ = fmt.Fprintf(out, "  input: %s\n", escape.Terminal(fmt.Sprintf("%s: %s [%s]", found.At, secrets.Text(found.Message), found.Rule)))
			}
		}
		writeSteps(out, run, secrets)
		_, _ = fmt.Fprintf(out, "  %s\n", tally(run))
		for _, remark := range run.remarks {
			_, _ = fmt.Fprintf(out, "  %s\n", escape.Terminal(remark))
		}
	}
}

func writeSteps(out *bufio.Writer, run listing, secrets *secret.Mask) {
	if len(run.rows) == 0 {
		return
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	hasPhases := run.rows[0].Phase.Name != ""
	write := func(number, phase string, cells ...string) {
		if hasPhases {
			cells = append([]string{phase}, cells...)
		}
		for i, cell := range cells {
			cells[i] = escape.Terminal(cell)
		}
		_, _ = fmt.Fprintf(table, "  %s\t%s\n", number, strings.Join(cells, "\t"))
	}
	write("#", "PHASE", "OUTCOME", "OBJECT", "RULE", "SOURCE")
	for i, step := range run.rows {
		write(fmt.Sprint(i+1), step.Phase.Name, step.label(), secrets.Name(step.Item.String()), step.rule.Name, step.Item.Object.Locate(nil).Key.String())
	}
	_ = table.Flush()
}

func tally(run listing) string {
	counts := map[rehearsal.Outcome]int{}
	for _, step := range run.rows {
		counts[rehearsal.Outcome(step.label())]++
	}
	var parts []string
	for _, outcome := range []rehearsal.Outcome{rehearsal.Applied, "deleted", "kept", rehearsal.AtRisk, rehearsal.Refused, rehearsal.NotSent} {
		if counts[outcome] > 0 || outcome == rehearsal.Applied && counts["deleted"] == 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[outcome], outcome))
		}
	}
	if run.Bundle.Incomplete {
		parts = append(parts, "and a part that is not rendered")
	}
	return strings.Join(parts, ", ")
}
