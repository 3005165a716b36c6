package apiserver

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/core"
)

func (v *removedValidation) podSpec(spec *core.PodSpec, path *field.Path) {
	for i := range spec.Containers {
		v.container(&spec.Containers[i], false, func() *field.Path { return path.Child("containers").Index(i) })
	}
	for i := range spec.InitContainers {
		v.container(&spec.InitContainers[i], true, func() *field.Path { return path.Child("initContainers").Index(i) })
	}
	for i, volume := range spec.Volumes {
		if volume.Ephemeral != nil && volume.Ephemeral.VolumeClaimTemplate != nil {
			v.accessModes(volume.Ephemeral.VolumeClaimTemplate.Spec.AccessModes, path.Child("volumes").Index(i).Child("ephemeral", "volumeClaimTemplate", "spec"))
		}
	}
	for i, constraint := range spec.TopologySpreadConstraints {
		v.spreadKeys(constraint, func() *field.Path { return path.Child("topologySpreadConstraints").Index(i) })
	}
	if spec.DNSConfig != nil {
		v.searches(spec.DNSConfig.Searches, path.Child("dnsConfig", "searches"))
	}
	if security := spec.SecurityContext; security != nil {
		if policy := security.SELinuxChangePolicy; policy != nil && *policy == core.SELinuxChangePolicyMountOption {
			v.refuse(37, path.Child("securityContext", "seLinuxChangePolicy"), *policy, "must be Recursive")
		}
		if windows := security.WindowsOptions; windows != nil && windows.HostProcess != nil {
			v.refuse(23, path.Child("securityContext", "windowsOptions", "hostProcess"), *windows.HostProcess, "may not be set")
		}
		for i, sysctl := range security.Sysctls {
			if strings.Contains(sysctl.Name, "/") {
				v.refuse(25, path.Child("securityContext", "sysctls").Index(i).Child("name"), sysctl.Name, "must be written with dots")
			}
		}
	}
}

func (v *removedValidation) searches(domains []string, path *field.Path) {
	const mostDomains, mostCharacters = 6, 256
	if len(domains) > mostDomains || len(strings.Join(domains, " ")) > mostCharacters {
		v.refuse(26, path, domains, fmt.Sprintf("may hold %d domains and %d characters at most", mostDomains, mostCharacters))
	}
	for i, domain := range domains {
		if domain == "." || strings.Contains(domain, "_") {
			v.refuse(33, path.Index(i), domain, "must be a DNS name, without underscores")
		}
	}
}

func (v *removedValidation) container(container *core.Container, isInit bool, path lazyPath) {
	v.environment(container, path)
	if policy := container.RestartPolicy; policy != nil && !isInit {
		v.refuse(34, path().Child("restartPolicy"), *policy, "may be set only on an init container")
	} else if policy != nil && *policy != core.ContainerRestartPolicyAlways {
		v.refuse(34, path().Child("restartPolicy"), *policy, "must be Always")
	}
	for i, rule := range container.RestartPolicyRules {
		if rule.Action == core.ContainerRestartRuleActionRestartAllContainers {
			v.refuse(36, path().Child("restartPolicyRules").Index(i).Child("action"), rule.Action, "must be Restart")
		}
	}
	if hooks := container.Lifecycle; hooks != nil {
		for name, hook := range map[string]*core.LifecycleHandler{"postStart": hooks.PostStart, "preStop": hooks.PreStop} {
			if hook != nil && hook.Sleep != nil && hook.Sleep.Seconds == 0 {
				v.refuse(33, path().Child("lifecycle", name, "sleep", "seconds"), 0, "must be greater than 0")
			}
		}
	}
}

func (v *removedValidation) environment(container *core.Container, path lazyPath) {
	const anyNameSince = 32
	const reason = "may hold only letters, digits, '_', '-' and '.', and may not start with a digit"
	if v.release >= anyNameSince {
		return
	}
	for i, variable := range container.Env {
		at := func() *field.Path { return path().Child("env").Index(i) }
		if variable.Name != "" && len(validation.IsEnvVarName(variable.Name)) > 0 {
			v.refuse(anyNameSince, at().Child("name"), variable.Name, reason)
		}
		from := variable.ValueFrom
		if from != nil && from.FieldRef != nil && from.FieldRef.FieldPath == "status.hostIPs" {
			v.refuse(29, at().Child("valueFrom", "fieldRef", "fieldPath"), from.FieldRef.FieldPath, "is not offered")
		}
		if from != nil && from.ResourceFieldRef != nil && strings.Contains(from.ResourceFieldRef.Resource, ".hugepages-") {
			v.refuse(23, at().Child("valueFrom", "resourceFieldRef", "resource"), from.ResourceFieldRef.Resource, "is not offered")
		}
	}
	for i, source := range container.EnvFrom {
		if source.Prefix != "" && len(validation.IsEnvVarName(source.Prefix)) > 0 {
			v.refuse(anyNameSince, path().Child("envFrom").Index(i).Child("prefix"), source.Prefix, reason)
		}
	}
}

func (v *removedValidation) spreadKeys(constraint core.TopologySpreadConstraint, path lazyPath) {
	for i, key := range constraint.MatchLabelKeys {
		if selector := constraint.LabelSelector; selector != nil {
			_, selects := selector.MatchLabels[key]
			if selects || slices.ContainsFunc(selector.MatchExpressions, func(term metav1.LabelSelectorRequirement) bool { return term.Key == key }) {
				v.refuse(34, path().Child("matchLabelKeys").Index(i), key, "may not be a key of the labelSelector too")
			}
		}
	}
}

func (v *removedValidation) sharedDisks(volumes []core.Volume, path *field.Path) {
	for i, volume := range volumes {
		if disk := volume.GCEPersistentDisk; disk != nil && !disk.ReadOnly {
			v.refuse(29, path.Index(i).Child("gcePersistentDisk"), disk, "must be read-only where there is more than one pod")
		}
	}
}

// defaultHostPorts gives a template on the host's network the ports that later only pods get.
func (t *trial) defaultHostPorts(object runtime.Object) {
	const onlyInPodsSince = 28
	template, _ := templateOf(object)
	if t.kind.release >= onlyInPodsSince || template == nil || !template.Spec.HostNetwork {
		return
	}
	for _, container := range template.Spec.Containers {
		for i, port := range container.Ports {
			container.Ports[i].HostPort = cmp.Or(port.HostPort, port.ContainerPort)
		}
	}
}
