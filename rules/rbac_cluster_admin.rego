# METADATA
# title: A binding grants cluster-admin.
# description: >-
#   Its subjects may do anything, and so may everyone who gets hold of one of their tokens. In a RoleBinding
#   that holds for one namespace.
# custom:
#   severity: warning
#   pack: security
#   kinds: [rbac.authorization.k8s.io/RoleBinding, rbac.authorization.k8s.io/ClusterRoleBinding]
#   remedy: Bind a role that has only the rights that are needed.
#   failing: |
#     apiVersion: rbac.authorization.k8s.io/v1
#     kind: ClusterRoleBinding
#     metadata: {name: web}
#     roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
#     subjects:
#     - {kind: Group, name: platform, apiGroup: rbac.authorization.k8s.io}
#   mended: |
#     apiVersion: rbac.authorization.k8s.io/v1
#     kind: ClusterRoleBinding
#     metadata: {name: web}
#     roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
#     subjects:
#     - {kind: Group, name: platform, apiGroup: rbac.authorization.k8s.io}
package slipway.rules.rbac_cluster_admin

import data.slipway.lib

report contains {"field": ["roleRef", "name"], "msg": message} if {
	input.object.roleRef.kind == "ClusterRole"
	input.object.roleRef.name == "cluster-admin"
	message := sprintf("%s grants cluster-admin, so its subjects may do anything in %s", [lib.named(input.object), reach[input.object.kind]])
}

reach := {"RoleBinding": "its namespace", "ClusterRoleBinding": "the cluster"}
