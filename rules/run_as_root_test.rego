package slipway.rules.run_as_root_test

import data.slipway.given
import data.slipway.rules.run_as_root.report

test_unset if {
	given.fields(report) == {"spec.containers.0.securityContext.runAsNonRoot"} with input as given.container({})
}

test_inherited_root if {
	given.fields(report) == {"spec.securityContext.runAsUser"} with input as given.pod({"securityContext": {"runAsUser": 0}}, {})
}

test_container_overrides_root if {
	given.fields(report) == set() with input as given.pod({"securityContext": {"runAsUser": 0}}, {"securityContext": {"runAsUser": 1000}})
}

test_inherited_refusal if {
	given.fields(report) == set() with input as given.pod({"securityContext": {"runAsNonRoot": true}}, {})
}

test_container_lifts_refusal if {
	given.fields(report) == {"spec.containers.0.securityContext.runAsNonRoot"} with input as given.pod({"securityContext": {"runAsNonRoot": true}}, {"securityContext": {"runAsNonRoot": false}})
}

test_user_namespace if {
	given.fields(report) == set() with input as given.pod({"hostUsers": false}, {})
}
