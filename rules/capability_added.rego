# METADATA
# title: A container adds a Linux capability other than NET_BIND_SERVICE.
# description: >-
#   Each capability is a part of root's power. SYS_ADMIN, SYS_PTRACE and NET_ADMIN are the usual first step
#   out of a container.
# custom:
#   severity: warning
#   pack: security
#   kinds: [workloads]
#   remedy: Remove the capability, or move the work that needs it to a short init container.
#   failing: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       containers:
#       - name: web
#         image: example.com/web:1.0
#         securityContext: {capabilities: {add: [SYS_ADMIN]}}
#   mended: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       containers:
#       - name: web
#         image: example.com/web:1.0
#         securityContext: {capabilities: {add: [NET_BIND_SERVICE]}}
package slipway.rules.capability_added

import data.slipway.lib

report contains lib.at(container, ["securityContext", "capabilities", "add", i], message) if {
	some container in input.pod.containers
	some i, capability in container.spec.securityContext.capabilities.add
	trim_prefix(upper(capability), "CAP_") != "NET_BIND_SERVICE"
	message := lib.about(container, sprintf("adds the capability %s, which is a part of root's power", [capability]))
}
