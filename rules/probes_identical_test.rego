package slipway.rules.probes_identical_test

import data.slipway.given
import data.slipway.rules.probes_identical.report

test_same if {
	given.fields(report) == {"spec.containers.0.livenessProbe"} with input as given.container({"livenessProbe": {"grpc": {"port": 1}}, "readinessProbe": {"grpc": {"port": 1}}})
}

test_other_check if {
	given.fields(report) == set() with input as given.container({"livenessProbe": {"grpc": {"port": 2}}, "readinessProbe": {"grpc": {"port": 1}}})
}

test_more_patient if {
	given.fields(report) == set() with input as given.container({"livenessProbe": {"grpc": {"port": 1}, "periodSeconds": 30}, "readinessProbe": {"grpc": {"port": 1}}})
}
