package plugins

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/kubernetes/pkg/apis/core"
	coredefaults "k8s.io/kubernetes/pkg/apis/core/v1"
	"k8s.io/kubernetes/plugin/pkg/admission/limitranger"
)

// Default fills in what the server would for a pod, claim, Service or LimitRange.
func Default(object runtime.Object) {
	switch typed := object.(type) {
	case *corev1.Pod:
		coredefaults.SetObjectDefaults_Pod(typed)
	case *corev1.PersistentVolumeClaim:
		coredefaults.SetObjectDefaults_PersistentVolumeClaim(typed)
	case *corev1.Service:
		coredefaults.SetObjectDefaults_Service(typed)
	case *corev1.LimitRange:
		coredefaults.SetObjectDefaults_LimitRange(typed)
	}
}

// ApplyLimitDefaults gives a pod the requests and limits that a LimitRange sets by default.
func ApplyLimitDefaults(limits *corev1.LimitRange, pod *corev1.Pod) error {
	var internal core.Pod
	if err := coredefaults.Convert_v1_Pod_To_core_Pod(pod, &internal, nil); err != nil {
		return err
	}
	if err := limitranger.PodMutateLimitFunc(limits, &internal); err != nil {
		return err
	}
	if err := coredefaults.Convert_core_Pod_To_v1_Pod(&internal, pod, nil); err != nil {
		return err
	}
	// The server validates the pod after this, and a default limit may lie below the pod's own request.
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		for _, name := range slices.Sorted(maps.Keys(container.Resources.Limits)) {
			request, limit := container.Resources.Requests[name], container.Resources.Limits[name]
			if request.Cmp(limit) > 0 {
				return fmt.Errorf("container %q requests %s of %s, above the default limit of %s", container.Name, &request, name, &limit)
			}
		}
	}
	return nil
}

// CheckLimits holds a pod or a claim against a LimitRange.
func CheckLimits(limits *corev1.LimitRange, object runtime.Object) error {
	switch typed := object.(type) {
	case *corev1.Pod:
		var internal core.Pod
		if err := coredefaults.Convert_v1_Pod_To_core_Pod(typed, &internal, nil); err != nil {
			return err
		}
		return limitranger.PodValidateLimitFunc(limits, &internal)
	case *corev1.PersistentVolumeClaim:
		var internal core.PersistentVolumeClaim
		if err := coredefaults.Convert_v1_PersistentVolumeClaim_To_core_PersistentVolumeClaim(typed, &internal, nil); err != nil {
			return err
		}
		return limitranger.PersistentVolumeClaimValidateLimitFunc(limits, &internal)
	}
	return nil
}
