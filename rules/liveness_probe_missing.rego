# METADATA
# title: A container that serves a port has no liveness probe.
# description: >-
#   If the program hangs without ending, nothing restarts it.
# custom:
#   severity: note
#   pack: reliability
#   kinds: [workloads]
#   remedy: Add a livenessProbe that fails only when a restart would help.
#   failing: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       containers:
#       - name: web
#         image: example.com/web:1.0
#         ports: [{containerPort: 8080}]
#   mended: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       containers:
#       - name: web
#         image: example.com/web:1.0
#         ports: [{containerPort: 8080}]
#         livenessProbe: {httpGet: {path: /alive, port: 8080}}
package slipway.rules.liveness_probe_missing

import data.slipway.lib

report contains lib.at(container, ["livenessProbe"], message) if {
	some container in lib.servers
	not container.spec.livenessProbe
	message := lib.about(container, "has no liveness probe, so nothing restarts it if it hangs")
}
