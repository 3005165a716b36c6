package slipway.rules.hpa_without_requests_test

import data.slipway.given
import data.slipway.rules.hpa_without_requests.report

test_cpu_by_default if {
	given.fields(report) == {"spec.containers.0.resources.requests.cpu"} with input as given.bundle([given.deployment({}), given.item("HorizontalPodAutoscaler", {"spec": {"scaleTargetRef": {"kind": "Deployment", "name": "web"}}})])
}

test_requested if {
	given.fields(report) == set() with input as given.bundle([given.workload("Deployment", {}, {}, {"resources": {"requests": {"cpu": 1}}}), given.item("HorizontalPodAutoscaler", {"spec": {"scaleTargetRef": {"kind": "Deployment", "name": "web"}}})])
}

test_average_value if {
	given.fields(report) == set() with input as given.bundle([given.deployment({}), given.item("HorizontalPodAutoscaler", {"spec": {"scaleTargetRef": {"kind": "Deployment", "name": "web"}, "metrics": [{"resource": {"name": "cpu", "target": {"type": "AverageValue"}}}]}})])
}
