package embedded

import (
	"errors"
	"slices"
	"strings"

	"github.com/prometheus/prometheus/promql/parser"
)

// unbalanced start the messages for what no dialect of PromQL takes.
var unbalanced = []string{"unclosed left", "unexpected right parenthesis", "unterminated", "unexpected end of input"}

func checkPromQL(text string) *Fault {
	// A server's flags may switch any of these on.
	_, err := parser.NewParser(parser.Options{
		EnableExperimentalFunctions: true, ExperimentalDurationExpr: true, EnableExtendedRangeSelectors: true, EnableBinopFillModifiers: true,
	}).ParseExpr(text)
	return promQLFault(text, err)
}

// checkSelector takes what /federate does, which unlike a query may match every series.
func checkSelector(text string) *Fault {
	_, err := parser.NewParser(parser.Options{}).ParseMetricSelector(text)
	return promQLFault(text, err)
}

func promQLFault(text string, err error) *Fault {
	faults, _ := errors.AsType[parser.ParseErrors](err)
	if len(faults) == 0 {
		return nil
	}
	problem := faults[0].Err.Error()
	// Loki's rules are kept in the same kind, and only their language has a pipe.
	if strings.HasPrefix(problem, "unexpected character: '|'") && strings.Contains(text, "}") {
		return nil
	}
	return &Fault{
		Problem: problem, Offset: int(faults[0].PositionRange.Start),
		MayBeAccepted: !slices.ContainsFunc(unbalanced, func(start string) bool { return strings.HasPrefix(problem, start) }),
	}
}
