# METADATA
# title: A container's liveness probe is its readiness probe, and no more patient.
# description: >-
#   A pod that is only busy, or that waits for a database, is then restarted as soon as it would be taken
#   out of service. Under load the restarts spread from pod to pod.
# custom:
#   severity: warning
#   pack: reliability
#   kinds: [workloads]
#   remedy: Let the liveness probe check less, or raise its failureThreshold.
#   failing: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       containers:
#       - name: web
#         image: example.com/web:1.0
#         readinessProbe: {httpGet: {path: /health, port: 8080}}
#         livenessProbe: {httpGet: {path: /health, port: 8080}}
#   mended: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       containers:
#       - name: web
#         image: example.com/web:1.0
#         readinessProbe: {httpGet: {path: /health, port: 8080}}
#         livenessProbe: {httpGet: {path: /health, port: 8080}, failureThreshold: 10}
package slipway.rules.probes_identical

import data.slipway.lib

report contains lib.at(container, ["livenessProbe"], message) if {
	some container in input.pod.containers
	check(container.spec.livenessProbe) == check(container.spec.readinessProbe)
	patience(container.spec.livenessProbe) <= patience(container.spec.readinessProbe)
	message := lib.about(container, "has the same check for liveness as for readiness, so it is restarted whenever it is not ready")
}

check(probe) := object.filter(probe, {"exec", "grpc", "httpGet", "tcpSocket"})

patience(probe) := object.get(probe, "periodSeconds", 10) * object.get(probe, "failureThreshold", 3)
