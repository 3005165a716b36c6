# METADATA
# title: A role grants a right with which its holder can take others.
# description: >-
#   The verbs bind, escalate and impersonate lead straight to other roles. So do a shell in any pod, a token
#   for any ServiceAccount, the kubelet's API, and every Secret of the cluster. A rule that is held to
#   resourceNames is left alone.
# custom:
#   severity: warning
#   pack: security
#   kinds: [rbac.authorization.k8s.io/Role, rbac.authorization.k8s.io/ClusterRole]
#   remedy: Remove the right, hold it to resourceNames, or grant it in one namespace only.
#   failing: |
#     apiVersion: rbac.authorization.k8s.io/v1
#     kind: ClusterRole
#     metadata: {name: web}
#     rules:
#     - {apiGroups: [""], resources: [secrets], verbs: [list]}
#   mended: |
#     apiVersion: rbac.authorization.k8s.io/v1
#     kind: ClusterRole
#     metadata: {name: web}
#     rules:
#     - {apiGroups: [""], resources: [secrets], verbs: [get], resourceNames: [web]}
package slipway.rules.rbac_escalation

import data.slipway.lib

open_rules[i] := rule if {
	some i, rule in input.object.rules
	not rule.resourceNames[0]
}

report contains {"field": ["rules", i, "verbs", j], "msg": message} if {
	verb := open_rules[i].verbs[j]
	verb in {"bind", "escalate", "impersonate"}
	message := sprintf("%s grants %s, with which its holder can take rights that it was not given", [lib.named(input.object), verb])
}

report contains {"field": ["rules", i, "resources", j], "msg": message} if {
	some i, rule in open_rules
	rule.apiGroups[_] in {"", "*"}
	some j, resource in rule.resources
	rule.verbs[_] in (risks[resource].verbs | {"*"})
	[input.object.kind, resource] != ["Role", "secrets"]
	message := sprintf("%s lets its holder %s, and so take the rights of others", [lib.named(input.object), risks[resource].text])
}

risks := {
	"secrets": {"verbs": {"get", "list", "watch"}, "text": "read every Secret"},
	"pods/exec": {"verbs": {"get", "create"}, "text": "run commands in any pod"},
	"serviceaccounts/token": {"verbs": {"create"}, "text": "make a token for any ServiceAccount"},
	"nodes/proxy": {"verbs": {"get", "create"}, "text": "use the kubelet's API"},
}
