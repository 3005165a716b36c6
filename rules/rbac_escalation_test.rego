package slipway.rules.rbac_escalation_test

import data.slipway.given
import data.slipway.rules.rbac_escalation.report

test_verb if {
	given.fields(report) == {"rules.0.verbs.1"} with input as given.item("Role", {"rules": [{"verbs": ["get", "bind"]}]})
}

test_all_secrets if {
	given.fields(report) == {"rules.0.resources.0"} with input as given.item("ClusterRole", {"rules": [{"apiGroups": [""], "resources": ["secrets"], "verbs": ["list"]}]})
}

test_own_secrets if {
	given.fields(report) == set() with input as given.item("Role", {"rules": [{"apiGroups": [""], "resources": ["secrets"], "verbs": ["list"]}]})
}

test_named if {
	given.fields(report) == set() with input as given.item("Role", {"rules": [{"verbs": ["bind"], "resourceNames": ["view"]}]})
}
