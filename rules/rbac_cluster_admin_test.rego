package slipway.rules.rbac_cluster_admin_test

import data.slipway.given
import data.slipway.rules.rbac_cluster_admin.report

test_cluster_admin if {
	given.fields(report) == {"roleRef.name"} with input as given.item("ClusterRoleBinding", {"roleRef": {"kind": "ClusterRole", "name": "cluster-admin"}})
}

test_role_of_that_name if {
	given.fields(report) == set() with input as given.item("RoleBinding", {"roleRef": {"kind": "Role", "name": "cluster-admin"}})
}
