package slipway.rules.rbac_everyone_test

import data.slipway.given
import data.slipway.rules.rbac_everyone.report

test_everyone if {
	given.fields(report) == {"subjects.0.name"} with input as given.item("RoleBinding", {"subjects": [{"kind": "Group", "name": "system:authenticated"}]})
}

test_one_namespace if {
	given.fields(report) == set() with input as given.item("RoleBinding", {"subjects": [{"kind": "Group", "name": "system:serviceaccounts:shop"}]})
}
