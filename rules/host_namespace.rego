# METADATA
# title: A pod shares the node's network, processes or IPC.
# description: >-
#   The pod can see, and often signal or listen to, everything else on the node. On the node's network, no
#   NetworkPolicy holds it.
# custom:
#   severity: warning
#   pack: security
#   kinds: [workloads]
#   remedy: Remove hostNetwork, hostPID and hostIPC, unless the pod is one of the node's own agents.
#   failing: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       hostPID: true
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
package slipway.rules.host_namespace

import data.slipway.lib

shared := {"hostNetwork": "network", "hostPID": "processes", "hostIPC": "shared memory"}

report contains lib.at(input.pod, [key], sprintf("%s sets %s, so its pods can reach the node's %s", [lib.named(input.object), key, what])) if {
	some key, what in shared
	input.pod.spec[key] == true
}
