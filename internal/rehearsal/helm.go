package rehearsal

import (
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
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

func arrangeHelm(r *Run) {
	order := helm3Order
	if r.Bundle.Applier == bundle.Helm {
		order = slices.Concat(order, []string{cluster.KindMutatingWebhooks, cluster.KindValidatingWebhooks})
	}
	event := "install"
	if slices.ContainsFunc(r.Steps, func(s *Step) bool { return s.Existing != nil && r.ownsInHelm(s.Existing.Object) }) {
		event = "upgrade"
	}
	placements := map[*Step]placement{}
	var hooks []*Step
	for _, step := range r.Steps {
		place := placement{phase: [3]int{helmRelease}, phaseName: "release", within: rankIn(order, step.Item.Kind), tie: step.Item.Kind}
		switch events := annotationList(step.Object, helmHookAnnotation); {
		case r.Bundle.Release != nil && slices.Contains(r.Bundle.Release.CRDs, step.Object):
			place = placement{phase: [3]int{helmDefinitions}, phaseName: "crds"}
			step.sending.skipsExisting, step.sending.unchecked = true, true
		case len(events) > 0:
			place.phase[0], place.phaseName = helmHookPart(events, event)
			place.phase[1] = annotationNumber(step.Object, helmWeightAnnotation)
			step.Idle, step.Awaited = place.phase[0] == helmOtherHooks, step.Item.Is("Job", cluster.KindPod)
			step.sending.recreates, step.sending.mapsLate, step.sending.unchecked = true, true, true
			hooks = append(hooks, step)
		default:
			step.Awaited = r.Bundle.Sync != nil && r.Bundle.Sync.Waits && runsAtOnce(step.Item)
		}
		placements[step] = place
	}
	// Hooks of one weight run singly, by name and then by kind.
	slices.SortStableFunc(hooks, func(a, b *Step) int {
		if byName := strings.Compare(a.Item.Name, b.Item.Name); byName != 0 {
			return byName
		}
		return placements[a].within - placements[b].within
	})
	for turn, hook := range hooks {
		place := placements[hook]
		place.phase[2] = turn
		placements[hook] = place
	}
	r.sortSteps(placements)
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

// isAbsentFor reports whether a hook's object is not there for another step: this apply does not
// send it, or Helm has deleted it by then.
func (s *Step) isAbsentFor(user *Step) bool {
	events := annotationList(s.Object, helmHookAnnotation)
	// A hook is created anew for each event that it lists.
	event, _, _ := strings.Cut(user.Phase.Name, " ")
	if !s.sending.mapsLate || slices.Contains(events, event) || s.Existing != nil {
		return false
	}
	if s.Idle {
		return !user.Idle
	}
	return s.Precedes(user) && slices.Contains(annotationList(s.Object, "helm.sh/hook-delete-policy"), "hook-succeeded")
}

// runsAtOnce reports whether an object has pods that an applier could wait for.
func runsAtOnce(item *cluster.Item) bool {
	return item.Pods != nil && item.Pods.Count > 0 && !item.Custom && item.Kind != "CronJob"
}

// ownsInHelm reports whether Helm takes an existing object for a part of this run's release.
func (r *Run) ownsInHelm(existing *manifest.Object) bool {
	owner := existing.Annotation(helmReleaseAnnotation)
	return owner != "" && existing.Labels()["app.kubernetes.io/managed-by"] == "Helm" &&
		(r.Bundle.Release == nil || r.Bundle.Release.Name == owner) &&
		existing.Annotation(helmNamespaceAnnotation) == r.Bundle.Namespace
}

func annotationList(object *manifest.Object, key string) []string {
	return strings.FieldsFunc(object.Annotation(key), func(r rune) bool { return r == ',' || r == ' ' || r == '\n' })
}

// annotationNumber takes what is no number for 0, as Helm and Argo CD do.
func annotationNumber(object *manifest.Object, key string) int {
	number, _ := strconv.Atoi(strings.TrimSpace(object.Annotation(key)))
	return number
}
