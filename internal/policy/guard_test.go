package policy

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/settings"
)

func TestARunawayPackageIsOneFinding(t *testing.T) {
	const endless = "some a in numbers.range(1, 5000); some b in numbers.range(1, 5000); some c in numbers.range(1, 5000); a + b + c < 0"
	doubling := `s0 := "0123456789abcdef"`
	for i := range 21 {
		doubling += fmt.Sprintf("; s%d := concat(\"\", [s%d, s%[2]d])", i+1, i)
	}
	growing := doubling + "; count([s | some i in numbers.range(1, 12); s := sprintf(\"%d%s\", [i, s20]); numbers.range(1, 50000)]) > 0; " + endless
	for limit, c := range map[string]struct {
		body    string
		tighten func(*limits)
	}{
		"0.1 s of time at a stretch":   {endless, func(l *limits) { l.evaluation = 100 * time.Millisecond }},
		"0.1 s of time, and":           {endless, func(l *limits) { l.total = 100 * time.Millisecond }},
		"1 MiB of memory":              {growing, func(l *limits) { l.memory = 1 << 20 }},
		"1000 results for each object": {"true", func(*limits) {}},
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
	within.total, within.perEvaluation = 0, 0
	if _, err := newAnalyzer([]string{"policy"}, within); err == nil || !strings.Contains(err.Error(), "passed the limit") {
		t.Errorf("got %v", err)
	}
}
