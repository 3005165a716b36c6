package cluster

import (
	"fmt"
	"testing"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/manifest/manifesttest"
)

func TestLimitsAreThoseOfTheManual(t *testing.T) {
	got := [...]int{mostClaims, mostRules}
	if want := [...]int{256, 10_000}; got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}

func TestVeryManyUnknownItemsProvideAnything(t *testing.T) {
	var items []*Item
	for i := range 201 {
		role := manifesttest.Objects(t, manifesttest.Named(GroupRBAC+"/v1", KindRole, fmt.Sprint("r", i), "namespace: bank"))[0]
		role.Unknown = []manifest.Path{manifest.NewPath("rules")}
		items = append(items, NewItem(role, "", 34, nil))
	}
	need := Need{ID: CoreID(KindSecret, "shop", "db")}
	if within, past := NewIndex(items[:200]).UnknownProvider(need), NewIndex(items).UnknownProvider(need); within != nil || past == nil {
		t.Errorf("got %v at the limit, and %v past it", within, past)
	}
}
