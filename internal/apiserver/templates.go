package apiserver

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	podutil "k8s.io/kubernetes/pkg/api/pod"
	"k8s.io/kubernetes/pkg/apis/apps"
	"k8s.io/kubernetes/pkg/apis/batch"
	"k8s.io/kubernetes/pkg/apis/core"
	corevalidation "k8s.io/kubernetes/pkg/apis/core/validation"
	"k8s.io/kubernetes/pkg/registry/core/pod"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// templateOf returns the template from which a workload's controller makes pods, and its path.
func templateOf(object runtime.Object) (*core.PodTemplateSpec, string) {
	const usual = "spec.template"
	switch typed := object.(type) {
	case *apps.Deployment:
		return &typed.Spec.Template, usual
	case *apps.StatefulSet:
		return &typed.Spec.Template, usual
	case *apps.DaemonSet:
		return &typed.Spec.Template, usual
	case *apps.ReplicaSet:
		return &typed.Spec.Template, usual
	case *core.ReplicationController:
		return typed.Spec.Template, usual
	case *batch.Job:
		return &typed.Spec.Template, usual
	case *batch.CronJob:
		return &typed.Spec.JobTemplate.Spec.Template, "spec.jobTemplate.spec.template"
	}
	return nil, ""
}

// admit does the part of admission that a pod's validation relies on.
func admit(pod *core.Pod) {
	if pod.Spec.ServiceAccountName == "" {
		pod.Spec.ServiceAccountName, pod.Spec.DeprecatedServiceAccount = "default", "default" //nolint:staticcheck // Defaulting keeps the two fields equal.
	}
}

// checkTemplates reports what the server lets through in a template and refuses in what is made of it.
func (t *trial) checkTemplates(object runtime.Object) {
	template, path := templateOf(object)
	if template == nil {
		return
	}
	var errs field.ErrorList
	switch typed := object.(type) {
	case *batch.CronJob:
		errs = templateMetadataErrors(&typed.Spec.JobTemplate.ObjectMeta, field.NewPath("spec", "jobTemplate", "metadata"))
	case *apps.StatefulSet:
		t.checkRevisionLabel(typed.Name)
		for i := range typed.Spec.VolumeClaimTemplates {
			at := field.NewPath("spec", "volumeClaimTemplates").Index(i).Child("metadata")
			errs = append(errs, templateMetadataErrors(&typed.Spec.VolumeClaimTemplates[i].ObjectMeta, at)...)
		}
	}
	if mayFailAsPod(template) && !slices.ContainsFunc(t.faults, func(f fault) bool { return f.outcome == barren }) {
		errs = append(errs, t.podErrors(object, template, path)...)
	}
	for _, found := range t.faultsFrom(errs) {
		if found.outcome == refused {
			found.outcome = barren
		}
		if !slices.ContainsFunc(t.faults, func(f fault) bool { return f.outcome != harmless && samePath(f.path, found.path) }) {
			t.add(found)
		}
	}
}

func templateMetadataErrors(metadata *metav1.ObjectMeta, path *field.Path) field.ErrorList {
	return append(metavalidation.ValidateLabels(metadata.Labels, path.Child("labels")),
		apivalidation.ValidateAnnotations(metadata.Annotations, path.Child("annotations"))...)
}

// checkRevisionLabel reports a StatefulSet whose name and revision hash do not fit in a label. The
// hash has ten characters at most, and fewer than eight once in four hundred times.
func (t *trial) checkRevisionLabel(name string) {
	const longestSafe, longestLikely, longestLabel = 52, 54, 63
	path := manifest.NewPath("metadata", "name")
	if len(name) <= longestSafe || len(name) > longestLabel || t.isUnknown(path) {
		return
	}
	found := fault{
		rule: ruleid.InvalidValue, outcome: barren, path: path,
		problem: fmt.Sprintf("%s has %d characters, which with a revision's hash is too long for its pods' controller-revision-hash label",
			t.subject(path, name), len(name)),
		remedy: fmt.Sprintf("Use a name of %d characters at most.", longestSafe),
	}
	if len(name) <= longestLikely {
		found = found.doubted(finding.UnknownValue, "the hash is not known offline")
		found.problem += ", unless the hash happens to be short"
	}
	t.add(found)
}

// mayFailAsPod reports whether a template uses anything that is defaulted or validated only in a
// pod. Most use none, and are spared a second validation.
func mayFailAsPod(template *core.PodTemplateSpec) bool {
	spec := &template.Spec
	if spec.HostNetwork || spec.NodeName != "" || spec.Resources != nil || len(template.Finalizers) > 0 {
		return true
	}
	for key := range template.Annotations {
		if strings.Contains(key, ".security.") {
			return true
		}
	}
	padded := func(container core.Container) bool { return strings.TrimSpace(container.Image) != container.Image }
	return slices.ContainsFunc(spec.Containers, padded) || slices.ContainsFunc(spec.InitContainers, padded) ||
		slices.ContainsFunc(spec.Volumes, func(volume core.Volume) bool { return volume.Image != nil }) ||
		slices.ContainsFunc(spec.TopologySpreadConstraints, func(c core.TopologySpreadConstraint) bool { return len(c.MatchLabelKeys) > 0 }) ||
		spec.Affinity != nil && (spec.Affinity.PodAffinity != nil || spec.Affinity.PodAntiAffinity != nil)
}

// podErrors validates the pod that a template makes, and gives the errors the template's paths.
func (t *trial) podErrors(owner runtime.Object, template *core.PodTemplateSpec, path string) field.ErrorList {
	template = template.DeepCopy()
	made := &core.Pod{Spec: template.Spec, ObjectMeta: metav1.ObjectMeta{
		Name: "pod", Namespace: metav1.NamespaceDefault,
		Labels: template.Labels, Annotations: template.Annotations, Finalizers: template.Finalizers,
	}}
	if set, ok := owner.(*apps.StatefulSet); ok {
		made.Spec.Hostname, made.Spec.Subdomain, made.Spec.Volumes = "", "", volumesOf(set)
	}
	versioned := &corev1.Pod{}
	if legacyscheme.Scheme.Convert(made, versioned, nil) != nil {
		return nil
	}
	legacyscheme.Scheme.Default(versioned)
	if legacyscheme.Scheme.Convert(versioned, made, nil) != nil {
		return nil
	}
	admit(made)
	pod.Strategy.PrepareForCreate(t.kind.context, made)
	errs := pod.Strategy.Validate(t.kind.context, made)
	for _, err := range errs {
		err.Field = path + "." + err.Field
	}
	return orderVolumeErrors(errs, owner)
}

// volumesOf returns the volumes of a StatefulSet's pods: its own, in their places, and then its claims'.
func volumesOf(set *apps.StatefulSet) []core.Volume {
	volumes := slices.Clone(set.Spec.Template.Spec.Volumes)
	for _, claim := range set.Spec.VolumeClaimTemplates {
		source := core.VolumeSource{PersistentVolumeClaim: &core.PersistentVolumeClaimVolumeSource{ClaimName: "claim"}}
		if i := slices.IndexFunc(volumes, func(volume core.Volume) bool { return volume.Name == claim.Name }); i >= 0 {
			volumes[i].VolumeSource = source
		} else {
			volumes = append(volumes, core.Volume{Name: claim.Name, VolumeSource: source})
		}
	}
	return volumes
}

// orderVolumeErrors mends the paths of a StatefulSet's volume errors. The server validates a list
// that starts with the claims, in no fixed order.
func orderVolumeErrors(errs field.ErrorList, object runtime.Object) field.ErrorList {
	const volumes = "spec.template.spec.volumes"
	set, ok := object.(*apps.StatefulSet)
	isOfVolume := func(err *field.Error) bool { return strings.HasPrefix(err.Field, volumes+"[") }
	if !ok || len(set.Spec.VolumeClaimTemplates) == 0 || !slices.ContainsFunc(errs, isOfVolume) {
		return errs
	}
	template := &set.Spec.Template
	options := podutil.GetValidationOptionsFromPodTemplate(template, nil)
	_, own := corevalidation.ValidateVolumes(volumesOf(set)[:len(template.Spec.Volumes)], nil, field.NewPath(volumes), options)
	errs = append(slices.DeleteFunc(errs, isOfVolume), own...)
	for i, claim := range set.Spec.VolumeClaimTemplates {
		path := field.NewPath("spec", "volumeClaimTemplates").Index(i).Child("metadata", "name")
		if claim.Name == "" {
			errs = append(errs, field.Required(path, ""))
		} else {
			errs = append(errs, corevalidation.ValidateDNS1123Label(claim.Name, path)...)
		}
	}
	return errs
}
