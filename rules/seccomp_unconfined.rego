# METADATA
# title: A container has no seccomp profile.
# description: >-
#   Unless the kubelet was told otherwise, it may then make every system call, among them the rare ones
#   through which kernel bugs are reached.
# custom:
#   severity: warning
#   pack: security
#   kinds: [workloads]
#   remedy: Set securityContext.seccompProfile.type to RuntimeDefault, on the pod or on the container.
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
#         securityContext: {seccompProfile: {type: RuntimeDefault}}
package slipway.rules.seccomp_unconfined

import data.slipway.lib

report contains {"field": field(container), "msg": lib.about(container, "has no seccomp profile, so it may make every system call")} if {
	# The field came with 1.19.
	input.target.minor >= 19
	some container in lib.linux_containers
	not is_confined(container)
}

is_confined(container) if lib.setting(container, "seccompProfile").value.type in {"RuntimeDefault", "Localhost"}

field(container) := lib.setting(container, "seccompProfile").field if {
	lib.setting(container, "seccompProfile")
} else := array.concat(container.field, ["securityContext", "seccompProfile"])
