package slipway.rules.host_path_test

import data.slipway.given
import data.slipway.rules.host_path.report

test_host_path if {
	given.fields(report) == {"spec.volumes.1.hostPath.path"} with input as given.pod({"volumes": [{"emptyDir": {}}, {"hostPath": {"path": "/run/docker.sock"}}]}, {})
}

test_other_volume if {
	given.fields(report) == set() with input as given.pod({"volumes": [{"emptyDir": {}}]}, {})
}
