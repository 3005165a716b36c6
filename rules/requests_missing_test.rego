package slipway.rules.requests_missing_test

import data.slipway.given
import data.slipway.rules.requests_missing.report

test_one_missing if {
	given.fields(report) == {"spec.containers.0.resources.requests"} with input as given.container({"resources": {"requests": {"cpu": 1}}})
}

test_limit_counts if {
	given.fields(report) == set() with input as given.container({"resources": {"requests": {"cpu": 1}, "limits": {"memory": "1Gi"}}})
}

test_set_on_the_pod if {
	given.fields(report) == set() with input as given.pod({"resources": {"requests": {"cpu": 1, "memory": "1Gi"}}}, {})
}
