package applier

import (
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/bundle"
)

// markShared says how Flux and Argo CD take an object that another declaration makes too.
func (a *Applier) markShared(ops []*Op) {
	if a.bundle.Sync == nil {
		return
	}
	options := a.bundle.Sync.Declaration.Get("spec", "syncPolicy", "syncOptions").Texts()
	for _, op := range ops {
		switch object := op.Item.Object; a.bundle.Applier {
		case bundle.Flux:
			policy := strings.ToLower(object.Annotation("kustomize.toolkit.fluxcd.io/ssa"))
			op.Shares = policy == "ifnotpresent" || policy == "ignore" || object.Annotation("kustomize.toolkit.fluxcd.io/reconcile") == "disabled"
		case bundle.ArgoCD:
			isHook := object.Annotation("argocd.argoproj.io/hook") != "" || object.Annotation("helm.sh/hook") != ""
			op.RefusesShared = slices.Contains(options, "FailOnSharedResource=true")
			// A server-side apply is how an Application sets a few fields of another's object.
			op.Shares = isHook || op.Mode == apiserver.ServerSide && !op.RefusesShared
		default:
		}
	}
}
