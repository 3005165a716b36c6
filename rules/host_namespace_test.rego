package slipway.rules.host_namespace_test

import data.slipway.given
import data.slipway.rules.host_namespace.report

test_shared if {
	given.fields(report) == {"spec.hostNetwork", "spec.hostPID"} with input as given.pod({"hostPID": true, "hostNetwork": true, "hostIPC": false}, {})
}

test_own if {
	given.fields(report) == set() with input as given.container({})
}
