package slipway.rules.memory_limit_missing_test

import data.slipway.given
import data.slipway.rules.memory_limit_missing.report

test_unset if {
	given.fields(report) == {"spec.containers.0.resources.limits.memory"} with input as given.container({})
}

test_set if {
	given.fields(report) == set() with input as given.container({"resources": {"limits": {"memory": "1Gi"}}})
}

test_set_on_the_pod if {
	given.fields(report) == set() with input as given.pod({"resources": {"limits": {"memory": "1Gi"}}}, {})
}
