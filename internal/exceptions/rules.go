package exceptions

import (
	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// Family documents the rules that Review reports. It has no Run, since they judge the other rules' findings.
var Family = &analyzers.Analyzer{Name: "exceptions", Rules: []*analyzers.Rule{invalidRule, unusedRule}}

const exampleObject = `apiVersion: v1
kind: ConfigMap
metadata:
  name: prices
`

const exampleExcused = exampleObject + `colour: red # slipway:ignore unknown-field -- the deploy script strips it
`

var invalidRule = &analyzers.Rule{
	Name: ruleid.ExceptionInvalid.Name, Severity: finding.Warning,
	Summary: "An exception that names no rule or gives no reason.",
	Why:     "Without a reason, nobody can tell later whether the finding is still acceptable. Such an exception has no effect.",
	Remedy:  "Name the rules, parted by commas, and then say why their findings are acceptable.",
	Example: analyzers.Example{
		Failing: exampleObject + "colour: red # slipway:ignore unknown-field\n",
		Mended:  exampleExcused,
	},
}

var unusedRule = &analyzers.Rule{
	Name: ruleid.ExceptionUnused.Name, Severity: finding.Note,
	Summary: "An exception that matches no finding.",
	Why:     "An exception that outlives its finding will hide the next fault at that place.",
	Remedy:  "Remove the exception, or correct its rule or its place.",
	Example: analyzers.Example{
		Failing: exampleObject + "immutable: true # slipway:ignore unknown-field -- the deploy script strips it\n",
		Mended:  exampleExcused,
	},
}
