package apiserver

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	serviceutil "k8s.io/kubernetes/pkg/api/service"
	"k8s.io/kubernetes/pkg/apis/core"
	netutils "k8s.io/utils/net"
)

// The default range of node ports, and addresses that stand for the ones that a server allocates.
const (
	firstNodePort, lastNodePort = 30000, 32767
	allocatedIPv4               = "10.96.0.99"
	allocatedIPv6               = "fd00::99"
)

// allocate fills in a Service as the server does before it validates. old is nil for a new one.
// The cluster's address ranges and families are not known, so any are taken to fit.
func allocate(service, old *core.Service) field.ErrorList {
	if old != nil {
		keepAllocated(&service.Spec, &old.Spec)
	}
	if len(service.Spec.ClusterIPs) == 0 && service.Spec.ClusterIP != "" {
		service.Spec.ClusterIPs = []string{service.Spec.ClusterIP}
	}
	if service.Spec.Type == core.ServiceTypeExternalName {
		return nil
	}
	return slices.Concat(releaseErrors(service, old), allocateAddresses(&service.Spec), allocateNodePorts(service, old))
}

// releaseErrors refuses an update that drops the second IP family and stays dual-stack.
// Validation does the same, but not for a headless Service.
func releaseErrors(service, old *core.Service) field.ErrorList {
	spec := &service.Spec
	if old == nil || spec.ClusterIP != core.ClusterIPNone || isSingleStack(spec) || len(spec.IPFamilies) != 1 || len(old.Spec.IPFamilies) != 2 {
		return nil
	}
	return field.ErrorList{field.Invalid(field.NewPath("spec", "ipFamilies"), spec.IPFamilies, "may lose its second item only where `ipFamilyPolicy` is SingleStack")}
}

// keepAllocated gives an update what the Service was allocated before and does not name now.
func keepAllocated(spec, old *core.ServiceSpec) {
	if spec.Type == core.ServiceTypeExternalName || old.Type == core.ServiceTypeExternalName {
		return
	}
	if spec.ClusterIP == "" {
		spec.ClusterIP = old.ClusterIP
	}
	if len(spec.ClusterIPs) == 0 || slices.Equal(spec.ClusterIPs, old.ClusterIPs) {
		spec.ClusterIPs = slices.Clone(old.ClusterIPs)
		if spec.ClusterIP != old.ClusterIP {
			spec.ClusterIPs = nil
		}
	}
	if spec.IPFamilyPolicy == nil {
		spec.IPFamilyPolicy = old.IPFamilyPolicy
	}
	if isSingleStack(spec) && slices.Equal(spec.ClusterIPs, old.ClusterIPs) {
		spec.ClusterIPs = spec.ClusterIPs[:min(len(spec.ClusterIPs), 1)]
	}
	if isSingleStack(spec) && slices.Equal(spec.IPFamilies, old.IPFamilies) {
		spec.IPFamilies = spec.IPFamilies[:min(len(spec.IPFamilies), 1)]
	}
	if spec.HealthCheckNodePort == 0 && serviceutil.NeedsHealthCheck(&core.Service{Spec: *spec}) {
		spec.HealthCheckNodePort = old.HealthCheckNodePort
	}
}

func isSingleStack(spec *core.ServiceSpec) bool {
	return spec.IPFamilyPolicy != nil && *spec.IPFamilyPolicy == core.IPFamilyPolicySingleStack
}

func allocateAddresses(spec *core.ServiceSpec) field.ErrorList {
	if spec.IPFamilyPolicy == nil {
		spec.IPFamilyPolicy = new(core.IPFamilyPolicySingleStack)
		if spec.ClusterIP == core.ClusterIPNone && len(spec.Selector) == 0 {
			spec.IPFamilyPolicy = new(core.IPFamilyPolicyRequireDualStack)
		}
	}
	if isSingleStack(spec) && (len(spec.ClusterIPs) == 2 || len(spec.IPFamilies) == 2) {
		return field.ErrorList{field.Invalid(field.NewPath("spec", "ipFamilyPolicy"), *spec.IPFamilyPolicy,
			"must be 'RequireDualStack' or 'PreferDualStack' where `ipFamilies` or `clusterIPs` has two items")}
	}
	for i, address := range spec.ClusterIPs {
		if i == len(spec.IPFamilies) && netutils.IsIPv6String(address) {
			spec.IPFamilies = append(spec.IPFamilies, core.IPv6Protocol)
		} else if i == len(spec.IPFamilies) {
			spec.IPFamilies = append(spec.IPFamilies, core.IPv4Protocol)
		}
	}
	if len(spec.IPFamilies) == 0 {
		spec.IPFamilies = []core.IPFamily{core.IPv4Protocol}
	}
	if spec.ClusterIP == "" && len(spec.ClusterIPs) == 0 {
		spec.ClusterIP = allocatedIPv4
		if spec.IPFamilies[0] == core.IPv6Protocol {
			spec.ClusterIP = allocatedIPv6
		}
		spec.ClusterIPs = []string{spec.ClusterIP}
	}
	return nil
}

var outsideNodePorts = fmt.Sprintf("must be from %d to %d, unless the cluster is set up with another range", firstNodePort, lastNodePort)

// inOwnRange drops the refusals of node ports where the repository shows that its cluster has a range of its own.
func (t *trial) inOwnRange(errs field.ErrorList) field.ErrorList {
	return slices.DeleteFunc(errs, func(err *field.Error) bool {
		return err.Detail == outsideNodePorts && t.hasGate("--service-node-port-range")
	})
}

// allocateNodePorts checks the ports that are asked for. Validation does not miss the others, but
// for that of the health check.
func allocateNodePorts(service, old *core.Service) field.ErrorList {
	spec := &service.Spec
	if spec.Type != core.ServiceTypeNodePort && spec.Type != core.ServiceTypeLoadBalancer {
		return nil
	}
	var errs field.ErrorList
	owners := map[int32]int32{}
	claim := func(path *field.Path, nodePort, port int32) {
		owner, taken := owners[nodePort]
		switch {
		case nodePort == 0 || holdsNodePort(old, nodePort):
		case nodePort < firstNodePort || nodePort > lastNodePort:
			errs = append(errs, field.Invalid(path, nodePort, outsideNodePorts))
		case taken && owner != port && owner != 0 && port != 0 && old == nil:
			errs = append(errs, field.Duplicate(path, nodePort))
		}
		owners[nodePort] = port
	}
	for i, port := range spec.Ports {
		claim(field.NewPath("spec", "ports").Index(i).Child("nodePort"), port.NodePort, port.Port)
	}
	if serviceutil.NeedsHealthCheck(service) {
		claim(field.NewPath("spec", "healthCheckNodePort"), spec.HealthCheckNodePort, -1)
		if spec.HealthCheckNodePort == 0 {
			spec.HealthCheckNodePort = lastNodePort
		}
	}
	return errs
}

func holdsNodePort(service *core.Service, nodePort int32) bool {
	return service != nil && (service.Spec.HealthCheckNodePort == nodePort ||
		slices.ContainsFunc(service.Spec.Ports, func(port core.ServicePort) bool { return port.NodePort == nodePort }))
}
