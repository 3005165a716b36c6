# METADATA
# title: A container can write to its root filesystem.
# description: >-
#   An intruder can then replace the program or install tools beside it, and what the program itself writes
#   there is lost at each restart.
# custom:
#   severity: warning
#   pack: security
#   kinds: [workloads]
#   remedy: Set securityContext.readOnlyRootFilesystem to true, and mount an emptyDir where the program writes.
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
#         securityContext: {readOnlyRootFilesystem: true}
package slipway.rules.writable_root_filesystem

import data.slipway.lib

report contains lib.at(container, ["securityContext", "readOnlyRootFilesystem"], message) if {
	some container in lib.linux_containers
	not container.spec.securityContext.readOnlyRootFilesystem == true
	message := lib.about(container, "can write to its root filesystem, and so change its own programs")
}
