package rehearsal

import (
	"errors"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/apiserver/plugins"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// mostCharges bounds the work for a workload with an absurd number of replicas.
const mostCharges = 1000

// charge is some objects alike that a step brings into a namespace.
type charge struct {
	// of is the Denial.Of for them.
	of       string
	object   runtime.Object
	resource schema.GroupVersionResource
	count    int64
	// passing is true for pods that end, and give their share back.
	passing bool
}

// inheritUsage carries the quotas' usage over from the run before, if this one follows it.
func (r *Run) inheritUsage(previous *Run) {
	r.quotas = map[*cluster.Item]*plugins.Quota{}
	if previous != nil && r.Follows(previous) {
		maps.Copy(r.quotas, previous.quotas)
	}
}

// resourceDenials holds what a step creates against the namespace's LimitRanges and ResourceQuotas.
func (s *Step) resourceDenials(view *namespaceView) []Denial {
	if !view.looked {
		view.looked = true
		view.limits = s.Run.inForce(cluster.CoreID(cluster.KindLimitRange, s.Namespace, ""))
		view.quotas = s.Run.inForce(cluster.CoreID("ResourceQuota", s.Namespace, ""))
	}
	if len(view.limits)+len(view.quotas) == 0 {
		return nil
	}
	var denials []Denial
	for _, created := range chargesOf(s.Item, s.Live) {
		if _, isPod := created.object.(*corev1.Pod); isPod && s.mutatedPod() != nil {
			created.object = s.mutatedPod()
		}
		found := s.limitDenials(created, view.limits)
		if len(found) == 0 {
			found = s.quotaDenials(created, view)
		}
		// An object of the base uses its share, and is not created again.
		if !s.Stands() || created.of == OfPods {
			denials = append(denials, found...)
		}
	}
	return denials
}

func decodeInto[T any, Pointer interface {
	*T
	runtime.Object
}](content map[string]any) Pointer {
	typed := Pointer(new(T))
	// What does not decode is reported by the object rules, and counts as far as it was read.
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(content, typed)
	plugins.Default(typed)
	return typed
}

// chargesOf returns what applying an item adds to a namespace that holds existing, which may be nil.
func chargesOf(item, existing *cluster.Item) []charge {
	var charges []charge
	if existing == nil && !item.Is(cluster.KindPod) {
		own := charge{object: &unstructured.Unstructured{}, resource: item.Resource, count: 1}
		if item.Is(cluster.KindService) {
			own.object = decodeInto[corev1.Service](item.Object.Content)
		} else if item.Is(cluster.KindClaim) {
			own.object = decodeInto[corev1.PersistentVolumeClaim](item.Object.Content)
		}
		charges = append(charges, own)
	}
	if item.Pods == nil || item.Custom || existing != nil && item.Is(cluster.KindPod) {
		return charges
	}
	count := item.Pods.Count
	if existing != nil && existing.Pods != nil {
		count = max(0, count-existing.Pods.Count)
	}
	if pod := podOf(item); pod != nil {
		pods := charge{OfPods, pod, corev1.SchemeGroupVersion.WithResource("pods"), count, item.Pods.Finite}
		if item.Is(cluster.KindPod) {
			pods.of = ""
		}
		charges = append(charges, pods)
	}
	for _, template := range item.Object.Get("spec", "volumeClaimTemplates").Items() {
		claim := decodeInto[corev1.PersistentVolumeClaim](template.Map())
		charges = append(charges, charge{"the claims", claim, corev1.SchemeGroupVersion.WithResource("persistentvolumeclaims"), count, false})
	}
	return charges
}

// denialBy returns the denial of a charge by a LimitRange or ResourceQuota, unless that comes too late to see it.
func (s *Step) denialBy(source Source, created charge, reason string) []Denial {
	denial := Denial{
		Rule: ruleid.Quota, Of: created.of, Reason: reason,
		By: source.Item.String(), Item: source.Item, Field: source.Item.Object.Get("spec"),
	}
	if there, _ := source.isInForceAt(s); !there {
		if created.of != OfPods {
			return nil
		}
		denial.doubt(finding.Race, "it is applied later, so the first pods may get through; their replacements will not")
	}
	if len(source.Item.Object.Unknown) > 0 {
		denial.doubt(finding.UnknownValue, "some of its values are not known offline")
	}
	if s.Item.Pods != nil && s.Run.peers.HasUnknownLimits(s.Namespace) {
		denial.doubt(finding.UnknownValue, "the defaults of a LimitRange are not known offline")
	}
	s.doubtAbsentPods(&denial)
	return []Denial{denial}
}

// appliesTo reports whether a LimitRange or ResourceQuota ever sees what a step creates.
func (s Source) appliesTo(step *Step, created charge) bool {
	there, _ := s.isInForceAt(step)
	return there || created.of == OfPods
}

func (s *Step) limitDenials(created charge, limits []Source) []Denial {
	ranges := make([]*corev1.LimitRange, len(limits))
	for i, source := range limits {
		ranges[i] = decodeInto[corev1.LimitRange](source.Item.Object.Content)
		if pod, ok := created.object.(*corev1.Pod); ok && source.appliesTo(s, created) {
			if err := plugins.ApplyLimitDefaults(ranges[i], pod); err != nil {
				return s.denialBy(source, created, err.Error())
			}
		}
	}
	var denials []Denial
	for i, source := range limits {
		if err := plugins.CheckLimits(ranges[i], created.object); err != nil {
			denials = append(denials, s.denialBy(source, created, err.Error())...)
		}
	}
	return denials
}

func (s *Step) quotaDenials(created charge, view *namespaceView) []Denial {
	var denials []Denial
	for _, source := range view.quotas {
		quota, fitted, err := spend(s.Run.quotaOf(source), created)
		if !created.passing && s.Outcome != Refused && !s.Item.HasUnknownUsage() {
			s.Run.quotas[source.Item] = quota
		}
		if err == nil {
			continue
		}
		reason := "it " + err.Error()
		if !errors.Is(err, plugins.ErrUnspecified) {
			if reason = "the quota is exceeded, " + err.Error(); fitted > 0 {
				reason = fmt.Sprintf("only %d of %d fit; then %s", fitted, created.count, reason)
			}
		}
		for _, denial := range s.denialBy(source, created, reason) {
			if errors.Is(err, plugins.ErrUnspecified) && !s.Run.Target.Complete {
				denial.doubt(finding.UnknownCluster, "the cluster may hold a LimitRange that gives defaults")
			}
			denials = append(denials, denial)
		}
	}
	return denials
}

// spend returns the quota after as many of the objects as fit, and why the next does not.
func spend(quota *plugins.Quota, created charge) (*plugins.Quota, int64, error) {
	if created.count == 0 {
		// Nothing is added, but the pods that replace the present ones must still be countable.
		if _, err := quota.Charge(created.object, created.resource); errors.Is(err, plugins.ErrUnspecified) {
			return quota, 0, err
		}
	}
	for fitted := range min(created.count, mostCharges) {
		after, err := quota.Charge(created.object, created.resource)
		if err != nil {
			return quota, fitted, err
		}
		quota = after
	}
	return quota, created.count, nil
}

// quotaOf returns a quota's running usage, which starts from what the cluster reports or shows.
func (r *Run) quotaOf(source Source) *plugins.Quota {
	if quota := r.quotas[source.Item]; quota != nil {
		return quota
	}
	var used corev1.ResourceList
	if held := r.state.Held.Last(source.Item.ID); held != nil {
		used = decodeInto[corev1.ResourceQuota](held.Object.Content).Status.Used
	}
	quota := plugins.NewQuota(decodeInto[corev1.ResourceQuota](source.Item.Object.Content).Spec, used)
	if used == nil {
		for _, created := range r.standingCharges(source.Item.Namespace) {
			quota, _, _ = spend(quota, created)
		}
	}
	r.quotas[source.Item] = quota
	return quota
}

// standingCharges returns what a namespace holds before the run: Kubernetes' own objects, and the cluster's workloads.
func (r *Run) standingCharges(namespace string) []charge {
	one := func(resource string) charge {
		return charge{object: &unstructured.Unstructured{}, resource: corev1.SchemeGroupVersion.WithResource(resource), count: 1}
	}
	charges := []charge{one("serviceaccounts")}
	if r.Target.Version >= rootCertificatesSince {
		charges = append(charges, one("configmaps"))
	}
	for _, workload := range r.state.Held.Workloads(namespace) {
		if !workload.Pods.Finite && !workload.Object.Get("metadata", "ownerReferences").Exists() {
			charges = append(charges, chargesOf(workload, nil)...)
		}
	}
	return charges
}
