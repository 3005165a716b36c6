package rehearsal

import (
	"strings"

	"github.com/slipway-lint/slipway/internal/cluster"
)

var fluxOrder = []string{
	"CustomResourceDefinition", "Namespace", "ClusterRole", "ClusterClass", "RuntimeClass", "PriorityClass",
	"StorageClass", "VolumeSnapshotClass", "IngressClass", "GatewayClass", "ClusterRoleBinding", "ResourceQuota",
	"ServiceAccount", "Role", "RoleBinding", "ConfigMap", "Secret", "Service", "LimitRange", "Deployment",
	"StatefulSet", "CronJob", "PodDisruptionBudget",
}

func arrangeFlux(r *Run) {
	placements := map[*Step]placement{}
	for _, step := range r.Steps {
		item := step.Item
		place := placement{phase: [3]int{2}, phaseName: "main stage", within: rankIn(fluxOrder, item.Kind), tie: item.Group + " " + item.String()}
		switch {
		case item.Is(cluster.KindDefinition, cluster.KindNamespace, cluster.KindClusterRole):
			place.phase[0], place.phaseName = 0, "definitions stage"
		case strings.HasSuffix(item.Kind, "Class"):
			place.phase[0], place.phaseName = 1, "classes stage"
		case item.Is(cluster.KindMutatingWebhooks, cluster.KindValidatingWebhooks):
			place.within++
		}
		placements[step] = place
		sync := r.Bundle.Sync
		step.Awaited = sync != nil && sync.Waits && runsAtOnce(item)
		step.sending.forces = sync != nil && sync.Force || hasFluxSetting(item, "force", "enabled")
		step.sending.skipsExisting = hasFluxSetting(item, "ssa", "IfNotPresent")
		step.Idle = hasFluxSetting(item, "ssa", "Ignore") || hasFluxSetting(item, "reconcile", "disabled")
	}
	r.sortSteps(placements)
}

func hasFluxSetting(item *cluster.Item, name, value string) bool {
	key := "kustomize.toolkit.fluxcd.io/" + name
	return strings.EqualFold(item.Object.Annotation(key), value) ||
		strings.EqualFold(item.Object.Get("metadata", "labels", key).Text(), value)
}
