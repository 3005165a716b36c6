package apiserver

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/autoscaling"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/apis/networking"

	"github.com/slipway-lint/slipway/schemas"
)

// former collects what the target release refuses and the linked one allows. Each check names the
// first release that allows the value by default.
type former struct {
	release schemas.Version
	errs    field.ErrorList
}

// lazyPath builds a path only for an error, since nearly every check passes.
type lazyPath func() *field.Path

func (t *trial) formerErrors(object runtime.Object) field.ErrorList {
	f := &former{release: t.kind.release}
	spec := field.NewPath("spec")
	if template, path := templateOf(object); template != nil {
		f.podSpec(&template.Spec, field.NewPath(path, "spec"))
	}
	switch typed := object.(type) {
	case *core.Pod:
		f.podSpec(&typed.Spec, spec)
	case *core.PodTemplate:
		f.podSpec(&typed.Template.Spec, field.NewPath("template", "spec"))
	case *core.Service:
		f.service(typed)
	case *core.PersistentVolumeClaim:
		f.accessModes(typed.Spec.AccessModes, spec)
	case *core.PersistentVolume:
		f.accessModes(typed.Spec.AccessModes, spec)
	case *networking.Ingress:
		f.ingress(typed)
	case *autoscaling.HorizontalPodAutoscaler:
		if least := typed.Spec.MinReplicas; least != nil && *least == 0 {
			f.refuse(37, spec.Child("minReplicas"), 0, "must be at least 1")
		}
	}
	return f.errs
}

func (f *former) refuse(allowedSince schemas.Version, path *field.Path, value any, reason string) {
	if f.release < allowedSince {
		f.errs = append(f.errs, field.Invalid(path, value, fmt.Sprintf("before Kubernetes %s, it %s", allowedSince, reason)))
	}
}

func (f *former) service(service *core.Service) {
	spec := field.NewPath("spec")
	f.serviceName(service.Name, func() *field.Path { return field.NewPath("metadata", "name") })
	if choice := service.Spec.TrafficDistribution; choice != nil && strings.HasPrefix(*choice, "PreferSame") {
		f.refuse(34, spec.Child("trafficDistribution"), *choice, "must be PreferClose")
	}
	for i, port := range service.Spec.Ports {
		if service.Spec.Type == core.ServiceTypeLoadBalancer && port.Protocol != service.Spec.Ports[0].Protocol {
			f.refuse(24, spec.Child("ports").Index(i).Child("protocol"), port.Protocol, "must be the same for all ports of a load balancer")
			break
		}
	}
}

func (f *former) serviceName(name string, path lazyPath) {
	if name != "" && '0' <= name[0] && name[0] <= '9' {
		f.refuse(36, path(), name, "must start with a letter")
	}
}

func (f *former) ingress(ingress *networking.Ingress) {
	backend := func(backend *networking.IngressBackend, path *field.Path) {
		if backend != nil && backend.Service != nil {
			f.serviceName(backend.Service.Name, func() *field.Path { return path.Child("service", "name") })
		}
	}
	backend(ingress.Spec.DefaultBackend, field.NewPath("spec", "defaultBackend"))
	for i, rule := range ingress.Spec.Rules {
		for j := 0; rule.HTTP != nil && j < len(rule.HTTP.Paths); j++ {
			backend(&rule.HTTP.Paths[j].Backend, field.NewPath("spec", "rules").Index(i).Child("http", "paths").Index(j).Child("backend"))
		}
	}
}

func (f *former) accessModes(modes []core.PersistentVolumeAccessMode, spec *field.Path) {
	for i, mode := range modes {
		if mode == core.ReadWriteOncePod {
			f.refuse(27, spec.Child("accessModes").Index(i), mode, "must be ReadWriteOnce, ReadOnlyMany or ReadWriteMany")
		}
	}
}

func (f *former) podSpec(spec *core.PodSpec, path *field.Path) {
	for i := range spec.Containers {
		f.container(&spec.Containers[i], false, func() *field.Path { return path.Child("containers").Index(i) })
	}
	for i := range spec.InitContainers {
		f.container(&spec.InitContainers[i], true, func() *field.Path { return path.Child("initContainers").Index(i) })
	}
	for i, volume := range spec.Volumes {
		if volume.Ephemeral != nil && volume.Ephemeral.VolumeClaimTemplate != nil {
			f.accessModes(volume.Ephemeral.VolumeClaimTemplate.Spec.AccessModes, path.Child("volumes").Index(i).Child("ephemeral", "volumeClaimTemplate", "spec"))
		}
	}
	if spec.DNSConfig != nil {
		f.searches(spec.DNSConfig.Searches, path.Child("dnsConfig", "searches"))
	}
	if security := spec.SecurityContext; security != nil {
		if policy := security.SELinuxChangePolicy; policy != nil && *policy == core.SELinuxChangePolicyMountOption {
			f.refuse(37, path.Child("securityContext", "seLinuxChangePolicy"), *policy, "must be Recursive")
		}
		for i, sysctl := range security.Sysctls {
			if strings.Contains(sysctl.Name, "/") {
				f.refuse(23, path.Child("securityContext", "sysctls").Index(i).Child("name"), sysctl.Name, "must be written with dots")
			}
		}
	}
}

func (f *former) searches(domains []string, path *field.Path) {
	const mostDomains, mostCharacters = 6, 256
	if len(domains) > mostDomains || len(strings.Join(domains, " ")) > mostCharacters {
		f.refuse(26, path, domains, fmt.Sprintf("may hold %d domains and %d characters at most", mostDomains, mostCharacters))
	}
	for i, domain := range domains {
		if domain == "." || strings.Contains(domain, "_") {
			f.refuse(33, path.Index(i), domain, "must be a DNS name, without underscores")
		}
	}
}

func (f *former) container(container *core.Container, isInit bool, path lazyPath) {
	f.environment(container, path)
	if policy := container.RestartPolicy; policy != nil && !isInit {
		f.refuse(35, path().Child("restartPolicy"), *policy, "may be set only on an init container")
	} else if policy != nil && *policy != core.ContainerRestartPolicyAlways {
		f.refuse(35, path().Child("restartPolicy"), *policy, "must be Always")
	}
	for i, rule := range container.RestartPolicyRules {
		if rule.Action == core.ContainerRestartRuleActionRestartAllContainers {
			f.refuse(36, path().Child("restartPolicyRules").Index(i).Child("action"), rule.Action, "must be Restart")
		}
	}
	if hooks := container.Lifecycle; hooks != nil {
		for name, hook := range map[string]*core.LifecycleHandler{"postStart": hooks.PostStart, "preStop": hooks.PreStop} {
			if hook != nil && hook.Sleep != nil && hook.Sleep.Seconds == 0 {
				f.refuse(33, path().Child("lifecycle", name, "sleep", "seconds"), 0, "must be greater than 0")
			}
		}
	}
}

func (f *former) environment(container *core.Container, path lazyPath) {
	const anyNameSince = 32
	const reason = "may hold only letters, digits, '_', '-' and '.', and may not start with a digit"
	if f.release >= anyNameSince {
		return
	}
	for i, variable := range container.Env {
		at := func() *field.Path { return path().Child("env").Index(i) }
		if variable.Name != "" && len(validation.IsEnvVarName(variable.Name)) > 0 {
			f.refuse(anyNameSince, at().Child("name"), variable.Name, reason)
		}
		from := variable.ValueFrom
		if from != nil && from.FieldRef != nil && from.FieldRef.FieldPath == "status.hostIPs" {
			f.refuse(29, at().Child("valueFrom", "fieldRef", "fieldPath"), from.FieldRef.FieldPath, "is not offered")
		}
		if from != nil && from.ResourceFieldRef != nil && strings.Contains(from.ResourceFieldRef.Resource, ".hugepages-") {
			f.refuse(22, at().Child("valueFrom", "resourceFieldRef", "resource"), from.ResourceFieldRef.Resource, "is not offered")
		}
	}
	for i, source := range container.EnvFrom {
		if source.Prefix != "" && len(validation.IsEnvVarName(source.Prefix)) > 0 {
			f.refuse(anyNameSince, path().Child("envFrom").Index(i).Child("prefix"), source.Prefix, reason)
		}
	}
}
