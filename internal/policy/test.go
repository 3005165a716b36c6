package policy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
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
func Test(ctx context.Context, files *source.Files, paths []string) ([]TestResult, error) {
	return testWithin(ctx, files, paths, defaultLimits)
}

func testWithin(ctx context.Context, files *source.Files, paths []string, within limits) ([]TestResult, error) {
	l, err := load(files, paths, func(string) bool { return false })
	if err != nil {
		return nil, err
	}
	compiler, store := newUserCompiler(), l.store()
	runner := func(name string) *tester.Runner {
		// The guard bounds a test, where the runner would go by the clock.
		return tester.NewRunner().SetCompiler(compiler).SetStore(store).AddCustomBuiltins([]*tester.Builtin{parseConfig()}).
			SetTimeout(math.MaxInt64).Filter("^" + regexp.QuoteMeta(name) + "$")
	}
	// No test has an empty name, so this only compiles them.
	if _, err := runWithin(ctx, runner("").SetModules(l.modules), within); err != nil {
		return nil, explain(paths[0], err)
	}
	var results []TestResult
	for name, at := range testsIn(compiler) {
		outcomes, err := runWithin(ctx, runner(name), within)
		if err != nil {
			results = append(results, TestResult{Name: strings.TrimPrefix(name, "data."), At: positionOf(at), Failure: err.Error()})
		}
		for _, outcome := range outcomes {
			results = append(results, TestResult{
				Name: strings.TrimPrefix(outcome.Package, "data.") + "." + outcome.Name,
				At:   positionOf(outcome.Location), Failure: failureOf(outcome), Skipped: outcome.Skip,
			})
		}
	}
	if len(results) == 0 && ctx.Err() == nil {
		return nil, fmt.Errorf("no test (a rule whose name starts with test_) found in %s", strings.Join(paths, ", "))
	}
	slices.SortFunc(results, func(a, b TestResult) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Name, b.Name)) })
	return results, ctx.Err()
}

// testsIn returns the place of each test, by the name that a runner's filter sees.
func testsIn(compiler *ast.Compiler) map[string]*ast.Location {
	tests := map[string]*ast.Location{}
	for _, module := range compiler.Modules {
		for _, written := range module.Rules {
			ref := written.Head.Ref().GroundPrefix()
			if last := slices.IndexFunc(ref, namesTest); last >= 0 {
				tests[module.Package.Path.Extend(ref[:last+1]).String()] = written.Location
			}
		}
	}
	return tests
}

func namesTest(part *ast.Term) bool {
	name := strings.Trim(part.String(), `"`)
	return strings.HasPrefix(name, tester.TestPrefix) || strings.HasPrefix(name, tester.SkipTestPrefix)
}

// runWithin gives a runner the limits of one evaluation.
func runWithin(ctx context.Context, runner *tester.Runner, within limits) ([]*tester.Result, error) {
	g := newGuard(within, make(pool))
	defer close(g.pool)
	var all []*tester.Result
	_, err := g.evaluate(ctx, 0, func(ctx context.Context, m *meter) ([]any, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		// A meter serves one goroutine at a time.
		outcomes, err := runner.SetParallel(1).SetCoverageQueryTracer(stepTracer{m, cancel}).RunTests(ctx, nil)
		if err != nil {
			return nil, err
		}
		for outcome := range outcomes {
			all = append(all, outcome)
		}
		return nil, nil
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// stepTracer counts a test's steps, since a runner takes no topdown.Cancel.
type stepTracer struct {
	meter *meter
	stop  func()
}

func (stepTracer) Enabled() bool { return true }

func (stepTracer) Config() topdown.TraceConfig { return topdown.TraceConfig{} }

func (s stepTracer) TraceEvent(event topdown.Event) {
	if (event.Op == topdown.EvalOp || event.Op == topdown.ExitOp) && s.meter.Cancelled() {
		s.stop()
	}
}

func positionOf(at *ast.Location) source.Position {
	return source.Position{File: at.File, Line: at.Row, Column: at.Col}
}

func failureOf(outcome *tester.Result) string {
	switch fault, isFault := errors.AsType[*topdown.Error](outcome.Error); {
	case isFault && fault.Location != nil:
		return fmt.Sprintf("%s:%d: %s", fault.Location.File, fault.Location.Row, fault.Message)
	case outcome.Error != nil:
		return outcome.Error.Error()
	case outcome.Fail:
		return "it does not hold"
	}
	return ""
}
