package policy

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/source"
)

func TestARunawayPackageIsOneFinding(t *testing.T) {
	const loop = "xs := numbers.range(1, 100); count([1 | some a in xs; some b in xs]) > 0"
	const wide = "xs := numbers.range(1, 5000); "
	for limit, c := range map[string]struct {
		body    string
		tighten func(*limits)
	}{
		"12000 steps in one evaluation": {loop, func(l *limits) { l.steps = 10_000 }},
		"1000 steps in all":             {loop, func(l *limits) { l.total, l.stepsPerEvaluation, l.stepsPerObject = 1000, 0, 0 }},
		"1 MiB of memory":               {`count([sprintf("%09000d", [i]) | some i in numbers.range(1, 200)]) > 0`, func(l *limits) { l.bytes = 1 << 20 }},
		"1000 results for each object":  {"true", func(*limits) {}},
		// Neither a comprehension's items nor a search within one expression is counted.
		"8 MiB of memory":         {wide + "count([[a, b, a, b] | some a in xs; some b in xs]) > 0", func(l *limits) { l.bytes = 8 << 20 }},
		"0.2 s of processor time": {wide + "m := [xs | some _ in xs]; some _ in xs; m[_][_] == 0", func(l *limits) { l.uncounted = 200 * time.Millisecond }},
	} {
		t.Run(limit, func(t *testing.T) {
			enter(t, twoMaps+`-- policy/runaway.rego --
package runaway
slow if { `+c.body+` }
deny contains sprintf("%d", [i]) if { slow; some i in numbers.range(0, 1000) }
warn contains "also" if slow
-- policy/sound.rego --
package sound
warn contains "still judged" if input.data
`)
			within := defaultLimits
			c.tighten(&within)
			result, err := lintApp(t, settings.Scope{}, within)
			must(t, err)
			found := result.Report.Findings
			if len(found) != 2 || found[0].Message != "still judged" || found[1].Rule != ruleid.LimitExceeded ||
				found[1].At.String() != "policy/runaway.rego:1" || !strings.Contains(found[1].Message, limit) {
				t.Errorf("got %v", found)
			}
		})
	}
}

func TestCompilingHasALimit(t *testing.T) {
	var policy strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&policy, "deny contains \"%d\" if input.a[_].b[_] == %[1]d\n", i)
	}
	enter(t, "-- policy/p.rego --\npackage main\n"+policy.String())
	within := defaultLimits
	within.uncounted = 0
	if _, err := newAnalyzer(source.Disk().Files(), []string{"policy"}, within); err == nil || !strings.Contains(err.Error(), "passed the limit") {
		t.Errorf("got %v", err)
	}
}

func TestTheTotalDoesNotDependOnTheOrder(t *testing.T) {
	enter(t, twoMaps+`-- policy/p.rego --
package main
warn contains "costly" if { input.data; count([1 | some _ in numbers.range(1, 500)]) > 0 }
`)
	within := defaultLimits
	// The first object takes more than its own share.
	within.total, within.stepsPerObject, within.stepsPerEvaluation = 0, 0, 1000
	result, err := lintApp(t, settings.Scope{}, within)
	must(t, err)
	expectLines(t, result.Report.Findings, "app/maps.yaml:1 warning main.warn: costly")
}

func TestWaitingIsNotCounted(t *testing.T) {
	start := reading{clock: time.Unix(0, 0)}
	evaluating.Add(2)
	defer evaluating.Add(-2)
	if got := (reading{time.Unix(60, 0), time.Second}).since(start); got != time.Second/2 {
		t.Errorf("two evaluations that shared a second in a minute took %v each", got)
	}
}

func TestARunawayTestFailsAlone(t *testing.T) {
	enter(t, `
-- policy/p_test.rego --
package main
test_loop if { xs := numbers.range(1, 500); count([1 | some a in xs; some b in xs]) > 0 }
test_hoard if numbers.range(1, 1e12)
test_twice if true
test_twice if false
test_cases[name] if { some name in ["a", "b"]; name == "a" }
group.test_inside if true
`)
	within := defaultLimits
	within.steps = 10_000
	results, err := testWithin(t.Context(), source.Disk().Files(), []string{"policy"}, within)
	must(t, err)
	var got []string
	for _, r := range results {
		got = append(got, r.Name+": "+r.Failure)
	}
	want := []string{
		"main.test_loop: it passed the limit of 10000 steps in one evaluation",
		"main.test_hoard: it passed the limit of 512 MiB of memory for the values that it builds",
		"main.test_twice: ", "main.test_twice#01: it does not hold", "main.test_cases: it does not hold", "main.group.test_inside: ",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestALiteralThatDoublesDoesNotCompile(t *testing.T) {
	for levels, want := range map[int]string{10: "<nil>", 20: "policy/p.rego:2: the policy does not compile: it passed the limit of 1000000 values in one literal"} {
		body := "x0 := input"
		for i := range levels {
			body += fmt.Sprintf(`; x%d := {"a": x%d, "b": [x%[2]d]}`, i+1, i)
		}
		enter(t, fmt.Sprintf("-- policy/p.rego --\npackage main\ndeny contains \"no\" if { %s; count(x%d) > 0 }\n", body, levels))
		if _, err := Analyzer(source.Disk().Files(), []string{"policy"}); fmt.Sprint(err) != want {
			t.Errorf("%d levels: got %v", levels, err)
		}
	}
}
