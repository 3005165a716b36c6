package slipway.rules.writable_root_filesystem_test

import data.slipway.given
import data.slipway.rules.writable_root_filesystem.report

test_unset if {
	given.fields(report) == {"spec.containers.0.securityContext.readOnlyRootFilesystem"} with input as given.container({})
}

test_read_only if {
	given.fields(report) == set() with input as given.context({"readOnlyRootFilesystem": true})
}
