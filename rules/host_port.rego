# METADATA
# title: A container listens on a port of the node.
# description: >-
#   The port is open to all that can reach the node, and no two such pods fit on one node.
# custom:
#   severity: warning
#   pack: security
#   kinds: [workloads]
#   remedy: Remove hostPort, and put a Service in front of the pods.
#   failing: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       containers:
#       - name: web
#         image: example.com/web:1.0
#         ports: [{containerPort: 8080, hostPort: 80}]
#   mended: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       containers:
#       - name: web
#         image: example.com/web:1.0
#         ports: [{containerPort: 8080}]
package slipway.rules.host_port

import data.slipway.lib

report contains lib.at(container, ["ports", i, "hostPort"], message) if {
	some container in input.pod.containers
	port := container.spec.ports[i].hostPort
	is_number(port)
	port > 0
	message := lib.about(container, sprintf("takes port %d of its node, which opens it to all that can reach the node", [port]))
}
