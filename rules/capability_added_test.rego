package slipway.rules.capability_added_test

import data.slipway.given
import data.slipway.rules.capability_added.report

test_added if {
	given.fields(report) == {"spec.containers.0.securityContext.capabilities.add.1"} with input as given.context({"capabilities": {"add": ["NET_BIND_SERVICE", "SYS_ADMIN"]}})
}

test_other_spelling if {
	given.fields(report) == set() with input as given.context({"capabilities": {"add": ["cap_net_bind_service"]}})
}
