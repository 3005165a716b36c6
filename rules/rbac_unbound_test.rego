package slipway.rules.rbac_unbound_test

import data.slipway.rules.rbac_unbound.report

plain := {"id": 0, "kind": "Deployment", "name": "web", "namespace": "shop", "account": "default", "bound": false, "images": [], "field": []}

fires(workload, others_granted) if {
	facts := {
		"groups": [{"name": "faas.example.com", "kinds": ["Function"]}],
		"workloads": [object.union(plain, workload)],
		"others_granted": others_granted,
	}
	count(report) == 1 with input as facts
}

test_a_controller_named_after_the_group if fires({"name": "faas-controller", "bound": true}, true)

test_a_controller_whose_image_names_the_kind if fires({"images": ["team/function-operator"], "bound": true}, true)

test_a_controller_with_no_binding if fires({"name": "controller-manager"}, false)

test_a_lone_workload_with_its_own_account if fires({"name": "faas", "account": "faas"}, false)

test_an_application_beside_a_crd if not fires({}, false)

test_an_application_named_like_the_group if not fires({"name": "faas"}, false)

test_the_controller_of_something_else if not fires({"name": "ingress-controller", "bound": true}, false)

test_a_common_word_is_no_likeness if not fires({"name": "example-controller", "bound": true}, false)

test_alertmanager_is_no_manager if not fires({"name": "alertmanager"}, false)
