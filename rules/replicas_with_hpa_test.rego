package slipway.rules.replicas_with_hpa_test

import data.slipway.given
import data.slipway.rules.replicas_with_hpa.report

test_both if {
	given.fields(report) == {"spec.replicas"} with input as given.bundle([given.deployment({"replicas": 2}), given.item("HorizontalPodAutoscaler", {"spec": {"scaleTargetRef": {"kind": "Deployment", "name": "web"}}})])
}

test_left_out if {
	given.fields(report) == set() with input as given.bundle([given.deployment({}), given.item("HorizontalPodAutoscaler", {"spec": {"scaleTargetRef": {"kind": "Deployment", "name": "web"}}})])
}

test_other_target if {
	given.fields(report) == set() with input as given.bundle([given.deployment({"replicas": 2}), given.item("HorizontalPodAutoscaler", {"spec": {"scaleTargetRef": {"kind": "Deployment", "name": "api"}}})])
}
