package applier

import (
	"testing"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/manifest/manifesttest"
)

func TestHelmKeepsWhatAsksToBeKept(t *testing.T) {
	kept := manifesttest.Named("v1", "Secret", "kept", "annotations: {helm.sh/resource-policy: keep}")
	if got := outline(planOf(&bundle.Bundle{Applier: bundle.Helm}, itemsOf(t, kept, settings), nil)); got != "-settings ~kept" {
		t.Errorf("an uninstall gives %q", got)
	}
}
