package slipway.rules.image_registry_test

import data.slipway.rules.image_registry.report

results(name, allowed) := found if {
	images := {split(name, "/")[0]: [{"id": 0, "written": name, "name": name}]}
	found := [result | some result in report] with input as {"images": images, "allowed": allowed}
}

test_a_successor_is_offered if {
	[result] := results("gcr.io/google_containers/pause:3.1", [])
	result.replacement == "registry.k8s.io/pause:3.1"
	not result.severity
	not result.subject
}

test_without_a_successor_the_findings_merge if {
	[result] := results("gcr.io/kubebuilder/kube-rbac-proxy:v0.8.0", [])
	result.subject == "gcr.io/kubebuilder"
	not result.replacement
}

test_the_rest_of_a_host_is_not_retired if {
	results("gcr.io/kubebuilder-fans/web:1", []) == []
}

test_outside_the_allowed_is_an_error if {
	every name in ["quay.io/team/web:1", "example.com:5000/team/web:1", "example.com/teamwork/web:1", "example.com.au/team/web:1"] {
		results(name, ["example.com/team", "docker.io"])[0].severity == "error"
	}
}

test_inside_the_allowed_is_quiet if {
	every allowed in ["example.com", "example.com/team", "example.com/team/web", "*.com", "example.com/t*"] {
		results("example.com/team/web:1", [allowed]) == []
	}
}

test_retired_and_forbidden_is_one_error if {
	[result] := results("k8s.gcr.io/pause:3.9", ["registry.k8s.io"])
	result.severity == "error"
	result.replacement == "registry.k8s.io/pause:3.9"
}

test_a_forbidden_successor_is_not_offered if {
	[result] := results("k8s.gcr.io/pause:3.9", ["k8s.gcr.io"])
	not result.replacement
}
