package rehearsal

import (
	"maps"
	"reflect"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	"k8s.io/apiserver/pkg/authentication/user"

	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/apiserver/plugins"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/schemas"
)

// request returns the write that the applier makes, or nil if it makes none.
func (s *Step) request() *admission.Request {
	previous := s.Existing
	if earlier := s.Run.find(s.Index, s.Item.ID, func(source Source) bool { return source.Made == nil }); earlier.Standing == Met && earlier.Source.Step != s && !s.Stands() {
		previous = earlier.Source.Item
	}
	request := s.Run.creation(s.Item, s)
	if previous == nil || s.Recreates || s.Object.Name() == "" {
		return request
	}
	if s.SkipsExisting || s.Mode != apiserver.ServerSide && isUnchanged(s.Item, previous) {
		return nil
	}
	request.Update, request.OldLabels, request.OldObject = true, previous.Object.Labels(), s.Run.defaulted(previous, s)
	return request
}

// isUnchanged reports whether a client-side apply finds nothing to patch.
func isUnchanged(item, previous *cluster.Item) bool {
	applied := previous.Object.Content
	if text := previous.Object.Annotation(corev1.LastAppliedConfigAnnotation); text != "" {
		applied = nil
		if json.Unmarshal([]byte(text), &applied) != nil {
			return false
		}
	}
	for key, value := range item.Object.Content {
		if key != "metadata" && !reflect.DeepEqual(value, applied[key]) {
			return false
		}
	}
	annotations := previous.Object.Get("metadata", "annotations").TextMap()
	return isSubset(item.Object.Labels(), previous.Object.Labels()) && isSubset(item.Object.Get("metadata", "annotations").TextMap(), annotations)
}

func isSubset(part, whole map[string]string) bool {
	for key, value := range part {
		if whole[key] != value {
			return false
		}
	}
	return true
}

// creation returns the request that creates an item at a step, which may be nil.
func (r *Run) creation(item *cluster.Item, at *Step) *admission.Request {
	request := r.newRequest(item.Object.GVK(), item.Resource, item.Namespace, at)
	request.Name, request.Labels, request.Object = item.Name, item.Object.Labels(), r.defaulted(item, at)
	request.Unknown.Labels, request.Unknown.Object = item.IsPartlyUnknown("metadata", "labels"), len(item.Object.Unknown) > 0
	if item.Is(cluster.KindNamespace) {
		request.Unknown.Namespace = request.Unknown.Labels || item.HasUnknownName()
		request.Labels = r.withNameLabel(request.Labels, item.Name)
		request.Namespace, request.NamespaceLabels = item.Name, request.Labels
	}
	if step := r.StepOf(item); step != nil && step.Definition != nil {
		for _, version := range cluster.ServedVersions(step.Definition) {
			request.Equivalents = append(request.Equivalents, item.Resource.GroupResource().WithVersion(version))
		}
	}
	return request
}

func (r *Run) defaulted(item *cluster.Item, at *Step) func() runtime.Object {
	request := apiserver.Request{Object: item.Object, Namespace: item.Namespace, Mode: apiserver.Create}
	if at != nil && at.Item.GroupKind() == item.GroupKind() {
		request.Definition, request.Mode = at.Definition, at.Mode
	}
	return sync.OnceValue(func() runtime.Object { return r.Target.Server.Defaulted(request) })
}

// madeRequest returns the request by which a controller creates an object.
func (r *Run) madeRequest(id cluster.ID, labels map[string]string, at *Step) *admission.Request {
	kind := id.GroupKind().WithVersion("v1")
	request := r.newRequest(kind, kind.GroupVersion().WithResource(cluster.ResourceOf(id.GroupKind())), id.Namespace, at)
	request.Name, request.Labels = id.Name, labels
	request.User = accountUser(cluster.CoreID(cluster.KindServiceAccount, cluster.SystemNamespace, "replicaset-controller"))
	if id.Kind == cluster.KindServiceAccount {
		request.Object = func() runtime.Object {
			return &corev1.ServiceAccount{TypeMeta: typeMeta(kind), ObjectMeta: metav1.ObjectMeta{Namespace: id.Namespace, Name: id.Name}}
		}
	}
	return request
}

func accountUser(account cluster.ID) user.Info {
	return &user.DefaultInfo{
		Name:   serviceaccount.MakeUsername(account.Namespace, account.Name),
		Groups: append(serviceaccount.MakeGroupNames(account.Namespace), user.AllAuthenticated),
	}
}

func typeMeta(kind schema.GroupVersionKind) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind}
}

// podRequests returns what controllers write on the way from a workload to its pods, the pod last.
func (r *Run) podRequests(workload *cluster.Item, at *Step) []*admission.Request {
	if workload.Is(cluster.KindPod) {
		return nil
	}
	var requests []*admission.Request
	for _, kind := range workload.Pods.Between {
		requests = append(requests, r.madeRequest(cluster.NewID(kind.GroupKind(), workload.Namespace, ""), workload.Pods.Labels, at))
	}
	pod := r.madeRequest(cluster.CoreID(cluster.KindPod, workload.Namespace, ""), workload.Pods.Labels, at)
	pod.Object = sync.OnceValue(func() runtime.Object {
		if made := podOf(workload); made != nil {
			return made
		}
		return nil
	})
	requests = append(requests, pod)
	for _, request := range requests {
		request.Unknown.Labels, request.Unknown.Object = !workload.KnowsPodLabels(), len(workload.Object.Unknown) > 0
	}
	return requests
}

// podOf returns a pod of a workload as the server would default it, or nil if it does not decode.
func podOf(workload *cluster.Item) *corev1.Pod {
	var template corev1.PodTemplateSpec
	if runtime.DefaultUnstructuredConverter.FromUnstructured(workload.Pods.Template.Map(), &template) != nil {
		return nil
	}
	pod := &corev1.Pod{TypeMeta: typeMeta(corev1.SchemeGroupVersion.WithKind(cluster.KindPod)), ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace, pod.Spec.ServiceAccountName = workload.Namespace, workload.Account().Name
	if !workload.Is(cluster.KindPod) {
		owner := workload.Object.GVK()
		if between := workload.Pods.Between; len(between) > 0 && between[0].Kind != "ControllerRevision" {
			owner = between[0]
		}
		pod.GenerateName, pod.Name = workload.Name+"-", workload.Name+"-0"
		pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(&metav1.ObjectMeta{Name: workload.Name}, owner)}
	}
	plugins.Default(pod)
	return pod
}

func (r *Run) newRequest(kind schema.GroupVersionKind, resource schema.GroupVersionResource, namespace string, at *Step) *admission.Request {
	request := &admission.Request{Kind: kind, Resource: resource, Namespace: namespace}
	request.Equivalents = equivalentResources(r.Target.Version)[cluster.NewID(kind.GroupKind(), "", "")]
	if namespace != "" {
		view := r.namespaceAt(namespace, at)
		request.NamespaceLabels, request.NamespaceUnknown = view.labels, view.unknown
		request.Unknown.Namespace = view.hasUnknowns || cluster.IsPlaceholder(namespace)
	}
	return request
}

var equivalentsByVersion sync.Map

// equivalentResources returns, for each built-in kind, the resources at which a release serves it.
func equivalentResources(version schemas.Version) map[cluster.ID][]schema.GroupVersionResource {
	stored, _ := equivalentsByVersion.Load(version)
	resources, ok := stored.(map[cluster.ID][]schema.GroupVersionResource)
	if ok {
		return resources
	}
	resources = map[cluster.ID][]schema.GroupVersionResource{}
	for _, kind := range schemas.For(version).Kinds() {
		if id := cluster.NewID(kind.GroupKind(), "", ""); kind.Served {
			resources[id] = append(resources[id], kind.GroupVersion().WithResource(kind.Resource))
		}
	}
	equivalentsByVersion.Store(version, resources)
	return resources
}

// nameLabelSince is the first release that labels every namespace with its name.
const nameLabelSince schemas.Version = 21

func (r *Run) withNameLabel(labels map[string]string, name string) map[string]string {
	labelled := map[string]string{}
	maps.Copy(labelled, labels)
	if r.Target.Version >= nameLabelSince {
		labelled[corev1.LabelMetadataName] = name
	}
	return labelled
}
