package api

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// withoutSuccessor holds the way out of the kinds that no other version takes over from.
var withoutSuccessor = map[string]string{
	"PodSecurityPolicy": "No version replaces it. Delete it, and give each namespace a Pod Security level with the label " +
		"pod-security.kubernetes.io/enforce (from 1.23), or use an admission policy.",
	"PodPreset":       "No version replaces it. Write its variables and volumes into the pod templates that it selects.",
	"AuditSink":       "No version replaces it. Send audit events with the API server's --audit-webhook-config-file.",
	"Endpoints":       "Write a discovery.k8s.io/v1 EndpointSlice with the label kubernetes.io/service-name in its place.",
	"ComponentStatus": "Ask the components' own /readyz endpoints.",
}

// changeOfShape says what else a move between two versions of a kind takes.
func changeOfShape(from, to schema.GroupVersionKind) string {
	switch to.Kind + " " + to.Version {
	case "Deployment v1", "DaemonSet v1", "ReplicaSet v1", "StatefulSet v1":
		if from.Version == "v1beta1" {
			return "There spec.selector must be written out, and cannot be changed later."
		}
	case "Ingress v1":
		return "There each path needs a pathType, a backend is service.name and service.port, and spec.backend is spec.defaultBackend."
	case "CustomResourceDefinition v1":
		return "There each entry of spec.versions needs a structural schema, and holds its own subresources and printer columns."
	case "MutatingWebhookConfiguration v1", "ValidatingWebhookConfiguration v1":
		return "There each webhook needs sideEffects and admissionReviewVersions, and failurePolicy defaults to Fail."
	case "HorizontalPodAutoscaler v2", "HorizontalPodAutoscaler v2beta2":
		if from.Version == "v2beta1" {
			return "There each metric gives its goal under target."
		}
	case "PodDisruptionBudget v1":
		return "There an empty selector matches every pod of the namespace, where it matched none."
	case "CertificateSigningRequest v1":
		return "There spec.signerName and spec.usages must be given."
	case "EndpointSlice v1":
		return "There nodeName and zone take the place of an endpoint's topology."
	case "PriorityLevelConfiguration v1", "PriorityLevelConfiguration v1beta3":
		if from.Version != "v1beta3" {
			return "There assuredConcurrencyShares is named nominalConcurrencyShares."
		}
	}
	return ""
}

// featureGates holds the gate that a kind, or else a group, needs beside its API version.
var featureGates = map[string]string{
	"AuditSink":                        "DynamicAuditing",
	"ClusterCIDR":                      "MultiCIDRRangeAllocator",
	"ClusterTrustBundle":               "ClusterTrustBundle",
	"DeviceTaintRule":                  "DRADeviceTaints",
	"IPAddress":                        "MultiCIDRServiceAllocator",
	"LeaseCandidate":                   "CoordinatedLeaderElection",
	"MutatingAdmissionPolicy":          "MutatingAdmissionPolicy",
	"MutatingAdmissionPolicyBinding":   "MutatingAdmissionPolicy",
	"PodCertificateRequest":            "PodCertificateRequest",
	"PodGroup":                         "GenericWorkload",
	"ServiceCIDR":                      "MultiCIDRServiceAllocator",
	"StorageVersionMigration":          "StorageVersionMigrator",
	"ValidatingAdmissionPolicy":        "ValidatingAdmissionPolicy",
	"ValidatingAdmissionPolicyBinding": "ValidatingAdmissionPolicy",
	"VolumeAttributesClass":            "VolumeAttributesClass",
	"Workload":                         "GenericWorkload",
	"resource.k8s.io":                  "DynamicResourceAllocation",
}

func switchOn(gvk schema.GroupVersionKind) string {
	flags := fmt.Sprintf("--runtime-config=%s=true", gvk.GroupVersion())
	if gate := cmp.Or(featureGates[gvk.Kind], featureGates[gvk.Group]); gate != "" {
		flags += fmt.Sprintf(" --feature-configurations=%s=true", gate)
	}
	return "To switch it on, start the API server with " + flags + "."
}
