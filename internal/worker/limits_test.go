package worker

import (
	"testing"
	"time"
)

func TestLimitsAreThoseOfTheManual(t *testing.T) {
	if got, want := misbehave.limits, (Limits{Time: 8 * time.Second, Memory: 1 << 30}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got, want := maxWait(request{Limits: DefaultLimits()}), 5*time.Minute+80*time.Second; got != want {
		t.Errorf("a job may block for %v, want %v", got, want)
	}
}
