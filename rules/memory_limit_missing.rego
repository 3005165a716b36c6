# METADATA
# title: A container has no memory limit.
# description: >-
#   A leak in it takes memory from every other pod on the node, until the kernel or the kubelet kills some
#   of them. A LimitRange is not taken into account.
# custom:
#   severity: warning
#   pack: reliability
#   kinds: [workloads]
#   remedy: Set resources.limits.memory above the container's peak.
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
#         resources: {limits: {memory: 128Mi}}
package slipway.rules.memory_limit_missing

import data.slipway.lib

report contains lib.at(container, ["resources", "limits", "memory"], message) if {
	not input.pod.spec.resources.limits.memory
	some container in input.pod.containers
	not container.spec.resources.limits.memory
	message := lib.about(container, "has no memory limit, so a leak in it can starve its node")
}
