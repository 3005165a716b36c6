package applier

import (
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
)

const fluxPrefix = "kustomize.toolkit.fluxcd.io/"

var fluxOrder = []string{
	"CustomResourceDefinition", "Namespace", "ClusterRole", "ClusterClass", "RuntimeClass", "PriorityClass",
	"StorageClass", "VolumeSnapshotClass", "IngressClass", "GatewayClass", "ClusterRoleBinding", "ResourceQuota",
	"ServiceAccount", "Role", "RoleBinding", "ConfigMap", "Secret", "Service", "LimitRange", "Deployment",
	"StatefulSet", "CronJob", "PodDisruptionBudget",
}

func flux(b *bundle.Bundle) *Applier {
	return &Applier{
		arrange: arrangeFlux, Stop: BeforePhase, mode: apiserver.ServerSide, Retypes: true, StripsCertificates: true, EncodesSecrets: true,
		NeedsNamespace: b.Sync != nil && b.NamespaceGuessed && len(b.Sync.Declaration.Unknown) == 0,
		prunes:         b.Sync != nil && b.Sync.Prunes, cascades: b.Sync != nil && fluxCascades(b.Sync),
		spares:    func(item *cluster.Item, _ bool) bool { return fluxSpares(item) },
		isPassing: func(item *cluster.Item) bool { return hasFluxSetting(item, "ssa", "Ignore") },
	}
}

func fluxCascades(sync *bundle.Sync) bool {
	spec := sync.Declaration.Get("spec")
	policy := spec.Get("deletionPolicy").Text()
	return !spec.Get("suspend").Bool() && (policy == "Delete" || policy == "WaitForTermination" || policy != "Orphan" && sync.Prunes)
}

func arrangeFlux(a *Applier, ops []*Op) {
	placements := map[*Op]placement{}
	for _, op := range ops {
		item := op.Item
		place := placement{phase: [3]int{2}, phaseName: "main stage", within: rankIn(fluxOrder, item.Kind), tie: item.Group + " " + item.String()}
		switch {
		case item.Is(cluster.KindDefinition, cluster.KindNamespace, cluster.KindClusterRole):
			place.phase[0], place.phaseName = 0, "definitions stage"
		case strings.HasSuffix(item.Kind, "Class"):
			place.phase[0], place.phaseName = 1, "classes stage"
		case item.Is(cluster.KindMutatingWebhooks, cluster.KindValidatingWebhooks):
			place.within++
		}
		placements[op] = place
		sync := a.bundle.Sync
		op.Awaited = sync != nil && sync.Waits && runsAtOnce(item) && isHealthChecked(sync.Declaration, item)
		op.Forces = sync != nil && sync.Force || hasFluxSetting(item, "force", "enabled")
		op.SkipsExisting = hasFluxSetting(item, "ssa", "IfNotPresent")
		op.Skipped = hasFluxSetting(item, "ssa", "Ignore") || hasFluxSetting(item, "reconcile", "disabled")
	}
	sortOps(ops, placements)
}

// isHealthChecked reports whether a Kustomization waits for an object: for all with wait, else for those that it names.
func isHealthChecked(declaration *manifest.Object, item *cluster.Item) bool {
	spec := declaration.Get("spec")
	return spec.Get("wait").Bool() || slices.ContainsFunc(spec.Get("healthChecks").Items(), func(check manifest.Value) bool {
		return check.Get("kind").Text() == item.Kind && check.Get("name").Text() == item.Name && check.Get("namespace").Text() == item.Namespace
	})
}

func fluxSpares(item *cluster.Item) bool {
	return hasFluxSetting(item, "prune", "disabled") || hasFluxSetting(item, "reconcile", "disabled") || hasFluxSetting(item, "ssa", "Ignore") ||
		item.Object.Annotation("fluxcd.controlplane.io/prune") == "disabled"
}

func hasFluxSetting(item *cluster.Item, name, value string) bool {
	key := fluxPrefix + name
	return strings.EqualFold(item.Object.Annotation(key), value) ||
		strings.EqualFold(item.Object.Get("metadata", "labels", key).Text(), value)
}
