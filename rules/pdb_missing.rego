# METADATA
# title: A workload with several replicas has no PodDisruptionBudget in its bundle.
# description: >-
#   A drain may then evict all of its pods at once.
# custom:
#   severity: note
#   pack: reliability
#   scope: bundle
#   kinds: [apps/Deployment, apps/StatefulSet, policy/PodDisruptionBudget, autoscaling/HorizontalPodAutoscaler]
#   remedy: Add a PodDisruptionBudget with maxUnavailable 1 that selects the pods.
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
#   mended: |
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
#     apiVersion: policy/v1
#     kind: PodDisruptionBudget
#     metadata: {name: web}
#     spec:
#       maxUnavailable: 1
#       selector: {matchLabels: {app: web}}
package slipway.rules.pdb_missing

import data.slipway.bundle
import data.slipway.lib

report contains {"id": item.id, "field": ["spec", "replicas"], "msg": message} if {
	some item in input.items
	item.pod
	bundle.fewest_replicas(item) > 1
	not item.id in guarded
	message := sprintf("%s has no PodDisruptionBudget, so a drain may evict all its replicas at once", [lib.named(item.object)])
}

guarded contains id if {
	some budget in bundle.budgets
	some id in bundle.guarded_by(budget)
}
