package apiserver

import (
	"maps"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	crdvalidation "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// successorOf returns the version whose Go types stand in for those that Kubernetes has deleted.
func successorOf(gvk schema.GroupVersionKind) schema.GroupVersionKind {
	switch gvk.GroupVersion().String() {
	case "autoscaling/v2beta1", "autoscaling/v2beta2":
		gvk.Version = "v2"
	case "batch/v2alpha1", "flowcontrol.apiserver.k8s.io/v1alpha1":
		gvk.Version = "v1beta1"
	case "scheduling.k8s.io/v1alpha1", "coordination.k8s.io/v1beta1":
		if gvk.Kind == "PriorityClass" || gvk.Kind == "Lease" {
			gvk.Version = "v1"
		}
	}
	return gvk
}

// translate rewrites the metrics of an autoscaling/v2beta1 autoscaler, which its successor nests otherwise.
func translate(gvk schema.GroupVersionKind, content map[string]any) map[string]any {
	if gvk.Version != "v2beta1" || gvk.Group != "autoscaling" {
		return content
	}
	content = runtime.DeepCopyJSON(content)
	delete(content, "status")
	spec, _ := content["spec"].(map[string]any)
	metrics, _ := spec["metrics"].([]any)
	for _, item := range metrics {
		metric, _ := item.(map[string]any)
		for _, value := range metric {
			if source, ok := value.(map[string]any); ok {
				maps.Copy(source, metricSource(source))
			}
		}
	}
	return content
}

func metricSource(old map[string]any) map[string]any {
	average := old["targetAverageValue"]
	if average == nil {
		average = old["averageValue"]
	}
	return map[string]any{
		"describedObject": old["target"],
		"metric":          map[string]any{"name": old["metricName"]},
		"target": map[string]any{
			"type":               "AverageValue",
			"value":              old["targetValue"],
			"averageValue":       average,
			"averageUtilization": old["targetAverageUtilization"],
		},
	}
}

// betaCRDErrors validates a v1beta1 CRD. The laxer rules of that version live on as what an update
// may keep, so the spec is validated as an update of itself, and only the name as that of a new CRD.
func (t *trial) betaCRDErrors(crd *apiextensions.CustomResourceDefinition) field.ErrorList {
	stored := *crd
	stored.ResourceVersion = "1"
	errs := crdvalidation.ValidateCustomResourceDefinitionUpdate(t.kind.context, &stored, &stored)
	named := &apiextensions.CustomResourceDefinition{ObjectMeta: crd.ObjectMeta}
	named.Spec.Group, named.Spec.Names = crd.Spec.Group, crd.Spec.Names
	for _, err := range crdvalidation.ValidateCustomResourceDefinition(t.kind.context, named) {
		if err.Field == "metadata.name" {
			errs = append(errs, err)
		}
	}
	return errs
}
