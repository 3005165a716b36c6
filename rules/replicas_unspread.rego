# METADATA
# title: Nothing asks for a workload's replicas to be kept apart.
# description: >-
#   The scheduler's own preference for spreading is weak, so all of them may land on one node and fail
#   together.
# custom:
#   severity: note
#   pack: reliability
#   kinds: [apps/Deployment, apps/StatefulSet]
#   remedy: Add a topologySpreadConstraint or a podAntiAffinity on kubernetes.io/hostname.
#   failing: |
#     apiVersion: apps/v1
#     kind: Deployment
#     metadata: {name: web}
#     spec:
#       replicas: 3
#       selector: {matchLabels: {app: web}}
#       template:
#         metadata: {labels: {app: web}}
#         spec:
#           containers:
#           - name: web
#             image: example.com/web:1.0
#   mended: |
#     apiVersion: apps/v1
#     kind: Deployment
#     metadata: {name: web}
#     spec:
#       replicas: 3
#       selector: {matchLabels: {app: web}}
#       template:
#         metadata: {labels: {app: web}}
#         spec:
#           topologySpreadConstraints:
#           - topologyKey: kubernetes.io/hostname
#             maxSkew: 1
#             whenUnsatisfiable: ScheduleAnyway
#             labelSelector: {matchLabels: {app: web}}
#           containers:
#           - name: web
#             image: example.com/web:1.0
package slipway.rules.replicas_unspread

import data.slipway.lib

report contains lib.at(input.pod, ["topologySpreadConstraints"], message) if {
	lib.replicas(input.object) > 1
	not input.pod.spec.topologySpreadConstraints[0]
	not keeps_apart
	message := sprintf("%s has %d replicas, and all of them may land on one node", [lib.named(input.object), lib.replicas(input.object)])
}

keeps_apart if input.pod.spec.affinity.podAntiAffinity[_][0]
