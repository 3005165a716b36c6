package slipway.rules.privilege_escalation_test

import data.slipway.given
import data.slipway.rules.privilege_escalation.report

test_unset if {
	given.fields(report) == {"spec.containers.0.securityContext.allowPrivilegeEscalation"} with input as given.container({})
}

test_turned_off if {
	given.fields(report) == set() with input as given.context({"allowPrivilegeEscalation": false})
}

test_privileged if {
	given.fields(report) == set() with input as given.context({"privileged": true})
}

test_windows if {
	given.fields(report) == set() with input as given.pod({"os": {"name": "windows"}}, {})
}
