package cluster

import (
	"slices"
	"testing"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest/manifesttest"
)

func shopState(t *testing.T, complete bool) *State {
	t.Helper()
	return NewState(Contents{Version: 34, Complete: complete, Assumed: Assumed{Objects: map[string][]string{KindSecret: {"vault/*"}}}, Objects: manifesttest.Objects(t,
		manifesttest.Named("v1", KindSecret, "db", "namespace: shop"), manifesttest.Named("example.com/v1", "Pool", "main", "namespace: bank"),
		"{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pools.example.com}, spec: {group: example.com, names: {kind: Pool}}}",
	)})
}

func TestLookup(t *testing.T) {
	for id, want := range map[ID][2]Presence{
		CoreID(KindSecret, "shop", "db"):    {Present, Present},
		NamespaceID("shop"):                 {Present, Present},
		NamespaceID("kube-system"):          {Present, Present},
		CoreID(KindSecret, "vault", "any"):  {Present, Present},
		CoreID(KindSecret, "shop", "other"): {Absent, Unknown},
	} {
		for i, complete := range []bool{true, false} {
			got := shopState(t, complete).Lookup(id)
			if got.Presence != want[i] || (got.Presence == Unknown) != got.Doubts.Has(finding.UnknownCluster) {
				t.Errorf("%s, complete %t: got %+v", id, complete, got)
			}
		}
	}
}

func TestWhatIsDeletedIsKnownToBeAbsent(t *testing.T) {
	secret, pool := CoreID(KindSecret, "shop", "db"), ID{"example.com", "Pool", "bank", "main"}
	definition := ID{"apiextensions.k8s.io", KindDefinition, "", "pools.example.com"}
	before := shopState(t, false)
	for _, test := range []struct{ deleted, gone, kept ID }{{secret, secret, pool}, {NamespaceID("shop"), secret, pool}, {definition, pool, secret}} {
		after := before.Without(test.deleted)
		if after.Lookup(test.gone).Presence != Absent || after.Lookup(test.kept).Presence != Present || before.Lookup(test.gone).Presence != Present {
			t.Errorf("deleting %s must take %s and leave %s, in a new state", test.deleted, test.gone, test.kept)
		}
	}
}

func TestAViewShowsOnlyItsItems(t *testing.T) {
	whole := shopState(t, true).Held
	secret := CoreID(KindSecret, "shop", "db")
	view := whole.Where(func(item *Item) bool { return item.ID != secret })
	if view.Last(secret) != nil || view.Namesake(secret) != nil || len(slices.Collect(view.Supplies(secret))) > 0 || len(view.Items()) != 2 || whole.Last(secret) == nil {
		t.Error("the view shows the Secret, or the index has lost it")
	}
}
