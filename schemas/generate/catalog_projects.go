package main

import "strings"

// project is a Go module that declares custom kinds.
type project struct {
	// module is a folder for one whose types are described here.
	name, module string
	// releases go from the oldest to the newest.
	releases []string
	// packages match the folders of the API versions. "=GROUP" follows where no groupName tag gives it.
	packages []string
	// without are types that look like kinds and have no CRD, and plurals are those that no marker gives.
	without []string
	plurals map[string]string
	// open are the fields below which the CRDs take any value, though the types do not.
	open []string
	// requiresNothing is true where the CRDs are not made from these types alone, and leave their fields optional.
	requiresNothing bool
	// hasDefaulter is true where a mutating webhook of the project may fill in a required field.
	hasDefaulter bool
	// isBehind is true where clusters run far later releases than can be had as a module.
	isBehind bool
}

func (p project) caveats() string {
	var caveats []string
	if p.hasDefaulter {
		caveats = append(caveats, "defaulter")
	}
	if p.isBehind {
		caveats = append(caveats, "behind")
	}
	if caveats == nil {
		return "-"
	}
	return strings.Join(caveats, ",")
}

func flux(controller string, releases ...string) project {
	return project{name: "Flux " + controller, module: "github.com/fluxcd/" + controller + "/api", releases: releases, packages: []string{"v*"}}
}

// addedValues holds the choices that one project patches into the CRDs of another, by a choice that stands beside them.
var addedValues = map[string]map[string][]any{
	"Flux notification-controller": {"Kustomization": {"FluxInstance", "ResourceSet", "ResourceSetInputProvider"}},
}

var projects = []project{
	flux("source-controller", "v1.6.2", "v1.10.3"),
	flux("kustomize-controller", "v1.6.1", "v1.10.3"),
	flux("helm-controller", "v1.3.0", "v1.7.3"),
	flux("notification-controller", "v1.6.0", "v1.10.2"),
	flux("image-reflector-controller", "v0.35.2", "v1.3.0"),
	flux("image-automation-controller", "v0.41.2", "v1.3.0"),
	{name: "Flux Operator", module: "github.com/controlplaneio-fluxcd/flux-operator", releases: []string{"v0.59.0"}, packages: []string{"api/v*"}},
	{name: "Argo CD", module: "github.com/argoproj/argo-cd/v3", releases: []string{"v3.0.0", "v3.6.7"}, packages: []string{"pkg/apis/application/v*"}},
	{name: "cert-manager", module: "github.com/cert-manager/cert-manager", releases: []string{"v1.18.5", "v1.21.3"}, packages: []string{"pkg/apis/acme/v*", "pkg/apis/certmanager/v*"}},
	{name: "Cilium", module: "github.com/cilium/cilium", releases: []string{"v1.15.19", "v1.18.17", "v1.20.5"}, packages: []string{"pkg/k8s/apis/cilium.io/v*"}},
	{name: "CloudNativePG", module: "github.com/cloudnative-pg/cloudnative-pg", releases: []string{"v1.30.2"}, packages: []string{"api/v*"}, hasDefaulter: true},
	{name: "Envoy Gateway", module: "github.com/envoyproxy/gateway", releases: []string{"v1.2.8", "v1.5.0", "v1.7.4", "v1.9.1", "v1.10.0"}, packages: []string{"api/v*"}, without: []string{"EnvoyGateway"}},
	{name: "ExternalDNS", module: "sigs.k8s.io/external-dns", releases: []string{"v0.24.0"}, packages: []string{"apis/v*"}},
	{name: "External Secrets", module: "github.com/external-secrets/external-secrets", releases: []string{"v0.16.2"}, packages: []string{"apis/*/v*"}, isBehind: true},
	{
		name: "Gatekeeper", module: "github.com/open-policy-agent/gatekeeper/v3", releases: []string{"v3.17.0", "v3.23.1"}, packages: []string{"apis/*/v*"},
		plurals: map[string]string{"AssignMetadata": "assignmetadata"},
	},
	{
		name: "Gatekeeper frameworks", module: "github.com/open-policy-agent/frameworks/constraint",
		releases: []string{"v0.0.0-20260616163050-e1eaa1bf6d62"}, packages: []string{"pkg/apis/templates/v*"},
	},
	{name: "Gateway API", module: "sigs.k8s.io/gateway-api", releases: []string{"v0.7.0", "v1.1.0", "v1.4.1", "v1.6.3", "v1.7.1"}, packages: []string{"apis/v*", "apisx/v*"}},
	{name: "Grafana operator", module: "./described/grafana", releases: []string{"v5.24.0"}, packages: []string{"v*"}},
	{name: "Istio", module: "istio.io/client-go", releases: []string{"v1.32.1"}, packages: []string{"pkg/apis/*/v*"}},
	{name: "KEDA", module: "github.com/kedacore/keda/v2", releases: []string{"v2.15.1", "v2.21.2"}, packages: []string{"apis/*/v*"}, without: []string{"WithTriggers"}, hasDefaulter: true},
	{
		name: "Knative Serving", module: "knative.dev/serving", releases: []string{"v0.42.2", "v0.51.0"}, packages: []string{"pkg/apis/serving/v*"}, requiresNothing: true,
		open: []string{
			"affinity", "csi", "dnsConfig", "emptyDir", "ephemeral", "fieldRef", "hostAliases", "hostPath", "image", "initContainers",
			"persistentVolumeClaim", "resourceFieldRef", "securityContext", "tolerations", "topologySpreadConstraints",
		},
	},
	{name: "Kueue", module: "sigs.k8s.io/kueue", releases: []string{"v0.17.0"}, packages: []string{"apis/kueue/v*"}, hasDefaulter: true},
	{name: "Kyverno", module: "github.com/kyverno/kyverno", releases: []string{"v1.13.4", "v1.19.1"}, packages: []string{"api/kyverno/v*"}},
	{name: "Kyverno policies", module: "github.com/kyverno/api", releases: []string{"v0.0.1-alpha.3.0.20260723090831-fb2785727f98"}, packages: []string{"api/policies.kyverno.io/v*"}},
	{
		name: "Multus", module: "github.com/k8snetworkplumbingwg/network-attachment-definition-client", releases: []string{"v1.7.7"},
		packages: []string{"pkg/apis/*/v*"}, plurals: map[string]string{"NetworkAttachmentDefinition": "network-attachment-definitions"}, requiresNothing: true,
	},
	{
		name: "Operator Lifecycle Manager", module: "github.com/operator-framework/api", releases: []string{"v0.30.0", "v0.47.1"},
		packages: []string{"pkg/operators/v*"}, open: []string{"hostAliases", "overrides"},
	},
	{
		name: "Prometheus operator", module: "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring",
		releases: []string{"v0.66.0", "v0.81.0", "v0.90.1", "v0.96.0"}, packages: []string{"v*"},
	},
	{name: "Secrets Store CSI driver", module: "sigs.k8s.io/secrets-store-csi-driver", releases: []string{"v1.6.0"}, packages: []string{"apis/v*"}},
	{name: "Tekton Pipelines", module: "github.com/tektoncd/pipeline", releases: []string{"v1.19.0"}, packages: []string{"pkg/apis/pipeline/v*"}, requiresNothing: true},
	{name: "Volume snapshots", module: "github.com/kubernetes-csi/external-snapshotter/client/v8", releases: []string{"v8.4.0", "v8.7.0"}, packages: []string{"apis/*/v*"}},
}
