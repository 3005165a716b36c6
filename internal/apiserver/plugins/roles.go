// Package plugins runs the parts of Kubernetes that judge a request by what else the cluster
// holds: LimitRanges, ResourceQuotas and the built-in roles.
package plugins

import (
	"sync"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/kubernetes/plugin/pkg/auth/authorizer/rbac/bootstrappolicy"
)

// BootstrapRoles returns the ClusterRoles that every cluster starts with, by name.
var BootstrapRoles = sync.OnceValue(func() map[string]*rbacv1.ClusterRole {
	roles := map[string]*rbacv1.ClusterRole{}
	for _, role := range bootstrappolicy.ClusterRoles() {
		roles[role.Name] = &role
	}
	return roles
})
