package cluster

import (
	"slices"
	"strings"
)

// Platform is a distribution of Kubernetes.
type Platform struct {
	// Name is as the settings spell it, and Title as its makers do.
	Name, Title string
	// Brings is what its clusters have before anything is applied, or may be switched on to have.
	Brings Assumed
	// domains are those of the API groups, annotations and labels that only it knows.
	domains []string
}

// Platforms are those that slipway knows.
var Platforms = []*Platform{
	{
		Name: "openshift", Title: "OpenShift", domains: []string{"openshift.io"},
		Brings: Assumed{
			Namespaces: []string{"openshift", "openshift-*"},
			APIGroups: []string{
				"apps.openshift.io", "authorization.openshift.io", "autoscaling.openshift.io", "build.openshift.io", "cloudcredential.openshift.io",
				"config.openshift.io", "console.openshift.io", "helm.openshift.io", "image.openshift.io", "machine.openshift.io",
				"machineconfiguration.openshift.io", "monitoring.openshift.io", "network.openshift.io", "oauth.openshift.io",
				"operator.openshift.io", "*.operator.openshift.io", "performance.openshift.io", "project.openshift.io", "quota.openshift.io",
				"route.openshift.io", "security.openshift.io", "template.openshift.io", "tuned.openshift.io", "user.openshift.io",
				"k8s.cni.cncf.io", "k8s.ovn.org", "metal3.io", "monitoring.coreos.com", "operators.coreos.com", "snapshot.storage.k8s.io",
			},
			Objects: map[string][]string{
				KindServiceAccount: {"builder", "deployer", "openshift-*/*"},
				"ClusterRole": {
					"basic-user", "cluster-monitoring-*", "cluster-reader", "cluster-status", "monitoring-*", "registry-*", "self-provisioner", "sudoer",
				},
				KindConfigMap:   {"openshift-service-ca.crt"},
				"IngressClass":  {"openshift-default"},
				"PriorityClass": {"openshift-user-critical"},
			},
		},
	},
	{
		Name: "eks", Title: "EKS", domains: []string{"eks.amazonaws.com", "k8s.aws", "k8s.amazonaws.com"},
		Brings: Assumed{
			APIGroups: []string{"crd.k8s.amazonaws.com", "eks.amazonaws.com", "networking.k8s.aws", "vpcresources.k8s.aws"},
			Objects:   map[string][]string{"StorageClass": {"gp2"}, KindConfigMap: {"kube-system/aws-auth"}},
		},
	},
	{
		Name: "gke", Title: "GKE", domains: []string{"gke.io", "cloud.google.com", "monitoring.googleapis.com"},
		Brings: Assumed{
			Namespaces: []string{"gke-*", "gmp-public", "gmp-system"},
			APIGroups: []string{
				"cloud.google.com", "*.gke.io", "monitoring.googleapis.com", "autoscaling.k8s.io", "gateway.networking.k8s.io", "snapshot.storage.k8s.io",
			},
			Objects: map[string][]string{"StorageClass": {"premium-rwo", "standard", "standard-rwo"}, "GatewayClass": {"gke-*"}},
		},
	},
	{
		Name: "aks", Title: "AKS", domains: []string{"azure.com", "azure.workload.identity"},
		Brings: Assumed{
			Namespaces: []string{"aks-*", "app-routing-system"},
			APIGroups:  []string{"azmonitoring.coreos.com", "*.kubernetes.azure.com", "secrets-store.csi.x-k8s.io", "snapshot.storage.k8s.io"},
			Objects: map[string][]string{
				"StorageClass": {"azurefile*", "default", "managed", "managed-csi*", "managed-premium"},
				"IngressClass": {"webapprouting.kubernetes.azure.com"},
			},
		},
	},
	{
		Name: "k3s", Title: "k3s", domains: []string{"helm.cattle.io", "k3s.cattle.io", "k3s.io"},
		Brings: Assumed{
			APIGroups: []string{"helm.cattle.io", "k3s.cattle.io", "traefik.containo.us", "traefik.io"},
			Objects:   map[string][]string{"StorageClass": {"local-path"}, "IngressClass": {"traefik"}, "RuntimeClass": {"crun", "nvidia"}},
		},
	},
}

// Provides reports whether the platform brings an object or a kind.
func (p *Platform) Provides(id ID) bool {
	if IsKindID(id) {
		return p.Brings.Serves(id.Group)
	}
	return p.Brings.Holds(id)
}

// IsShownBy reports whether an item is meant for the platform.
func (p *Platform) IsShownBy(item *Item) bool {
	isOwn := func(name string) bool {
		name, _, _ = strings.Cut(name, "/")
		return slices.ContainsFunc(p.domains, func(domain string) bool {
			rest, ok := strings.CutSuffix(name, domain)
			return ok && (rest == "" || strings.HasSuffix(rest, "."))
		})
	}
	for _, field := range []string{"annotations", "labels"} {
		for key := range item.Object.Get("metadata", field).Map() {
			if isOwn(key) {
				return true
			}
		}
	}
	return isOwn(item.Group) || item.Namespace != "" && matchesAny(p.Brings.Namespaces, item.Namespace)
}
