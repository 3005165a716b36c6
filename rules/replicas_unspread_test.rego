package slipway.rules.replicas_unspread_test

import data.slipway.given
import data.slipway.rules.replicas_unspread.report

test_unspread if {
	given.fields(report) == {"spec.topologySpreadConstraints"} with input as given.deployment({"replicas": 2})
}

test_single if {
	given.fields(report) == set() with input as given.deployment({})
}

test_spread if {
	given.fields(report) == set() with input as given.workload("Deployment", {"replicas": 2}, {"topologySpreadConstraints": [{}]}, {})
}

test_anti_affinity if {
	given.fields(report) == set() with input as given.workload("Deployment", {"replicas": 2}, {"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [{}]}}}, {})
}
