package slipway.rules.host_port_test

import data.slipway.given
import data.slipway.rules.host_port.report

test_host_port if {
	given.fields(report) == {"spec.containers.0.ports.0.hostPort"} with input as given.container({"ports": [{"hostPort": 80}]})
}

test_zero_means_none if {
	given.fields(report) == set() with input as given.container({"ports": [{"hostPort": 0}]})
}
