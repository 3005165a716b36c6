# METADATA
# title: A container's processes may gain more rights than they start with.
# description: >-
#   Unless it is turned off, a setuid program or a file capability in the image can make an ordinary user
#   root.
# custom:
#   severity: warning
#   pack: security
#   kinds: [workloads]
#   remedy: Set securityContext.allowPrivilegeEscalation to false.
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
#         securityContext: {allowPrivilegeEscalation: false}
package slipway.rules.privilege_escalation

import data.slipway.lib

report contains lib.at(container, ["securityContext", "allowPrivilegeEscalation"], message) if {
	some container in lib.linux_containers
	not container.spec.securityContext.allowPrivilegeEscalation == false

	# The server refuses to turn it off for these.
	not container.spec.securityContext.privileged == true
	message := lib.about(container, "does not turn off allowPrivilegeEscalation, so a setuid program in it can become root")
}
