package plugins

import (
	"errors"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/resourcequota"
	quota "k8s.io/apiserver/pkg/quota/v1"
	"k8s.io/apiserver/pkg/quota/v1/generic"
	evaluators "k8s.io/kubernetes/pkg/quota/v1/evaluator/core"
	"k8s.io/utils/clock"
)

// Quota is a ResourceQuota with its running usage.
type Quota struct{ state corev1.ResourceQuota }

// NewQuota starts a quota from the usage given, as the quota controller would.
func NewQuota(spec corev1.ResourceQuotaSpec, used corev1.ResourceList) *Quota {
	status := corev1.ResourceQuotaStatus{Hard: spec.Hard, Used: corev1.ResourceList{}}
	for name := range spec.Hard {
		status.Used[name] = resource.Quantity{}
	}
	status.Used = quota.Add(status.Used, used)
	return &Quota{corev1.ResourceQuota{Spec: spec, Status: status}}
}

// ErrUnspecified is wrapped by the refusal of a pod that lacks a request or limit which the quota counts.
var ErrUnspecified = errors.New("must specify")

type refusal struct {
	text  string
	cause error
}

func (r refusal) Error() string { return r.text }
func (r refusal) Unwrap() error { return r.cause }

// Charge returns the quota after one more object is created, or why the object is refused.
func (q *Quota) Charge(object runtime.Object, kind schema.GroupVersionResource) (*Quota, error) {
	attributes := admission.NewAttributesRecord(object, nil, schema.GroupVersionKind{}, "", "", kind, "", admission.Create, nil, false, nil)
	after, err := resourcequota.CheckRequest([]corev1.ResourceQuota{q.state}, attributes, evaluatorFor(kind.GroupResource()), nil)
	if err == nil {
		return &Quota{after[0]}, nil
	}
	// The text opens with the names of the object and the quota, which the caller words itself.
	text := err.Error()
	if at := strings.Index(text, ErrUnspecified.Error()); at >= 0 {
		return nil, refusal{text[at:], ErrUnspecified}
	}
	return nil, refusal{text: text[max(0, strings.Index(text, "requested:")):]}
}

func evaluatorFor(kind schema.GroupResource) quota.Evaluator {
	var alias corev1.ResourceName
	if kind.Group == "" {
		switch alias = corev1.ResourceName(kind.Resource); alias {
		case corev1.ResourcePods:
			return evaluators.NewPodEvaluator(nil, clock.RealClock{})
		case corev1.ResourceServices:
			return evaluators.NewServiceEvaluator(nil)
		case corev1.ResourcePersistentVolumeClaims:
			return evaluators.NewPersistentVolumeClaimEvaluator(nil)
		}
	}
	return generic.NewObjectCountEvaluator(kind, nil, alias)
}
