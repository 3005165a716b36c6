package admission

import (
	"testing"

	"github.com/slipway-lint/slipway/internal/manifest"
)

func TestOnlyCostBeyondTheAllowanceDrawsOnTheReserve(t *testing.T) {
	meter, owner := &Meter{}, &manifest.Object{}
	meter.charge(owner, 20_002_000)
	if meter.charge(owner, 2_000); meter.Culprit() != nil {
		t.Error("stopped at the limit")
	}
	if meter.charge(owner, 2_001); meter.Culprit() != owner {
		t.Error("not stopped past the limit")
	}
}

func TestNoMatchConditionIsEvaluatedPastTheReserve(t *testing.T) {
	const text = "'0123456789'.replace('', '0123456789').replace('', '0123456789')"
	webhook := webhookWith(t, `matchConditions: [{name: costly, expression: "`+text+`.contains(`+text+`)"}]`)
	webhook.meter.drawn = CostReserve
	for i, want := range []Match{Yes, No} {
		if got := webhook.Takes(t.Context(), configMapRequest(func(r *Request) { r.Name += string(rune('a' + i)) })); got != want {
			t.Errorf("request %d: got %d, want %d", i, got, want)
		}
	}
}
