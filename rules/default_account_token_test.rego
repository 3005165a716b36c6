package slipway.rules.default_account_token_test

import data.slipway.given
import data.slipway.rules.default_account_token.report

test_default_account if {
	given.fields(report) == {"spec.serviceAccountName"} with input as given.bundle([given.container({})])
}

test_own_account if {
	given.fields(report) == set() with input as given.bundle([given.pod({"serviceAccountName": "web"}, {})])
}

test_pod_declines if {
	given.fields(report) == set() with input as given.bundle([given.pod({"automountServiceAccountToken": false}, {})])
}

test_account_withholds if {
	given.fields(report) == set() with input as given.bundle([given.container({}), given.item("ServiceAccount", {"metadata": {"name": "default"}, "automountServiceAccountToken": false})])
}
