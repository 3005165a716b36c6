package policy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/tester"
	"github.com/open-policy-agent/opa/v1/topdown"

	"github.com/slipway-lint/slipway/internal/source"
)

// TestResult is the outcome of one Rego test.
type TestResult struct {
	// Name is the package and the rule, as in main.test_denies_root.
	Name string
	At   source.Position
	// Failure says why the test did not pass. It is empty for one that passed or was skipped.
	Failure string
	// Skipped is true for a rule whose name starts with todo_test_.
	Skipped bool
}

// Test runs the test_ rules in the files and folders at paths, with the functions and the data that
// lint gives a policy. The results are in the order of the source. It is an error to find no test.
func Test(ctx context.Context, paths []string) ([]TestResult, error) {
	l, err := load(paths, func(string) bool { return false })
	if err != nil {
		return nil, err
	}
	outcomes, err := tester.NewRunner().SetCompiler(newUserCompiler()).SetStore(l.store()).SetModules(l.modules).
		AddCustomBuiltins([]*tester.Builtin{parseConfig()}).SetTimeout(defaultLimits.evaluation).RunTests(ctx, nil)
	if err != nil {
		return nil, explain(paths[0], err)
	}
	var results []TestResult
	for outcome := range outcomes {
		results = append(results, TestResult{
			Name:    strings.TrimPrefix(outcome.Package, "data.") + "." + outcome.Name,
			At:      source.Position{File: outcome.Location.File, Line: outcome.Location.Row, Column: outcome.Location.Col},
			Failure: failureOf(outcome), Skipped: outcome.Skip,
		})
	}
	if len(results) == 0 && ctx.Err() == nil {
		return nil, fmt.Errorf("no test (a rule whose name starts with test_) found in %s", strings.Join(paths, ", "))
	}
	slices.SortFunc(results, func(a, b TestResult) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Name, b.Name)) })
	return results, ctx.Err()
}

func failureOf(outcome *tester.Result) string {
	switch fault, isFault := errors.AsType[*topdown.Error](outcome.Error); {
	case topdown.IsCancel(outcome.Error) || errors.Is(outcome.Error, context.DeadlineExceeded):
		return fmt.Sprintf("it passed the limit of %g s of time", defaultLimits.evaluation.Seconds())
	case isFault && fault.Location != nil:
		return fmt.Sprintf("%s:%d: %s", fault.Location.File, fault.Location.Row, fault.Message)
	case outcome.Error != nil:
		return outcome.Error.Error()
	case outcome.Fail:
		return "it does not hold"
	}
	return ""
}
