package slipway.rules.readiness_probe_missing_test

import data.slipway.given
import data.slipway.rules.readiness_probe_missing.report

test_unset if {
	given.fields(report) == {"spec.containers.0.readinessProbe"} with input as given.container({"ports": [{}]})
}

test_set if {
	given.fields(report) == set() with input as given.container({"ports": [{}], "readinessProbe": {}})
}

test_no_port if {
	given.fields(report) == set() with input as given.container({})
}

test_job if {
	given.fields(report) == set() with input as given.workload("Job", {}, {}, {"ports": [{}]})
}
