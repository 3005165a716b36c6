package slipway.rules.bare_pod_test

import data.slipway.given
import data.slipway.rules.bare_pod.report

test_bare if {
	given.fields(report) == {"kind"} with input as given.item("Pod", {})
}

test_runs_to_an_end if {
	given.fields(report) == set() with input as given.item("Pod", {"spec": {"restartPolicy": "Never"}})
}

test_hook if {
	given.fields(report) == set() with input as given.item("Pod", {"metadata": {"annotations": {"helm.sh/hook": "test"}}})
}
