// Package policy evaluates the rules that are written in Rego: the built-in ones, a user's in the
// same form, and conftest policies.
package policy

import (
	"context"
	"fmt"
	"slices"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

// Analyzer returns the built-in Rego rules and those in the files and folders at paths.
// A policy that does not compile is an error that names its file and line.
func Analyzer(files *source.Files, paths []string) (*analyzers.Analyzer, error) {
	return newAnalyzer(files, paths, defaultLimits)
}

func newAnalyzer(files *source.Files, paths []string, within limits) (*analyzers.Analyzer, error) {
	all, err := builtInRules()
	if err != nil {
		return nil, err
	}
	if len(paths) > 0 {
		own, err := userRules(files, paths, within)
		if err != nil {
			return nil, err
		}
		all = slices.Concat(all, own)
	}
	analyzer := &analyzers.Analyzer{Name: "policy", Run: func(pass *analyzers.Pass) error { return run(pass, all, within) }}
	for _, r := range all {
		analyzer.Rules = append(analyzer.Rules, &r.Rule)
	}
	return analyzer, nil
}

// task is one input, and the rules that judge it.
type task struct {
	rules []*rule
	// objects is how many the input is made of.
	objects int
	// build is put off until the task's turn, so that few inputs are held at a time.
	build func() *input
}

// outcome is what one rule made of one input.
type outcome struct {
	rule     *rule
	findings []placed
	err      error
}

func run(pass *analyzers.Pass, all []*rule, within limits) error {
	guards, evaluators := map[string]*guard{}, make(pool)
	defer close(evaluators)
	for _, r := range all {
		g := newGuard(within, evaluators)
		if guards[r.packageName] = g; r.isBuiltIn() {
			g.limits.stepsPerObject *= builtInPatience
			g.limits.bytesPerObject *= builtInPatience
		}
	}
	tasks := plan(pass, all)
	for _, t := range tasks {
		for _, r := range t.rules {
			guards[r.packageName].expect(t.objects)
		}
	}
	outcomes := slices.Concat(parallel.Map(pass.Context, tasks, func(t *task) []outcome {
		return t.perform(pass.Context, guards)
	})...)
	if pass.Context.Err() != nil {
		return pass.Context.Err()
	}
	return report(pass, outcomes, guards)
}

func (t *task) perform(ctx context.Context, guards map[string]*guard) []outcome {
	in := t.build()
	// The function holds the converted objects.
	t.build = nil
	if in == nil {
		return nil
	}
	var outcomes []outcome
	for _, r := range t.rules {
		if findings, err := r.judge(ctx, in, guards[r.packageName]); len(findings) > 0 || err != nil {
			outcomes = append(outcomes, outcome{r, findings, err})
		}
	}
	return outcomes
}

// report leaves out all that a stopped package found, since how far it got is a matter of timing.
func report(pass *analyzers.Pass, outcomes []outcome, guards map[string]*guard) error {
	told := map[string]bool{}
	for _, o := range outcomes {
		switch limit := guards[o.rule.packageName].passed.Load(); {
		case limit != nil && !told[o.rule.packageName]:
			told[o.rule.packageName] = true
			reportLimit(pass, o.rule, limit)
		case limit != nil:
		case o.err != nil:
			return o.err
		default:
			for _, p := range o.findings {
				pass.Report(p.run, p.Finding)
			}
		}
	}
	return nil
}

func reportLimit(pass *analyzers.Pass, r *rule, limit *limitError) {
	for _, run := range pass.Rehearsal.Runs {
		pass.Report(run, finding.Finding{
			Rule: ruleid.LimitExceeded, Effect: finding.Aborted, Cure: finding.CureEdit, At: r.at,
			Message: fmt.Sprintf("the Rego package %s was stopped, and its rules are not checked: %v", r.packageName, limit),
			Remedy:  "Look for a loop inside a loop, or for a large value that it builds; or turn its rules off.",
		})
	}
}
