package slipway.rules.capabilities_not_dropped_test

import data.slipway.given
import data.slipway.rules.capabilities_not_dropped.report

test_some_dropped if {
	given.fields(report) == {"spec.containers.0.securityContext.capabilities.drop"} with input as given.context({"capabilities": {"drop": ["NET_RAW"]}})
}

test_all_dropped if {
	given.fields(report) == set() with input as given.context({"capabilities": {"drop": ["all"]}})
}
