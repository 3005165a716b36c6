package slipway.rules.pdb_blocks_drain_test

import data.slipway.given
import data.slipway.rules.pdb_blocks_drain.report

test_none_unavailable if {
	given.fields(report) == {"spec.maxUnavailable"} with input as given.bundle([given.item("PodDisruptionBudget", {"spec": {"maxUnavailable": 0, "selector": {"matchLabels": {"app": "web"}}}})])
}

test_all_needed if {
	given.fields(report) == {"spec.minAvailable"} with input as given.bundle([given.deployment({"replicas": 2}), given.item("PodDisruptionBudget", {"spec": {"minAvailable": 2, "selector": {"matchLabels": {"app": "web"}}}})])
}

test_share_rounds_up if {
	given.fields(report) == {"spec.minAvailable"} with input as given.bundle([given.deployment({"replicas": 2}), given.item("PodDisruptionBudget", {"spec": {"minAvailable": "60%", "selector": {"matchLabels": {"app": "web"}}}})])
}

test_one_to_spare if {
	given.fields(report) == set() with input as given.bundle([given.deployment({"replicas": 3}), given.item("PodDisruptionBudget", {"spec": {"minAvailable": 2, "selector": {"matchLabels": {"app": "web"}}}})])
}

test_other_pods if {
	given.fields(report) == set() with input as given.bundle([given.deployment({"replicas": 1}), given.item("PodDisruptionBudget", {"spec": {"minAvailable": 1, "selector": {"matchLabels": {"app": "api"}}}})])
}

test_autoscaler_decides if {
	given.fields(report) == set() with input as given.bundle([given.deployment({}), given.item("PodDisruptionBudget", {"spec": {"minAvailable": 1, "selector": {"matchLabels": {"app": "web"}}}}), given.item("HorizontalPodAutoscaler", {"spec": {"scaleTargetRef": {"kind": "Deployment", "name": "web"}, "minReplicas": 2}})])
}
