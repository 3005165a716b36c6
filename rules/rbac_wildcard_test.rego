package slipway.rules.rbac_wildcard_test

import data.slipway.given
import data.slipway.rules.rbac_wildcard.report

test_wildcards if {
	given.fields(report) == {"rules.0.resources.1", "rules.0.verbs.0"} with input as given.item("Role", {"rules": [{"apiGroups": [""], "resources": ["pods", "*"], "verbs": ["*"]}]})
}

test_named if {
	given.fields(report) == set() with input as given.item("Role", {"rules": [{"resources": ["pods"], "verbs": ["get"]}]})
}
