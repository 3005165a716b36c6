package kustomize

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/slipway-lint/slipway/internal/worker"
)

// The other limits are named in the messages that TestLimits expects.
func TestLimitsAreThoseOfTheManual(t *testing.T) {
	got := [...]int{maxEntries, maxObjectsAtOnce, maxRuns, maxFaults}
	if want := [...]int{50_000, 5000, 1000, 20}; got != want {
		t.Errorf("got %d, want %d", got, want)
	}
	if got := newTestBuilder("").limits; got != worker.DefaultLimits() {
		t.Errorf("a build runs within %+v", got)
	}
	extra := [...]time.Duration{timeFor(map[string]string{"a": strings.Repeat("x", 1e6)}, 0), timeFor(nil, 1000), timeFor(nil, 2000), timeFor(nil, maxObjects)}
	if want := [...]time.Duration{time.Second / 2, 20 * time.Second, 80 * time.Second, 500 * time.Second}; extra != want {
		t.Errorf("got %v, want %v", extra, want)
	}
}

func TestEntriesAndBytesMayReachTheirLimits(t *testing.T) {
	enter(t, "-- app/kustomization.yaml --\nresources: []\n")
	for _, test := range []struct{ all, more usage }{{usage{entries: maxEntries}, usage{entries: 1}}, {usage{bytes: maxBytes}, usage{bytes: 1}}} {
		p := newTestBuilder("").newPlan(t.Context(), Request{Dir: "app"})
		p.addRoot()
		*p.usage = usage{}
		p.spend(test.all)
		early := p.stopped
		if p.spend(test.more); early || !p.stopped {
			t.Errorf("stopped at %+v: %t, and past it: %t", test.all, early, p.stopped)
		}
	}
}

var endlessJob = worker.Define("endless", func(j job) jobResult {
	for start := time.Now(); time.Since(start) < time.Minute; {
		j.Objects++
	}
	return jobResult{}
})

func TestALargeRootGetsMoreTime(t *testing.T) {
	archive := "-- app/kustomization.yaml --\nresources: [a.yaml]\n-- app/a.yaml --\n"
	for i := range 70 {
		archive += fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: a%d}}\n", i)
	}
	enter(t, archive)
	builder := newTestBuilder("")
	builder.job, builder.limits.Time = endlessJob, 0
	checkLimit(t, builder, "time limit of 0.1 s")
}

func TestACrashOfTheLibraryIsAFinding(t *testing.T) {
	enter(t, "-- app/kustomization.yaml --\nconfigMapGenerator: [{name: a}]\n")
	builder := newTestBuilder("")
	builder.job = crashingJob
	if result := buildApp(t, builder); len(result.Findings) == 0 || !result.Incomplete {
		t.Error(describe(result))
	}
}
