package slipway.rules.seccomp_unconfined_test

import data.slipway.given
import data.slipway.rules.seccomp_unconfined.report

test_unset if {
	given.fields(report) == {"spec.containers.0.securityContext.seccompProfile"} with input as given.container({})
}

test_unconfined_pod if {
	given.fields(report) == {"spec.securityContext.seccompProfile"} with input as given.pod({"securityContext": {"seccompProfile": {"type": "Unconfined"}}}, {})
}

test_inherited if {
	given.fields(report) == set() with input as given.pod({"securityContext": {"seccompProfile": {"type": "RuntimeDefault"}}}, {})
}
