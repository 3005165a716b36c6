package applier

import (
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
)

const (
	helmHookAnnotation      = "helm.sh/hook"
	helmWeightAnnotation    = "helm.sh/hook-weight"
	helmReleaseAnnotation   = "meta.helm.sh/release-name"
	helmNamespaceAnnotation = "meta.helm.sh/release-namespace"
)

var helm3Order = []string{
	"PriorityClass", "Namespace", "NetworkPolicy", "ResourceQuota", "LimitRange", "PodSecurityPolicy",
	"PodDisruptionBudget", "ServiceAccount", "Secret", "SecretList", "ConfigMap", "StorageClass", "PersistentVolume",
	"PersistentVolumeClaim", "CustomResourceDefinition", "ClusterRole", "ClusterRoleList", "ClusterRoleBinding",
	"ClusterRoleBindingList", "Role", "RoleList", "RoleBinding", "RoleBindingList", "Service", "DaemonSet", "Pod",
	"ReplicationController", "ReplicaSet", "Deployment", "HorizontalPodAutoscaler", "StatefulSet", "Job", "CronJob",
	"IngressClass", "Ingress", "APIService",
}

// The parts of a Helm install, in order.
const (
	helmDefinitions = iota
	helmPreHooks
	helmRelease
	helmPostHooks
	helmOtherHooks
)

func helm(name bundle.Applier) *Applier {
	a := &Applier{arrange: arrangeHelm, Stop: AfterPhase, mode: apiserver.ServerSide, mapsFirst: true, prunes: true, ChecksFirst: true, GeneratesNames: true}
	if name == bundle.Helm3 {
		a.mode, a.Lenient = apiserver.Create, true
	}
	return a
}

func arrangeHelm(a *Applier, ops []*Op) {
	order := helm3Order
	if a.bundle.Applier == bundle.Helm {
		order = slices.Concat(order, []string{cluster.KindMutatingWebhooks, cluster.KindValidatingWebhooks})
	}
	event := "install"
	if slices.ContainsFunc(ops, func(op *Op) bool { return op.Existing != nil && a.ownsInHelm(op.Existing.Object) }) {
		event = "upgrade"
	}
	placements := map[*Op]placement{}
	var hooks []*Op
	for _, op := range ops {
		place := placement{phase: [3]int{helmRelease}, phaseName: "release", within: rankIn(order, op.Item.Kind), tie: op.Item.Kind}
		switch events := annotationList(op.Item.Object, helmHookAnnotation); {
		case a.bundle.Release != nil && slices.Contains(a.bundle.Release.CRDs, op.Item.Object):
			place = placement{phase: [3]int{helmDefinitions}, phaseName: "crds"}
			op.SkipsExisting, op.Unchecked = true, true
		case len(events) > 0:
			place.phase[0], place.phaseName = helmHookPart(events, event)
			place.phase[1] = annotationNumber(op.Item.Object, helmWeightAnnotation)
			op.Skipped, op.Awaited = place.phase[0] == helmOtherHooks, op.Item.Is("Job", cluster.KindPod)
			op.Recreates, op.isHelmHook, op.Unchecked = true, true, true
			hooks = append(hooks, op)
		default:
			op.Awaited = a.bundle.Sync != nil && a.bundle.Sync.Waits && runsAtOnce(op.Item)
		}
		placements[op], op.Foreign = place, a.foreignToRelease(op)
	}
	// Hooks of one weight run singly, by name and then by kind.
	slices.SortStableFunc(hooks, func(x, y *Op) int {
		if byName := strings.Compare(x.Item.Name, y.Item.Name); byName != 0 {
			return byName
		}
		return placements[x].within - placements[y].within
	})
	for turn, hook := range hooks {
		place := placements[hook]
		place.phase[2] = turn
		placements[hook] = place
	}
	sortOps(ops, placements)
}

func helmHookPart(events []string, event string) (part int, name string) {
	switch {
	case slices.Contains(events, "pre-"+event):
		return helmPreHooks, "pre-" + event + " hook"
	case slices.Contains(events, "post-"+event):
		return helmPostHooks, "post-" + event + " hook"
	}
	return helmOtherHooks, events[0] + " hook"
}

// IsGoneFor reports whether a hook's object is not there for another operation: this apply does
// not send it, or it comes first and Helm has deleted it by then.
func (op *Op) IsGoneFor(user *Op, comesFirst bool) bool {
	// A hook is created anew for each event that it lists.
	event, _, _ := strings.Cut(user.Phase.Name, " ")
	if !op.isHelmHook || slices.Contains(annotationList(op.Item.Object, helmHookAnnotation), event) || op.Existing != nil {
		return false
	}
	if op.Skipped {
		return !user.Skipped
	}
	return comesFirst && slices.Contains(annotationList(op.Item.Object, "helm.sh/hook-delete-policy"), "hook-succeeded")
}

// ownsInHelm reports whether Helm takes an existing object for a part of the bundle's release.
func (a *Applier) ownsInHelm(existing *manifest.Object) bool {
	owner := existing.Annotation(helmReleaseAnnotation)
	return owner != "" && existing.Labels()["app.kubernetes.io/managed-by"] == "Helm" &&
		(a.bundle.Release == nil || a.bundle.Release.Name == owner) &&
		existing.Annotation(helmNamespaceAnnotation) == a.bundle.Namespace
}

// foreignToRelease finds an existing object that is not the release's own. Flux's HelmReleases take those over.
func (a *Applier) foreignToRelease(op *Op) *Foreign {
	if op.Existing == nil || a.bundle.Sync != nil || op.Recreates || op.SkipsExisting || a.ownsInHelm(op.Existing.Object) {
		return nil
	}
	foreign := &Foreign{Release: op.Existing.Object.Annotation(helmReleaseAnnotation)}
	if foreign.Release != "" && (a.bundle.Release == nil || !a.bundle.Release.Named) {
		foreign.Doubts = foreign.Doubts.With(finding.GuessedRelease, "nothing gives the name of this release")
	}
	return foreign
}
