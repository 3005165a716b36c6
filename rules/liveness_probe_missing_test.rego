package slipway.rules.liveness_probe_missing_test

import data.slipway.given
import data.slipway.rules.liveness_probe_missing.report

test_unset if {
	given.fields(report) == {"spec.containers.0.livenessProbe"} with input as given.container({"ports": [{}]})
}

test_set if {
	given.fields(report) == set() with input as given.container({"ports": [{}], "livenessProbe": {}})
}

test_no_port if {
	given.fields(report) == set() with input as given.container({})
}
