# METADATA
# title: A container that serves a port has no readiness probe.
# description: >-
#   It counts as ready the moment that it starts, so it gets requests before it can answer them, and a
#   rollout replaces working pods with broken ones.
# custom:
#   severity: warning
#   pack: reliability
#   kinds: [workloads]
#   remedy: Add a readinessProbe that passes once the container can serve.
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
#         readinessProbe: {httpGet: {path: /ready, port: 8080}}
package slipway.rules.readiness_probe_missing

import data.slipway.lib

report contains lib.at(container, ["readinessProbe"], message) if {
	some container in lib.servers
	not container.spec.readinessProbe
	message := lib.about(container, "has no readiness probe, so it gets requests before it can answer them")
}
