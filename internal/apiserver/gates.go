package apiserver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/schemas"
)

// gate is a feature gate that makes a server drop some fields, unvalidated, while it is off.
type gate struct {
	name string
	// onSince is the first release that has it on by default.
	onSince schemas.Version
	// fields are written as Definition.field, and parted by spaces.
	fields string
}

// gates lists what older releases drop. The linked release drops its own alpha fields itself.
var gates = []gate{
	{"CSIInlineVolume", 16, "Volume.csi"},
	{"CustomResourceDefaulting", 16, "JSONSchemaProps.default"},
	{"EvenPodsSpread", 18, "PodSpec.topologySpreadConstraints"},
	{"PodOverhead", 18, "PodSpec.overhead RuntimeClass.overhead"},
	{"StartupProbe", 18, "Container.startupProbe"},
	{"ImmutableEphemeralVolumes", 19, "ConfigMap.immutable Secret.immutable"},
	{"NonPreemptingPriority", 19, "PodSpec.preemptionPolicy PriorityClass.preemptionPolicy"},
	{"ConfigurableFSGroupPolicy", 20, "PodSecurityContext.fsGroupChangePolicy"},
	{"CSIVolumeFSGroupPolicy", 20, "CSIDriverSpec.fsGroupPolicy"},
	{"SetHostnameAsFQDN", 20, "PodSpec.setHostnameAsFQDN"},
	{"CSIServiceAccountToken", 21, "CSIDriverSpec.tokenRequests CSIDriverSpec.requiresRepublish"},
	{"CSIStorageCapacity", 21, "CSIDriverSpec.storageCapacity"},
	{"GenericEphemeralVolume", 21, "Volume.ephemeral"},
	{"IPv6DualStack", 21, "ServiceSpec.ipFamilies ServiceSpec.ipFamilyPolicy"},
	{"TTLAfterFinished", 21, "JobSpec.ttlSecondsAfterFinished"},
	{"DaemonSetUpdateSurge", 22, "RollingUpdateDaemonSet.maxSurge"},
	{"IndexedJob", 22, "JobSpec.completionMode"},
	{"IngressClassNamespacedParams", 22, "IngressClassParametersReference.scope IngressClassParametersReference.namespace"},
	{"NetworkPolicyEndPort", 22, "NetworkPolicyPort.endPort"},
	{"PodAffinityNamespaceSelector", 22, "PodAffinityTerm.namespaceSelector"},
	{"ServiceInternalTrafficPolicy", 22, "ServiceSpec.internalTrafficPolicy"},
	{"ServiceLBNodePortControl", 22, "ServiceSpec.allocateLoadBalancerNodePorts"},
	{"ServiceLoadBalancerClass", 22, "ServiceSpec.loadBalancerClass"},
	{"SuspendJob", 22, "JobSpec.suspend"},
	{"EphemeralContainers", 23, "PodSpec.ephemeralContainers"},
	{"StatefulSetMinReadySeconds", 23, "StatefulSetSpec.minReadySeconds"},
	{"AnyVolumeDataSource", 24, "PersistentVolumeClaimSpec.dataSourceRef"},
	{"IdentifyPodOS", 24, "PodSpec.os"},
	{"TopologyAwareHints", 24, "Endpoint.hints"},
	{"CronJobTimeZone", 25, "CronJobSpec.timeZone"},
	{"CustomResourceValidationExpressions", 25, "JSONSchemaProps.x-kubernetes-validations"},
	{"ProbeTerminationGracePeriod", 25, "Probe.terminationGracePeriodSeconds"},
	{"JobPodFailurePolicy", 26, "JobSpec.podFailurePolicy"},
	{"NodeInclusionPolicyInPodTopologySpread", 26, "TopologySpreadConstraint.nodeAffinityPolicy TopologySpreadConstraint.nodeTaintsPolicy"},
	{"CSINodeExpandSecret", 27, "CSIPersistentVolumeSource.nodeExpandSecretRef"},
	{"HPAContainerMetrics", 27, "MetricSpec.containerResource"},
	{"MatchLabelKeysInPodTopologySpread", 27, "TopologySpreadConstraint.matchLabelKeys"},
	{"MinDomainsInPodTopologySpread", 27, "TopologySpreadConstraint.minDomains"},
	{"PDBUnhealthyPodEvictionPolicy", 27, "PodDisruptionBudgetSpec.unhealthyPodEvictionPolicy"},
	{"PodSchedulingReadiness", 27, "PodSpec.schedulingGates"},
	{"StatefulSetAutoDeletePVC", 27, "StatefulSetSpec.persistentVolumeClaimRetentionPolicy"},
	{"StatefulSetStartOrdinal", 27, "StatefulSetSpec.ordinals"},
	{"AdmissionWebhookMatchConditions", 28, "MutatingWebhook.matchConditions ValidatingWebhook.matchConditions"},
	{"SELinuxMountReadWriteOncePod", 28, "CSIDriverSpec.seLinuxMount"},
	{"JobBackoffLimitPerIndex", 29, "JobSpec.backoffLimitPerIndex JobSpec.maxFailedIndexes"},
	{"JobPodReplacementPolicy", 29, "JobSpec.podReplacementPolicy"},
	{"SidecarContainers", 29, "Container.restartPolicy"},
	{"CRDValidationRatcheting", 30, "ValidationRule.optionalOldSelf"},
	{"PodLifecycleSleepAction", 30, "LifecycleHandler.sleep"},
	{"CustomResourceFieldSelectors", 31, "CustomResourceDefinitionVersion.selectableFields"},
	{"JobSuccessPolicy", 31, "JobSpec.successPolicy"},
	{"MatchLabelKeysInPodAffinity", 31, "PodAffinityTerm.matchLabelKeys PodAffinityTerm.mismatchLabelKeys"},
	{"RecursiveReadOnlyMounts", 31, "VolumeMount.recursiveReadOnly"},
	{"ServiceTrafficDistribution", 31, "ServiceSpec.trafficDistribution"},
	{"JobManagedBy", 32, "JobSpec.managedBy"},
	{"InPlacePodVerticalScaling", 33, "Container.resizePolicy"},
	{"ProcMountType", 33, "SecurityContext.procMount"},
	{"SELinuxChangePolicy", 33, "PodSecurityContext.seLinuxChangePolicy"},
	{"SupplementalGroupsPolicy", 33, "PodSecurityContext.supplementalGroupsPolicy"},
	{"UserNamespacesSupport", 33, "PodSpec.hostUsers"},
	{"DynamicResourceAllocation", 34, "PodSpec.resourceClaims ResourceRequirements.claims"},
	{"PodLevelResources", 34, "PodSpec.resources"},
	{"VolumeAttributesClass", 34, "PersistentVolumeClaimSpec.volumeAttributesClassName PersistentVolumeSpec.volumeAttributesClassName"},
	{"ContainerRestartRules", 35, "Container.restartPolicyRules Container.restartPolicy"},
	{"EnvFiles", 35, "EnvVarSource.fileKeyRef"},
	{"HostnameOverride", 35, "PodSpec.hostnameOverride"},
	{"HPAConfigurableTolerance", 35, "HPAScalingRules.tolerance"},
	{"ImageVolume", 35, "Volume.image"},
	{"MutableCSINodeAllocatableCount", 35, "CSIDriverSpec.nodeAllocatableUpdatePeriodSeconds"},
	{"DRAConsumableCapacity", 36, "ExactDeviceRequest.capacity DeviceSubRequest.capacity DeviceConstraint.distinctAttribute"},
	{"DRADeviceTaints", 36, "ExactDeviceRequest.tolerations DeviceSubRequest.tolerations"},
	{"DRAExtendedResource", 36, "DeviceClassSpec.extendedResourceName"},
	{"ClusterTrustBundleProjection", 37, "VolumeProjection.clusterTrustBundle"},
	{"MaxUnavailableStatefulSet", 37, "RollingUpdateStatefulSetStrategy.maxUnavailable"},
	{"PodCertificateRequest", 37, "VolumeProjection.podCertificate"},
}

// gateOf returns the gate that keeps a field off in a release, or nil.
func gateOf(definition, field string, release schemas.Version) *gate {
	name := definition + "." + field
	for i, g := range gates {
		if release < g.onSince && strings.Contains(g.fields, name) && slices.Contains(strings.Fields(g.fields), name) {
			return &gates[i]
		}
	}
	return nil
}

func (t *trial) hasGate(name string) bool { return t.request.HasGate != nil && t.request.HasGate(name) }

// guards is false in the places where the server does not apply the gate.
func (g *gate) guards(kind *endpoint, parent manifest.Path, value any) bool {
	switch g.name {
	case "JobPodFailurePolicy":
		return kind.gvk.Kind != "CronJob"
	case "ProbeTerminationGracePeriod":
		return lastKey(parent) != "readinessProbe"
	case "ContainerRestartRules":
		// The gate came in 1.34, and spares sidecars. Before, any other policy was refused.
		isSidecar := value == "Always" && lastKey(parentOf(parent)) == "initContainers"
		return kind.release == 34 && !isSidecar
	}
	return true
}

// dropVolume keeps a volume and its mounts from validation, as the server drops them with its image.
func (t *trial) dropVolume(volume manifest.Path) {
	t.dropped = append(t.dropped, volume)
	name, pod := t.written(volume).Get("name").Text(), t.written(parentOf(parentOf(volume)))
	for _, container := range slices.Concat(pod.Get("initContainers").Items(), pod.Get("containers").Items()) {
		for _, mount := range container.Get("volumeMounts").Items() {
			if mount.Get("name").Text() == name {
				t.dropped = append(t.dropped, mount.Path())
			}
		}
	}
}

// isOfDropped reports whether an error is about a list item that the server never validates.
func (t *trial) isOfDropped(found objection) bool {
	return slices.ContainsFunc(t.dropped, func(item manifest.Path) bool {
		return found.path.HasPrefix(item) || slices.ContainsFunc(found.conflicting, func(conflict manifest.Path) bool { return conflict.HasPrefix(item) })
	})
}

func ignoredField(path manifest.Path, g *gate, release schemas.Version) fault {
	return fault{
		rule: ruleid.IgnoredField, outcome: harmless, path: path, onKey: true,
		problem: fmt.Sprintf("Kubernetes %s drops %s unless the feature gate %s is on", release, nameOf(path), g.name),
		remedy:  fmt.Sprintf("Turn the gate on, or target %s or later, where it is on by default.", g.onSince),
	}
}
