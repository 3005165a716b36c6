package slipway.rules.secret_in_env_test

import data.slipway.given
import data.slipway.rules.secret_in_env.report

test_password if {
	given.fields(report) == {"spec.containers.0.env.0.value"} with input as given.container({"env": [{"name": "DB_PASSWORD", "value": "x1y2"}]})
}

test_url if {
	given.fields(report) == {"spec.containers.0.env.0.value"} with input as given.container({"env": [{"name": "DB", "value": "postgres://app:x1y2@db/app"}]})
}

test_reference if {
	given.fields(report) == set() with input as given.container({"env": [{"name": "DB_PASSWORD", "valueFrom": {}}, {"name": "DB", "value": "postgres://app:$(DB_PASSWORD)@db"}]})
}

test_not_a_credential if {
	given.fields(report) == set() with input as given.container({"env": [{"name": "USE_TOKEN", "value": "true"}, {"name": "API_KEY", "value": "/etc/key"}, {"name": "TLS_SECRET", "value": "web-tls"}]})
}
