// Package analyzers declares what an analyzer and a rule are. Each family of rules has a package
// below it, and package all lists them.
package analyzers

import (
	"cmp"
	"context"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
)

// Analyzer reads the rehearsal and reports the findings of its rules.
type Analyzer struct {
	// Name is the family of its rules.
	Name  string
	Rules []*Rule
	// Run is nil for a family whose findings the driver makes itself.
	Run func(*Pass) error
}

// FamilyOf returns the family of one of the analyzer's rules.
func (a *Analyzer) FamilyOf(rule *Rule) string { return cmp.Or(rule.Family, a.Name) }

// Rule documents one kind of finding, for explain, the rule reference and SARIF.
type Rule struct {
	Name string
	// Severity is that of the rule's usual finding.
	Severity finding.Severity
	// Summary is one sentence on what it reports.
	Summary string
	// Why says what goes wrong, and Remedy gives the way out. Both are plain text.
	Why, Remedy string
	// Family is set for a rule that belongs with those of another analyzer.
	Family string
	// Pack names the set that turns the rule on, and is empty for a rule that is on by default.
	Pack    string
	Example Example
}

// Example is an input that fires a rule, and a near miss that does not. Each is a txtar archive,
// or else the text of one file, app.yaml. An entry called "NAME -> TARGET" is a link.
type Example struct {
	// Args are the flags and paths for lint; the path is "." if none is given.
	Args            string
	Failing, Mended string
}

// Pass is what an analyzer is given.
type Pass struct {
	Context   context.Context
	Rehearsal *rehearsal.Rehearsal
	// Enabled reports whether a rule is on for a run, so that the work for one that is off can be saved.
	Enabled func(run *rehearsal.Run, rule string) bool
	// Report takes a finding of one run. It is safe for concurrent use.
	Report func(run *rehearsal.Run, found finding.Finding)
}
