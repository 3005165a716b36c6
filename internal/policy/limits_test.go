package policy

import (
	"testing"
	"time"
)

func TestLimitsAreThoseOfTheManual(t *testing.T) {
	want := limits{
		steps: 10_000_000, stepsPerObject: 2_000, total: 25_000_000, stepsPerEvaluation: 30_000,
		bytes: 512 << 20, bytesPerObject: 4 << 10, uncounted: 10 * time.Second, results: 1000,
	}
	if defaultLimits != want {
		t.Errorf("got %+v, want %+v", defaultLimits, want)
	}
	got := [...]int64{builtInPatience * want.stepsPerObject, builtInPatience * want.bytesPerObject, slowStep.Microseconds(), longestMessage}
	if want := [...]int64{40_000, 80 << 10, 3, 4096}; got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}
