package slipway.rules.privileged_container_test

import data.slipway.given
import data.slipway.rules.privileged_container.report

test_privileged if {
	given.fields(report) == {"spec.containers.0.securityContext.privileged"} with input as given.context({"privileged": true})
}

test_unprivileged if {
	given.fields(report) == set() with input as given.context({"privileged": false})
}

test_unset if {
	given.fields(report) == set() with input as given.container({})
}
