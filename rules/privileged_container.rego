# METADATA
# title: A container runs in privileged mode.
# description: >-
#   It has every capability and all of the node's devices, so whoever takes over the process has taken over
#   the node.
# custom:
#   severity: warning
#   pack: security
#   kinds: [workloads]
#   remedy: Remove privileged, and add only the capabilities that the program needs.
#   failing: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       containers:
#       - name: web
#         image: example.com/web:1.0
#         securityContext: {privileged: true}
#   mended: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       containers:
#       - name: web
#         image: example.com/web:1.0
#         securityContext: {privileged: false}
package slipway.rules.privileged_container

import data.slipway.lib

report contains lib.at(container, ["securityContext", "privileged"], lib.about(container, "is privileged, so it has full power over its node")) if {
	some container in input.pod.containers
	container.spec.securityContext.privileged == true
}
