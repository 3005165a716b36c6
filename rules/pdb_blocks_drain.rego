# METADATA
# title: A PodDisruptionBudget allows no pod to be evicted.
# description: >-
#   Every drain of a node that runs one of its pods then waits for ever, and with it cluster upgrades and
#   scaling down. For a workload with an autoscaler, its minReplicas counts.
# custom:
#   severity: warning
#   pack: reliability
#   scope: bundle
#   kinds: [workloads, policy/PodDisruptionBudget, autoscaling/HorizontalPodAutoscaler]
#   remedy: Set maxUnavailable to 1, or run more replicas than minAvailable.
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
#     apiVersion: policy/v1
#     kind: PodDisruptionBudget
#     metadata: {name: web}
#     spec:
#       minAvailable: 2
#       selector: {matchLabels: {app: web}}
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
package slipway.rules.pdb_blocks_drain

import data.slipway.bundle
import data.slipway.lib

report contains result(budget, "maxUnavailable", "") if {
	some budget in bundle.budgets
	budget.object.spec.maxUnavailable in {0, "0%"}
}

report contains result(budget, "minAvailable", "") if {
	some budget in bundle.budgets
	budget.object.spec.minAvailable == "100%"
}

report contains result(budget, "minAvailable", sprintf(" with %d running", [running])) if {
	some budget in bundle.budgets
	budget.object.spec.minAvailable != "100%"
	guarded := [input.items[id] | some id in bundle.guarded_by(budget)]

	# How many pods a DaemonSet or a Job has is not written.
	every item in guarded {
		not item.object.kind in {"DaemonSet", "Job", "CronJob"}
	}
	running := sum([bundle.fewest_replicas(item) | some item in guarded])
	running > 0
	needed(budget.object.spec.minAvailable, running) >= running
}

needed(least, _) := least if is_number(least)

needed(least, running) := ceil((running * to_number(trim_suffix(least, "%"))) / 100) if is_string(least)

result(budget, key, detail) := {
	"id": budget.id,
	"field": ["spec", key],
	"msg": sprintf("%s has %s %v%s, so no pod may be evicted and a drain of their nodes never ends", [lib.named(budget.object), key, budget.object.spec[key], detail]),
}
