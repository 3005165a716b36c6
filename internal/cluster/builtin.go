package cluster

import (
	"slices"
	"strings"
)

// SystemNamespace holds the control plane, whose own objects no manifest shows.
const SystemNamespace = "kube-system"

var builtInNamespaces = []string{"default", SystemNamespace, "kube-public", "kube-node-lease"}

// IsBuiltIn reports whether Kubernetes itself creates the object in every cluster.
func IsBuiltIn(id ID) bool {
	switch id.Kind {
	case KindNamespace:
		return id.Group == "" && slices.Contains(builtInNamespaces, id.Name)
	case KindServiceAccount, KindConfigMap:
		return IsInEveryNamespace(id) && slices.Contains(builtInNamespaces, id.Namespace) ||
			id == CoreID(KindConfigMap, SystemNamespace, "extension-apiserver-authentication")
	case KindService:
		return id == CoreID(KindService, "default", "kubernetes")
	case "PriorityClass":
		return id.Name == "system-cluster-critical" || id.Name == "system-node-critical"
	case KindClusterRole:
		return slices.Contains([]string{"cluster-admin", "admin", "edit", "view"}, id.Name)
	case KindRole:
		return id.Namespace == SystemNamespace && id.Name == "extension-apiserver-authentication-reader"
	}
	return false
}

// IsReserved reports whether a name is one that Kubernetes keeps for its own roles, which differ by release.
func IsReserved(id ID) bool { return id.Group == GroupRBAC && strings.HasPrefix(id.Name, "system:") }

// IsInEveryNamespace reports whether Kubernetes creates the object with its namespace.
func IsInEveryNamespace(id ID) bool {
	return id == CoreID(KindServiceAccount, id.Namespace, defaultAccount) || id == CoreID(KindConfigMap, id.Namespace, rootCertificates)
}
