# METADATA
# title: A container runs as root, or nothing keeps it from doing so.
# description: >-
#   Root in a container is root on the node as soon as anything lets it out. Without runAsNonRoot or a
#   runAsUser, the image decides, and most images choose root. A pod in a user namespace of its own is left
#   alone.
# custom:
#   severity: warning
#   pack: security
#   kinds: [workloads]
#   remedy: Set securityContext.runAsNonRoot to true, and give the image or the pod a user other than 0.
#   failing: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       containers:
#       - name: web
#         image: example.com/web:1.0
#   mended: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       containers:
#       - name: web
#         image: example.com/web:1.0
#         securityContext: {runAsNonRoot: true}
package slipway.rules.run_as_root

import data.slipway.lib

containers := lib.linux_containers if not input.pod.spec.hostUsers == false

report contains {"field": user.field, "msg": lib.about(container, "runs as user 0, which is root")} if {
	some container in containers
	user := lib.setting(container, "runAsUser")
	user.value == 0
}

report contains lib.at(container, ["securityContext", "runAsNonRoot"], message) if {
	some container in containers
	not lib.setting(container, "runAsUser")
	not refuses_root(container)
	message := lib.about(container, "sets neither runAsNonRoot nor runAsUser, so it runs as root if its image says so")
}

refuses_root(container) if lib.setting(container, "runAsNonRoot").value == true
