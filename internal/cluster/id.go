package cluster

import "k8s.io/apimachinery/pkg/runtime/schema"

// The kinds that the model treats specially.
const (
	KindAPIService         = "APIService"
	KindClaim              = "PersistentVolumeClaim"
	KindClusterRole        = "ClusterRole"
	KindClusterRoleBinding = "ClusterRoleBinding"
	KindConfigMap          = "ConfigMap"
	KindDefinition         = "CustomResourceDefinition"
	KindLimitRange         = "LimitRange"
	KindMutatingWebhooks   = "MutatingWebhookConfiguration"
	KindNamespace          = "Namespace"
	KindPod                = "Pod"
	KindPolicy             = "ValidatingAdmissionPolicy"
	KindPolicyBinding      = "ValidatingAdmissionPolicyBinding"
	KindRole               = "Role"
	KindRoleBinding        = "RoleBinding"
	KindSecret             = "Secret"
	KindService            = "Service"
	KindServiceAccount     = "ServiceAccount"
	KindValidatingWebhooks = "ValidatingWebhookConfiguration"
)

// The API groups that the model treats specially.
const (
	GroupAdmission  = "admissionregistration.k8s.io"
	GroupRBAC       = "rbac.authorization.k8s.io"
	groupNetworking = "networking.k8s.io"
	groupGateway    = "gateway.networking.k8s.io"
)

// anyName stands for every name or namespace in the ID of a provision.
const anyName = "*"

// ID names an object, whatever API version it is written in.
type ID struct {
	Group, Kind, Namespace, Name string
}

// formerGroups gives the present group of the kinds that were first served in extensions.
var formerGroups = map[string]string{
	"DaemonSet": "apps", "Deployment": "apps", "ReplicaSet": "apps",
	"Ingress": groupNetworking, "NetworkPolicy": groupNetworking, "PodSecurityPolicy": "policy",
}

// NewID returns the ID of an object.
func NewID(kind schema.GroupKind, namespace, name string) ID {
	if kind.Group == "extensions" && formerGroups[kind.Kind] != "" {
		kind.Group = formerGroups[kind.Kind]
	}
	return ID{Group: kind.Group, Kind: kind.Kind, Namespace: namespace, Name: name}
}

// CoreID returns the ID of an object of the core group.
func CoreID(kind, namespace, name string) ID { return ID{Kind: kind, Namespace: namespace, Name: name} }

// NamespaceID returns the ID of a Namespace.
func NamespaceID(name string) ID { return CoreID(KindNamespace, "", name) }

// GroupKind returns the object's kind.
func (id ID) GroupKind() schema.GroupKind { return schema.GroupKind{Group: id.Group, Kind: id.Kind} }

// String names the object for a person: Secret shop/login.
func (id ID) String() string {
	if id.Namespace == "" {
		return id.Kind + " " + id.Name
	}
	return id.Kind + " " + id.Namespace + "/" + id.Name
}
