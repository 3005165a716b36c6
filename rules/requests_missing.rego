# METADATA
# title: A container requests no CPU or no memory.
# description: >-
#   The scheduler counts it as needing nothing and overfills the node, and the pod is among the first to be
#   evicted. A limit counts, since the request defaults to it. A LimitRange is not taken into account.
# custom:
#   severity: warning
#   pack: reliability
#   kinds: [workloads]
#   remedy: Set resources.requests to what the container uses on an ordinary day.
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
#         resources: {requests: {cpu: 100m, memory: 64Mi}}
package slipway.rules.requests_missing

import data.slipway.lib

report contains lib.at(container, ["resources", "requests"], message) if {
	some container in input.pod.containers
	missing := [resource | some resource in ["cpu", "memory"]; not lib.requests(input.pod, container, resource)]
	missing[0]
	message := lib.about(container, sprintf("requests no %s, so the scheduler may put it on a node that is full", [concat(" and no ", missing)]))
}
