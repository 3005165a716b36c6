# METADATA
# title: A workload sets replicas, though a HorizontalPodAutoscaler scales it.
# description: >-
#   Each apply puts the count back to the written one, whatever the load, until the autoscaler corrects it.
#   Argo CD and Flux do so again at every sync.
# custom:
#   severity: warning
#   pack: reliability
#   scope: bundle
#   kinds: [workloads, autoscaling/HorizontalPodAutoscaler]
#   remedy: Remove replicas, and set the autoscaler's minReplicas.
#   failing: |
#     apiVersion: apps/v1
#     kind: Deployment
#     metadata: {name: web}
#     spec:
#       replicas: 2
#       selector: {matchLabels: {app: web}}
#       template:
#         metadata: {labels: {app: web}}
#         spec:
#           containers:
#           - name: web
#             image: example.com/web:1.0
#     ---
#     apiVersion: autoscaling/v2
#     kind: HorizontalPodAutoscaler
#     metadata: {name: web}
#     spec:
#       scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
#       maxReplicas: 5
#   mended: |
#     apiVersion: apps/v1
#     kind: Deployment
#     metadata: {name: web}
#     spec:
#       selector: {matchLabels: {app: web}}
#       template:
#         metadata: {labels: {app: web}}
#         spec:
#           containers:
#           - name: web
#             image: example.com/web:1.0
#     ---
#     apiVersion: autoscaling/v2
#     kind: HorizontalPodAutoscaler
#     metadata: {name: web}
#     spec:
#       scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
#       maxReplicas: 5
package slipway.rules.replicas_with_hpa

import data.slipway.bundle
import data.slipway.lib

report contains {"id": item.id, "field": ["spec", "replicas"], "msg": message} if {
	some item in input.items
	is_number(item.object.spec.replicas)
	some autoscaler in bundle.autoscalers_of(item)
	message := sprintf("%s sets replicas, so each apply undoes the scaling of %s", [lib.named(item.object), lib.named(autoscaler)])
}
