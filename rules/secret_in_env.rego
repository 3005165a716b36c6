# METADATA
# title: A password, token or key is written into a container's environment.
# description: >-
#   It is then in the repository, and in the input of everyone who may read the workload. The rule goes by the
#   variable's name, and by passwords in URLs.
# custom:
#   severity: warning
#   pack: security
#   kinds: [workloads]
#   remedy: >-
#     Put the value in a Secret and refer to it with valueFrom.secretKeyRef. If it was ever pushed, change it.
#   failing: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       containers:
#       - name: web
#         image: example.com/web:1.0
#         env:
#         - {name: DB_PASSWORD, value: change-me}
#   mended: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       containers:
#       - name: web
#         image: example.com/web:1.0
#         env:
#         - name: DB_PASSWORD
#           valueFrom: {secretKeyRef: {name: db, key: password, optional: true}}
package slipway.rules.secret_in_env

import data.slipway.lib

report contains lib.at(container, ["env", i, "value"], message) if {
	some container in input.pod.containers
	some i, variable in container.spec.env
	is_credential(variable)
	message := lib.about(container, sprintf("has a credential written into the variable %s, where all who may read the workload can see it", [variable.name]))
}

is_credential(variable) if {
	regex.match(`(?i)(password|passwd|passphrase|(^|_)(pass|token|secret)|(api|access|secret|private)_?key)$`, variable.name)

	# Switches, paths and references to other variables are not the credential itself.
	variable.value != ""
	not regex.match(`(?i)^(true|false|yes|no|on|off|none|[01]|/.*|.*\$[({].*)$`, variable.value)
	is_string(variable.value)
	not names_a_secret(variable)
}

is_credential(variable) if regex.match(`://[^/:@\s]*:[^/@\s$][^/@\s]*@`, variable.value)

# TLS_SECRET=web-tls tells a program which Secret to read.
names_a_secret(variable) if {
	regex.match(`(?i)(tls|cert|pull|webhook|config)_secret$`, variable.name)
	regex.match(`^[a-z0-9./-]+$`, variable.value)
}
