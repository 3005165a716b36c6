# METADATA
# title: An image has no tag, or one that moves.
# description: >-
#   Each node pulls whatever the tag means at the time, so replicas can run different code, and a rollback
#   brings nothing back.
# custom:
#   severity: warning
#   pack: reliability
#   kinds: [workloads]
#   remedy: Name a version or a digest.
#   failing: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       containers:
#       - name: web
#         image: example.com/web:latest
#   mended: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       containers:
#       - name: web
#         image: example.com/web:1.0
package slipway.rules.floating_tag

import data.slipway.lib

moving := {"latest", "main", "master", "stable", "edge", "nightly", "dev", "develop"}

report contains lib.at(container, ["image"], message) if {
	some container in input.pod.containers
	image := container.spec.image
	is_string(image)

	# A digest pins the image, and the others are filled in by a tool.
	not regex.match(`@|://|[${]|^auto$|^$`, image)
	tag(image) in moving
	message := sprintf("image %q follows the tag %s, so two pods may run different code", [image, tag(image)])
}

tag(image) := regex.find_all_string_submatch_n(`:([^/:]+)$`, image, 1)[0][1] if {
	regex.match(`:[^/:]+$`, image)
} else := "latest"
