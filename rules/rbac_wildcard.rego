# METADATA
# title: A role grants every verb, every resource or every API group.
# description: >-
#   A wildcard also covers what nobody thought of: verbs such as escalate, and kinds that are installed
#   later.
# custom:
#   severity: warning
#   pack: security
#   kinds: [rbac.authorization.k8s.io/Role, rbac.authorization.k8s.io/ClusterRole]
#   remedy: List the groups, resources and verbs that are used.
#   failing: |
#     apiVersion: rbac.authorization.k8s.io/v1
#     kind: ClusterRole
#     metadata: {name: web}
#     rules:
#     - {apiGroups: [apps], resources: [deployments], verbs: ["*"]}
#   mended: |
#     apiVersion: rbac.authorization.k8s.io/v1
#     kind: ClusterRole
#     metadata: {name: web}
#     rules:
#     - {apiGroups: [apps], resources: [deployments], verbs: [get, list]}
package slipway.rules.rbac_wildcard

import data.slipway.lib

report contains {"field": ["rules", i, key, j], "msg": message} if {
	some key in ["apiGroups", "resources", "verbs"]
	input.object.rules[i][key][j] == "*"
	message := sprintf("%s has * among its %s, which grants all that exist and all that are added later", [lib.named(input.object), key])
}
