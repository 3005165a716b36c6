package pod

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/component-helpers/resource"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	storage "k8s.io/component-helpers/storage/volume"
	"k8s.io/klog/v2"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
)

// nodePool is the nodes that a cluster is shown to have.
type nodePool struct {
	nodes []*corev1.Node
	// doubts are those of any conclusion that no node fits.
	doubts finding.Doubts
}

// poolLabels show a node of a pool that the platform may scale, or have scaled to nothing.
var poolLabels = []string{"karpenter.sh/nodepool", "cloud.google.com/gke-nodepool", "eks.amazonaws.com/nodegroup", "kubernetes.azure.com/agentpool"}

func nodesOf(run *rehearsal.Run) (pool nodePool) {
	if !run.Target.Complete {
		return pool
	}
	mayGrow := false
	for _, index := range run.Indexes() {
		for _, item := range index.OfKind(schema.GroupKind{Kind: "Node"}, "") {
			node, ok := decode[corev1.Node](item, item.Object.Root())
			if !ok {
				return nodePool{}
			}
			// A Node among the manifests only labels one that is there.
			if run.StepOf(item) != nil {
				return nodePool{}
			}
			pool.nodes = append(pool.nodes, node)
			mayGrow = mayGrow || slices.ContainsFunc(poolLabels, labels.Set(node.Labels).Has)
		}
	}
	if len(pool.nodes) == 0 {
		return pool
	}
	for _, index := range run.Indexes() {
		mayGrow = mayGrow || slices.ContainsFunc(index.Items(), func(item *cluster.Item) bool {
			return item.Group == "karpenter.sh" || strings.Contains(item.Name, "cluster-autoscaler")
		})
	}
	if pool.doubts = mutationDoubts(run); mayGrow {
		pool.doubts = pool.doubts.With(finding.Inferred, "an autoscaler may add a node that fits")
	}
	return pool
}

// mutationDoubts are those of a fault that a webhook could mend as each pod is made.
func mutationDoubts(run *rehearsal.Run) finding.Doubts {
	for _, webhook := range run.Webhooks {
		if webhook.Admission != nil && webhook.Source.Item.Is(cluster.KindMutatingWebhooks) &&
			slices.ContainsFunc(webhook.Admission.Entry.Get("rules").Items(), func(rule manifest.Value) bool {
				return slices.ContainsFunc(rule.Get("resources").Texts(), func(name string) bool { return name == "pods" || strings.HasPrefix(name, "*") })
			}) {
			return finding.Doubts{{Kind: finding.MutatingWebhook, Reason: webhook.Name + " may change the pods"}}
		}
	}
	return nil
}

// misfit is why a node does not take a pod.
type misfit struct {
	// rank is higher for a later filter, which is the nearer miss.
	rank   int
	reason string
	field  manifest.Value
}

// The filters, in the scheduler's order.
const (
	byName = iota
	byLabels
	byTaint
	byVolume
	byResources
)

func (w workload) checkScheduling(pool nodePool) {
	if w.step.Verdict.Refused || w.checkPlacement() || len(pool.nodes) == 0 {
		return
	}
	spec, ok := decode[corev1.PodSpec](w.Item, w.Pods.Spec())
	// Another scheduler has its own rules, and a RuntimeClass may bring tolerations.
	if !ok || spec.SchedulerName != "" && spec.SchedulerName != corev1.DefaultSchedulerName || spec.RuntimeClassName != nil {
		return
	}
	pod := &corev1.Pod{Spec: *spec}
	requests, volumes := requestsOf(pod), w.namedVolumes()
	var nearest *misfit
	counts, fitting := map[string]int{}, 0
	for _, node := range pool.nodes {
		miss := w.filter(pod, requests, volumes, node)
		if miss == nil {
			fitting++
			continue
		}
		if counts[miss.reason]++; nearest == nil || miss.rank > nearest.rank {
			nearest = miss
		}
	}
	if fitting > 0 {
		w.checkSpread(pod, fitting, pool)
		return
	}
	// A DaemonSet makes no pod for a node that it does not select or tolerate.
	if w.Is("DaemonSet") && nearest.rank <= byTaint {
		return
	}
	var reasons []string
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		reasons = append(reasons, fmt.Sprintf("%d %s", counts[reason], reason))
	}
	w.stuck(nearest.field, finding.Finding{
		Message: fmt.Sprintf("no node of the cluster fits the pods of %s, so they stay Pending: %s", w.ID, phrase.List(reasons)),
		Remedy:  "Ask for what one of the nodes has, or add a node that fits.", Doubts: pool.doubts,
	})
}

// requestsOf takes a limit for the request that is left out, as the server does.
func requestsOf(pod *corev1.Pod) corev1.ResourceList {
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			own, requests := &containers[i].Resources, corev1.ResourceList{}
			maps.Copy(requests, own.Limits)
			maps.Copy(requests, own.Requests)
			own.Requests = requests
		}
	}
	return resource.PodRequests(pod, resource.PodResourcesOptions{})
}

func (w workload) namedVolumes() (volumes []*corev1.PersistentVolume) {
	for _, entry := range w.Pods.Spec().Get("volumes").Items() {
		if claim := w.claimOf(entry); claim != nil {
			if item := w.volumeOf(claim); item != nil {
				if volume, ok := decode[corev1.PersistentVolume](item, item.Object.Root()); ok {
					volumes = append(volumes, volume)
				}
			}
		}
	}
	return volumes
}

// filter returns nil for a node that would take the pod if it were healthy and empty.
func (w workload) filter(pod *corev1.Pod, requests corev1.ResourceList, volumes []*corev1.PersistentVolume, node *corev1.Node) *misfit {
	spec := w.Pods.Spec()
	if pod.Spec.NodeName != "" && pod.Spec.NodeName != node.Name {
		return &misfit{byName, "with another name", spec.Get("nodeName")}
	}
	if !labels.SelectorFromSet(pod.Spec.NodeSelector).Matches(labels.Set(node.Labels)) {
		return &misfit{byLabels, "without the labels of its nodeSelector", spec.Get("nodeSelector")}
	}
	if matches, err := nodeaffinity.GetRequiredNodeAffinity(pod).Match(node); !matches && err == nil {
		return &misfit{byLabels, "outside its node affinity", spec.Get("affinity", "nodeAffinity")}
	}
	if taint, found := scheduling.FindMatchingUntoleratedTaint(klog.Logger{}, node.Spec.Taints, pod.Spec.Tolerations, func(taint *corev1.Taint) bool {
		// Kubernetes' own taints pass with the node's condition, and a pod that names its node skips the scheduler.
		return !strings.HasPrefix(taint.Key, "node.kubernetes.io/") &&
			(taint.Effect == corev1.TaintEffectNoExecute || taint.Effect == corev1.TaintEffectNoSchedule && pod.Spec.NodeName == "")
	}, true); found {
		return &misfit{byTaint, "with the taint " + taint.Key, spec.Get("tolerations")}
	}
	for _, volume := range volumes {
		if storage.CheckNodeAffinity(volume, node.Labels) != nil {
			return &misfit{byVolume, "out of reach of the volume " + volume.Name, spec.Get("volumes")}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(requests)) {
		has, isListed := node.Status.Allocatable[name]
		// A device plugin of this very apply may bring a resource that no node has yet.
		if wanted := requests[name]; (isListed || len(node.Status.Allocatable) > 0 && strings.Contains(string(name), "/") && !w.mayAddDevices()) && wanted.Cmp(has) > 0 {
			return &misfit{byResources, fmt.Sprintf("with less than %s of %s", wanted.String(), name), w.requestField(string(name))}
		}
	}
	return nil
}

func (w workload) mayAddDevices() bool {
	return slices.ContainsFunc(w.step.Run.Steps, func(step *rehearsal.Step) bool { return step.Item != w.Item && step.Item.Is("DaemonSet") })
}

func (w workload) requestField(name string) manifest.Value {
	for _, list := range []string{"requests", "limits"} {
		for _, container := range slices.Backward(w.Pods.Containers()) {
			if field := container.Get("resources", list).Key(name); field.Exists() {
				return field
			}
		}
	}
	return w.Pods.Spec().Get("resources")
}

// checkSpread reports replicas that each need a node of their own, and outnumber those that fit.
func (w workload) checkSpread(pod *corev1.Pod, fitting int, pool nodePool) {
	if w.Pods.Count <= int64(fitting) || !w.takesWholeNode(pod) {
		return
	}
	w.stuck(w.Object.Get("spec", "replicas"), finding.Finding{
		Message: fmt.Sprintf("each of the %d pods of %s needs a node of its own, and the cluster has %d that fit, so the others stay Pending", w.Pods.Count, w.ID, fitting),
		Remedy:  "Run fewer replicas, add nodes, or do without the host port or the required anti-affinity.", Doubts: pool.doubts,
	})
}

func (w workload) takesWholeNode(pod *corev1.Pod) bool {
	for _, container := range pod.Spec.Containers {
		if slices.ContainsFunc(container.Ports, func(port corev1.ContainerPort) bool { return port.HostPort != 0 || pod.Spec.HostNetwork }) {
			return true
		}
	}
	if pod.Spec.Affinity == nil || pod.Spec.Affinity.PodAntiAffinity == nil {
		return false
	}
	return slices.ContainsFunc(pod.Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution, func(term corev1.PodAffinityTerm) bool {
		selector, err := metav1.LabelSelectorAsSelector(term.LabelSelector)
		return err == nil && term.TopologyKey == corev1.LabelHostname && len(term.Namespaces)+len(term.MismatchLabelKeys) == 0 && term.NamespaceSelector == nil &&
			selector.Matches(labels.Set(w.Pods.Labels))
	})
}
