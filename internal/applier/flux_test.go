package applier

import (
	"testing"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/schemas"
)

func TestFluxPrunesOnlyWhatDoesNotOptOut(t *testing.T) {
	state := cluster.NewState(cluster.Contents{Version: schemas.Newest()})
	for setting, want := range map[string]Action{"prune: enabled": Delete, "prune: Disabled": Orphan, "reconcile: disabled": Orphan, "ssa: Ignore": Orphan} {
		text := "{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {kustomize.toolkit.fluxcd.io/" + setting + "}}}"
		item := cluster.NewItem(manifest.Read("a.yaml", []byte("---\n"+text), manifest.Kubectl).Objects[0], "", schemas.Newest(), nil)
		if ops := For(&bundle.Bundle{Applier: bundle.Flux}, state).Plan([]*cluster.Item{item}, nil); ops[0].Action != want {
			t.Errorf("with %s the action is %d, want %d", setting, ops[0].Action, want)
		}
	}
}
