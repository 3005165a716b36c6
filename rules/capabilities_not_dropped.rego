# METADATA
# title: A container keeps the runtime's default capabilities.
# description: >-
#   Few programs need any of them, and they let an intruder change the owner of files or, with NET_RAW,
#   forge packets.
# custom:
#   severity: warning
#   pack: security
#   kinds: [workloads]
#   remedy: Set securityContext.capabilities.drop to [ALL], and add back what is needed.
#   failing: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       containers:
#       - name: web
#         image: example.com/web:1.0
#   mended: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       containers:
#       - name: web
#         image: example.com/web:1.0
#         securityContext: {capabilities: {drop: [ALL]}}
package slipway.rules.capabilities_not_dropped

import data.slipway.lib

report contains lib.at(container, ["securityContext", "capabilities", "drop"], message) if {
	some container in lib.linux_containers
	not drops_all(container)
	message := lib.about(container, "does not drop ALL capabilities, so it keeps the runtime's default set")
}

drops_all(container) if upper(container.spec.securityContext.capabilities.drop[_]) == "ALL"
