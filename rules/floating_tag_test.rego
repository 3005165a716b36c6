package slipway.rules.floating_tag_test

import data.slipway.given
import data.slipway.rules.floating_tag.report

test_latest if {
	given.fields(report) == {"spec.containers.0.image"} with input as given.container({"image": "web:latest"})
}

test_port_is_no_tag if {
	given.fields(report) == {"spec.containers.0.image"} with input as given.container({"image": "example.com:5000/web"})
}

test_version if {
	given.fields(report) == set() with input as given.container({"image": "example.com:5000/web:1.2"})
}

test_digest if {
	given.fields(report) == set() with input as given.container({"image": "web:latest@sha256:ab"})
}

test_built_by_ko if {
	given.fields(report) == set() with input as given.container({"image": "ko://example.com/web"})
}
