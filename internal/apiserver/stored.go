package apiserver

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"time"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/batch"
	"k8s.io/kubernetes/pkg/apis/core"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// isSaved tells the output of kubectl get from a manifest that was once applied.
func isSaved(object *manifest.Object) bool {
	return len(object.Get("status").Map()) > 0 || slices.ContainsFunc(
		[]string{"uid", "resourceVersion", "creationTimestamp", "managedFields"},
		func(name string) bool { return object.Get("metadata", name).Exists() })
}

// storedObject returns the existing object as the server holds it, or nil if that cannot be told.
func (t *trial) storedObject(sent map[string]any) runtime.Object {
	existing := t.request.Existing
	kind, content := t.kind, existing.Content
	if _, isTyped := kind.codec.(typedCodec); isTyped {
		kind = t.server.endpointFor(Request{Object: existing})
	} else if existing.GVK() != kind.gvk {
		if t.request.Definition == nil || t.request.Definition.Get("spec", "conversion", "strategy").Text() == "Webhook" {
			return nil
		}
		content = maps.Clone(content)
		content["apiVersion"] = t.request.Object.APIVersion()
	}
	reader := newTrial(t.server, Request{Object: existing, Namespace: t.namespace(), Lenient: true}, kind)
	old, errOld := kind.codec.decode(reader.screen(content))
	object, errNew := t.kind.codec.decode(sent)
	if errOld != nil || errNew != nil || kind.strategy == nil || reflect.TypeOf(old) != reflect.TypeOf(object) {
		return nil
	}
	if secret, ok := old.(*core.Secret); ok {
		unblank(secret, object.(*core.Secret), existing)
	} else if reader.isStub(old.DeepCopyObject()) {
		return nil
	}
	for _, path := range existing.Unknown {
		t.unknown = append(t.unknown, unknownValue{path: path})
	}
	reader.settle(old)
	return old
}

// isStub reports whether the object is written only to say that it exists, with no more than a name.
func (t *trial) isStub(object runtime.Object) bool {
	return !t.request.Object.Get("spec").Exists() &&
		slices.ContainsFunc(t.createErrors(object), func(err *field.Error) bool { return err.Type == field.ErrorTypeRequired })
}

// unblank takes the values that were left out of a saved Secret to be those that are sent.
func unblank(old, sent *core.Secret, saved *manifest.Object) {
	keys := slices.Concat(saved.Get("data").Keys(), saved.Get("stringData").Keys())
	if len(keys) == 0 {
		old.Data = maps.Clone(sent.Data)
	}
	for _, key := range keys {
		if old.Data == nil {
			old.Data = map[string][]byte{}
		}
		if len(old.Data[key]) == 0 {
			old.Data[key] = sent.Data[key]
		}
	}
}

// settle gives an existing object what the server and its controllers would have by now.
func (t *trial) settle(old runtime.Object) {
	accessor, err := meta.Accessor(old)
	if err != nil {
		return
	}
	uid := cmp.Or(accessor.GetUID(), generatedUID(old), placeholderUID)
	accessor.SetUID(uid)
	accessor.SetNamespace(t.namespace())
	accessor.SetResourceVersion("1")
	accessor.SetManagedFields(nil)
	accessor.SetCreationTimestamp(metav1.NewTime(time.Unix(1, 0).UTC()))
	hasStatus := len(t.request.Object.Get("status").Map()) > 0
	if job, isJob := old.(*batch.Job); isJob {
		status := job.Status
		t.kind.strategy.PrepareForCreate(t.kind.context, old)
		job.Status = status
	} else if !hasStatus {
		t.kind.strategy.PrepareForCreate(t.kind.context, old)
	}
	switch typed := old.(type) {
	case *core.Service:
		allocate(typed, nil)
	case *core.Pod:
		admit(typed)
	case *core.PersistentVolumeClaim:
		if !hasStatus {
			typed.Status = core.PersistentVolumeClaimStatus{Phase: core.ClaimBound, Capacity: typed.Spec.Resources.Requests.DeepCopy()}
		}
	case *apiextensions.CustomResourceDefinition:
		if len(typed.Status.Conditions) == 0 {
			typed.Status.Conditions = []apiextensions.CustomResourceDefinitionCondition{{Type: apiextensions.Established, Status: apiextensions.ConditionTrue}}
		}
	}
}

// generatedUID returns the uid that a Job's selector tells of.
func generatedUID(object runtime.Object) types.UID {
	job, ok := object.(*batch.Job)
	if !ok || job.Spec.Selector == nil {
		return ""
	}
	labels := job.Spec.Selector.MatchLabels
	return types.UID(cmp.Or(labels[batch.ControllerUidLabel], labels[batch.LegacyControllerUidLabel]))
}
