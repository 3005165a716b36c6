# METADATA
# title: A container sets one variable twice.
# description: >-
#   The last value wins, so an edit to the first does nothing. Server-side apply refuses the list, and a
#   patch that removes one entry can remove both.
# custom:
#   severity: warning
#   pack: reliability
#   kinds: [workloads]
#   remedy: Keep one of the entries.
#   failing: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       containers:
#       - name: web
#         image: example.com/web:1.0
#         env:
#         - {name: MODE, value: test}
#         - {name: MODE, value: live}
#   mended: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       containers:
#       - name: web
#         image: example.com/web:1.0
#         env:
#         - {name: MODE, value: live}
package slipway.rules.duplicate_env

import data.slipway.lib

report contains lib.at(container, ["env", last, "name"], message) if {
	some container in input.pod.containers
	names := [object.get(variable, "name", null) | some variable in container.spec.env]
	count({name | some name in names}) < count(names)
	places := {name: [i | names[i] == name] | some name in names}
	some name, indexes in places
	count(indexes) > 1
	last := max(indexes)
	message := lib.about(container, sprintf("sets %v more than once, and only this last value counts", [name]))
}
