package apiserver

import (
	"strings"
	"testing"
)

func TestLimitsAreThoseOfTheManual(t *testing.T) {
	got := [...]int{maxFaults, maxRules, maxOverruns, maxSchemaBytes, maxSchemaNodes}
	if want := [...]int{1000, 5000, 8, 256 << 20, 200_000}; got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}

func TestExponentIsJudgedUpToItsLimit(t *testing.T) {
	scenario{object: podWith(`resources: {limits: {cpu: "1e-999"}}`)}.check(t)
	scenario{
		object: podWith(`resources: {limits: {cpu: "1e-1000"}}`), accepted: true,
		want: []string{"error limit-exceeded spec.containers[0].resources.limits[cpu]"},
	}.check(t)
}

func TestResourcesOfACRDWithTooManyRulesGoUnchecked(t *testing.T) {
	for count, want := range map[int]bool{1: true, maxRules + 1: false} {
		rules := "{type: string, x-kubernetes-validations: [" + strings.Repeat("{rule: 'true'},", count) + "]}"
		if got := New(34, nil).Judge(Request{Object: parse(t, pool("text")), Definition: parse(t, definition(rules))}); got.Checked != want {
			t.Errorf("under %d rules, checked is %t", count, got.Checked)
		}
	}
}
