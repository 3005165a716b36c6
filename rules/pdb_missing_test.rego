package slipway.rules.pdb_missing_test

import data.slipway.given
import data.slipway.rules.pdb_missing.report

test_unguarded if {
	given.fields(report) == {"spec.replicas"} with input as given.bundle([given.deployment({"replicas": 2}), given.item("PodDisruptionBudget", {"spec": {"maxUnavailable": 1, "selector": {"matchLabels": {"app": "api"}}}})])
}

test_guarded if {
	given.fields(report) == set() with input as given.bundle([given.deployment({"replicas": 2}), given.item("PodDisruptionBudget", {"spec": {"maxUnavailable": 1, "selector": {"matchLabels": {"app": "web"}}}})])
}

test_single if {
	given.fields(report) == set() with input as given.bundle([given.deployment({"replicas": 1})])
}

test_guarded_by_expression if {
	given.fields(report) == set() with input as given.bundle([given.deployment({"replicas": 2}), given.item("PodDisruptionBudget", {"spec": {"selector": {"matchExpressions": [{"key": "app", "operator": "In", "values": ["web"]}]}}})])
}
