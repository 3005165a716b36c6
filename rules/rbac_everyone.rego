# METADATA
# title: A binding grants a role to everyone.
# description: >-
#   The subject stands for every client without credentials, every client with any, or every pod in the
#   cluster.
# custom:
#   severity: warning
#   pack: security
#   kinds: [rbac.authorization.k8s.io/RoleBinding, rbac.authorization.k8s.io/ClusterRoleBinding]
#   remedy: Name the users, groups or ServiceAccounts that need the role.
#   failing: |
#     apiVersion: rbac.authorization.k8s.io/v1
#     kind: ClusterRoleBinding
#     metadata: {name: web}
#     roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
#     subjects:
#     - {kind: Group, name: "system:authenticated", apiGroup: rbac.authorization.k8s.io}
#   mended: |
#     apiVersion: rbac.authorization.k8s.io/v1
#     kind: ClusterRoleBinding
#     metadata: {name: web}
#     roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
#     subjects:
#     - {kind: Group, name: platform, apiGroup: rbac.authorization.k8s.io}
package slipway.rules.rbac_everyone

import data.slipway.lib

crowds := {
	"system:anonymous": "every client without credentials",
	"system:unauthenticated": "every client without credentials",
	"system:authenticated": "every user and every pod",
	"system:serviceaccounts": "every pod",
}

report contains {"field": ["subjects", i, "name"], "msg": message} if {
	some i, subject in input.object.subjects
	subject.kind in {"User", "Group"}
	message := sprintf("%s grants its role to %s, which is %s", [lib.named(input.object), subject.name, crowds[subject.name]])
}
