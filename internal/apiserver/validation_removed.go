package apiserver

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/apps"
	"k8s.io/kubernetes/pkg/apis/autoscaling"
	"k8s.io/kubernetes/pkg/apis/batch"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/apis/flowcontrol"
	"k8s.io/kubernetes/pkg/apis/networking"
	"k8s.io/kubernetes/pkg/apis/storage"

	"github.com/slipway-lint/slipway/schemas"
)

// removedValidation collects what the target release refuses and the linked one allows. Each check
// names the first release that allows the value by default.
type removedValidation struct {
	release schemas.Version
	errs    field.ErrorList
}

// lazyPath builds a path only for an error, since nearly every check passes.
type lazyPath func() *field.Path

func (t *trial) removedValidationErrors(object runtime.Object) field.ErrorList {
	v := &removedValidation{release: t.kind.release}
	spec := field.NewPath("spec")
	if template, path := templateOf(object); template != nil {
		v.podSpec(&template.Spec, field.NewPath(path, "spec"))
		if isReplicated(object) {
			v.sharedDisks(template.Spec.Volumes, field.NewPath(path, "spec", "volumes"))
		}
	}
	switch typed := object.(type) {
	case *core.Pod:
		v.podSpec(&typed.Spec, spec)
	case *core.PodTemplate:
		v.podSpec(&typed.Template.Spec, field.NewPath("template", "spec"))
	case *core.Service:
		v.service(typed)
	case *core.PersistentVolumeClaim:
		v.accessModes(typed.Spec.AccessModes, spec)
	case *core.PersistentVolume:
		v.accessModes(typed.Spec.AccessModes, spec)
		v.driverSecrets(typed.Spec.CSI)
	case *core.ReplicationController:
		if prefix := typed.GenerateName; prefix != "" && len(apivalidation.NameIsDNSSubdomain(prefix, true)) > 0 {
			v.refuse(35, field.NewPath("metadata", "generateName"), prefix, "must start a DNS name, even beside a name")
		}
	case *batch.CronJob:
		if strings.Contains(typed.Spec.Schedule, "TZ=") {
			v.refuse(22, spec.Child("schedule"), typed.Spec.Schedule, "may not name a time zone")
		}
	case *core.ResourceQuota:
		v.quota(&typed.Spec)
	case *flowcontrol.PriorityLevelConfiguration:
		if limited := typed.Spec.Limited; limited != nil && limited.NominalConcurrencyShares == 0 {
			v.refuse(30, spec.Child("limited", "nominalConcurrencyShares"), 0, "must be positive")
		}
	case *networking.Ingress:
		v.ingress(typed)
	case *autoscaling.HorizontalPodAutoscaler:
		if least := typed.Spec.MinReplicas; least != nil && *least == 0 && !t.hasGate("HPAScaleToZero") {
			v.refuse(37, spec.Child("minReplicas"), 0, "must be at least 1, unless the feature gate HPAScaleToZero is on")
		}
	}
	return v.errs
}

func (v *removedValidation) refuse(allowedSince schemas.Version, path *field.Path, value any, reason string) {
	if v.release < allowedSince {
		v.errs = append(v.errs, field.Invalid(path, value, fmt.Sprintf("before Kubernetes %s, it %s", allowedSince, reason)))
	}
}

func (v *removedValidation) service(service *core.Service) {
	spec := field.NewPath("spec")
	v.serviceName(service.Name, func() *field.Path { return field.NewPath("metadata", "name") })
	v.serviceName(service.GenerateName, func() *field.Path { return field.NewPath("metadata", "generateName") })
	if policy := service.Spec.ExternalTrafficPolicy; policy == core.ServiceExternalTrafficPolicyLocal && service.Spec.Type == core.ServiceTypeClusterIP && len(service.Spec.ExternalIPs) > 0 { //nolint:staticcheck // Manifests still set the deprecated field.
		v.refuse(29, spec.Child("externalTrafficPolicy"), policy, "may be set only where `type` is NodePort or LoadBalancer")
	}
	if choice := service.Spec.TrafficDistribution; choice != nil && strings.HasPrefix(*choice, "PreferSame") {
		v.refuse(34, spec.Child("trafficDistribution"), *choice, "must be PreferClose")
	}
	for i, port := range service.Spec.Ports {
		if port.AppProtocol != nil {
			v.refuse(19, spec.Child("ports").Index(i).Child("appProtocol"), *port.AppProtocol, "may not be set")
		}
		const kubeletPort = 10250
		switch {
		case service.Spec.Type != core.ServiceTypeLoadBalancer:
		case port.Port == kubeletPort:
			v.refuse(33, spec.Child("ports").Index(i).Child("port"), port.Port, "may not be the kubelet's port on a load balancer")
		case port.Protocol != service.Spec.Ports[0].Protocol:
			v.refuse(24, spec.Child("ports").Index(i).Child("protocol"), port.Protocol, "must be the same for all ports of a load balancer")
		}
	}
}

func (v *removedValidation) serviceName(name string, path lazyPath) {
	if name != "" && '0' <= name[0] && name[0] <= '9' {
		v.refuse(36, path(), name, "must start with a letter")
	}
}

func (v *removedValidation) ingress(ingress *networking.Ingress) {
	backend := func(backend *networking.IngressBackend, path *field.Path) {
		if backend != nil && backend.Service != nil {
			v.serviceName(backend.Service.Name, func() *field.Path { return path.Child("service", "name") })
		}
	}
	const classKey = "kubernetes.io/ingress.class"
	if class, ok := ingress.Annotations[classKey]; ok && ingress.Spec.IngressClassName != nil && *ingress.Spec.IngressClassName == class {
		v.refuse(27, field.NewPath("metadata", "annotations").Key(classKey), class, "may not be set beside spec.ingressClassName")
	}
	backend(ingress.Spec.DefaultBackend, field.NewPath("spec", "defaultBackend"))
	for i, rule := range ingress.Spec.Rules {
		for j := 0; rule.HTTP != nil && j < len(rule.HTTP.Paths); j++ {
			backend(&rule.HTTP.Paths[j].Backend, field.NewPath("spec", "rules").Index(i).Child("http", "paths").Index(j).Child("backend"))
		}
	}
}

func (v *removedValidation) accessModes(modes []core.PersistentVolumeAccessMode, spec *field.Path) {
	for i, mode := range modes {
		if mode == core.ReadWriteOncePod {
			v.refuse(27, spec.Child("accessModes").Index(i), mode, "must be ReadWriteOnce, ReadOnlyMany or ReadWriteMany")
		}
	}
}

func (v *removedValidation) driverSecrets(source *core.CSIPersistentVolumeSource) {
	if source == nil {
		return
	}
	for name, secret := range map[string]*core.SecretReference{
		"controllerPublishSecretRef": source.ControllerPublishSecretRef,
		"controllerExpandSecretRef":  source.ControllerExpandSecretRef,
		"nodePublishSecretRef":       source.NodePublishSecretRef,
	} {
		if secret != nil && secret.Name != "" && len(apivalidation.NameIsDNSLabel(secret.Name, false)) > 0 {
			v.refuse(27, field.NewPath("spec", "csi", name, "name"), secret.Name, "must be a DNS label, without dots")
		}
	}
}

func (v *removedValidation) quota(spec *core.ResourceQuotaSpec) {
	for scope, since := range map[core.ResourceQuotaScope]schemas.Version{
		core.ResourceQuotaScopeCrossNamespacePodAffinity: 22,
		core.ResourceQuotaScopeVolumeAttributesClass:     33,
	} {
		selects := spec.ScopeSelector != nil && slices.ContainsFunc(spec.ScopeSelector.MatchExpressions,
			func(selector core.ScopedResourceSelectorRequirement) bool { return selector.ScopeName == scope })
		if selects {
			v.refuse(since, field.NewPath("spec", "scopeSelector", "matchExpressions", "scopeName"), scope, "is no scope")
		} else if slices.Contains(spec.Scopes, scope) {
			v.refuse(since, field.NewPath("spec", "scopes"), scope, "is no scope")
		}
	}
}

func isReplicated(object runtime.Object) bool {
	switch typed := object.(type) {
	case *apps.Deployment:
		return typed.Spec.Replicas > 1
	case *apps.ReplicaSet:
		return typed.Spec.Replicas > 1
	case *apps.DaemonSet:
		return true
	}
	return false
}

// removedUpdateValidationErrors returns the changes that the target release refuses and the linked one allows.
func (t *trial) removedUpdateValidationErrors(object, old runtime.Object) field.ErrorList {
	v := &removedValidation{release: t.kind.release}
	switch typed := object.(type) {
	case *apps.StatefulSet:
		if limit := typed.Spec.RevisionHistoryLimit; !equality.Semantic.DeepEqual(limit, old.(*apps.StatefulSet).Spec.RevisionHistoryLimit) {
			v.refuse(33, field.NewPath("spec", "revisionHistoryLimit"), limit, "is immutable")
		}
	case *storage.CSIDriver:
		before, after := old.(*storage.CSIDriver).Spec, typed.Spec
		if !equality.Semantic.DeepEqual(before.PodInfoOnMount, after.PodInfoOnMount) {
			v.refuse(30, field.NewPath("spec", "podInfoOnMount"), after.PodInfoOnMount, "is immutable")
		}
		if !equality.Semantic.DeepEqual(before.FSGroupPolicy, after.FSGroupPolicy) {
			v.refuse(30, field.NewPath("spec", "fsGroupPolicy"), after.FSGroupPolicy, "is immutable")
		}
	case *batch.Job:
		before, after := &old.(*batch.Job).Spec.Template, &typed.Spec.Template
		if equality.Semantic.DeepEqual(before, after) || old.(*batch.Job).Spec.Suspend == nil || !*old.(*batch.Job).Spec.Suspend {
			break
		}
		path := field.NewPath("spec", "template")
		v.refuse(23, path, nil, "is immutable, even in a suspended Job")
		if !equality.Semantic.DeepEqual(before.Spec.Containers, after.Spec.Containers) {
			v.refuse(36, path.Child("spec", "containers"), nil, "is immutable, even in a suspended Job")
		}
		rest := before.ObjectMeta
		if rest.Labels, rest.Annotations = after.Labels, after.Annotations; !equality.Semantic.DeepEqual(rest, after.ObjectMeta) {
			v.refuse(36, path.Child("metadata"), nil, "is immutable but for its labels and annotations, even in a suspended Job")
		}
	}
	return v.errs
}
