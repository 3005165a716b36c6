package slipway.rules.duplicate_env_test

import data.slipway.given
import data.slipway.rules.duplicate_env.report

test_twice if {
	given.fields(report) == {"spec.containers.0.env.2.name"} with input as given.container({"env": [{"name": "A"}, {"name": "B"}, {"name": "A"}]})
}

test_once if {
	given.fields(report) == set() with input as given.container({"env": [{"name": "A"}, {"name": "B"}]})
}
