package applier

import (
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	charts "github.com/slipway-lint/slipway/internal/render/helm"
)

const (
	helmHookAnnotation      = charts.HookAnnotation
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

func helm(b *bundle.Bundle) *Applier {
	a := &Applier{arrange: arrangeHelm, Stop: AfterPhase, mode: apiserver.ServerSide, mapsFirst: true, prunes: true, ChecksFirst: true, GeneratesNames: true}
	a.spares, a.isPassing, a.placeDeletion = a.helmSpares, isPassingInHelm, a.placeHelmDeletion
	// Flux forces every conflict, and uninstalls a release that is not suspended.
	if isByFlux := b.Sync != nil && !b.IsByHelmfile(); isByFlux {
		a.cascades = !b.Sync.Declaration.Get("spec", "suspend").Bool()
	} else {
		a.Manager = helmManager
	}
	if b.Applier == bundle.Helm3 {
		a.mode, a.Lenient = apiserver.Create, true
	}
	return a
}

func arrangeHelm(a *Applier, ops []*Op) {
	order := helm3Order
	if a.bundle.Applier == bundle.Helm {
		order = slices.Concat(order, []string{cluster.KindMutatingWebhooks, cluster.KindValidatingWebhooks})
	}
	var release bundle.Release
	if a.bundle.Release != nil {
		release = *a.bundle.Release
	}
	event, action := "install", release.Install
	if a.isHelmUpgrade(ops) {
		event, action = "upgrade", release.Upgrade
		// Only Flux can be told to apply the crds folder in an upgrade.
		action.SkipsCRDs = action.SkipsCRDs || a.Manager != ""
		action.ClientSide = action.ClientSide || a.Manager != "" && a.wasInstalledClientSide(ops)
	}
	if action.ClientSide {
		a.mode, a.Lenient = apiserver.Create, true
	}
	placements := map[*Op]placement{}
	var hooks []*Op
	for _, op := range ops {
		place := placement{phase: [3]int{helmRelease}, phaseName: "release", within: rankIn(order, op.Item.Kind), tie: op.Item.Kind}
		op.Mode = a.mode
		switch events := charts.HookEvents(op.Item.Object); {
		case slices.Contains(release.CRDs, op.Item.Object):
			place = placement{phase: [3]int{helmDefinitions}, phaseName: "crds"}
			op.SkipsExisting, op.Unchecked, op.Shares = !action.ReplacesCRDs, true, true
			op.Skipped, op.isOutsideRelease = action.SkipsCRDs && op.Existing == nil, true
			op.IsInstallOnly = event == "upgrade" && !action.ReplacesCRDs && (op.Skipped || op.Existing != nil)
		case len(events) > 0:
			place.phase[0], place.phaseName = helmHookPart(events, event)
			place.phase[1] = annotationNumber(op.Item.Object, helmWeightAnnotation)
			op.Skipped, op.Awaited = place.phase[0] == helmOtherHooks || action.SkipsHooks, op.Item.Is("Job", cluster.KindPod)
			op.Recreates, op.isHelmHook, op.Unchecked, op.Shares = true, true, true, true
			op.isOutsideRelease, hooks = place.phase[0] != helmPostHooks, append(hooks, op)
		default:
			op.Awaited = action.Waits && runsAtOnce(op.Item) && (action.WaitsForJobs || !op.Item.Is("Job"))
		}
		doubtRendering(op)
		if placements[op], op.RefusesShared = place, !op.Shares && !action.TakesOwnership; op.RefusesShared {
			op.Foreign = a.foreignToRelease(op)
		}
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
	if !op.isHelmHook || slices.Contains(charts.HookEvents(op.Item.Object), event) || op.Existing != nil {
		return false
	}
	if op.Skipped {
		return !user.Skipped
	}
	return comesFirst && slices.Contains(annotationList(op.Item.Object, "helm.sh/hook-delete-policy"), "hook-succeeded")
}

// MayReorder reports whether Helm 3 may run, and would send an object before a webhook's
// configuration that Helm 4 sends first.
func (a *Applier) MayReorder(op, configuration *Op) bool {
	return a.bundle.Release != nil && a.bundle.Release.MayBeHelm3 && op.Phase == configuration.Phase &&
		!slices.Contains(helm3Order, op.Item.Kind) && op.Item.Kind < configuration.Item.Kind
}

// ownsInHelm reports whether Helm takes an existing object for a part of the bundle's release.
func (a *Applier) ownsInHelm(existing *manifest.Object) bool {
	owner := existing.Annotation(helmReleaseAnnotation)
	return owner != "" && existing.Labels()["app.kubernetes.io/managed-by"] == "Helm" &&
		(a.bundle.Release == nil || a.bundle.Release.Name == owner) &&
		existing.Annotation(helmNamespaceAnnotation) == a.bundle.Namespace
}

// foreignToRelease finds an existing object that is not the release's own.
func (a *Applier) foreignToRelease(op *Op) *Foreign {
	if op.Stands() {
		return a.foreignInBase(op)
	}
	if op.Existing == nil || a.ownsInHelm(op.Existing.Object) {
		return nil
	}
	foreign := &Foreign{Release: op.Existing.Object.Annotation(helmReleaseAnnotation)}
	if foreign.Release != "" && (a.bundle.Release == nil || !a.bundle.Release.Named) {
		foreign.Doubts = foreign.Doubts.With(finding.GuessedRelease, "nothing gives the name of this release")
	}
	return foreign
}
