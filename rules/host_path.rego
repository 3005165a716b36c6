# METADATA
# title: A pod mounts a file or folder of the node.
# description: >-
#   Through it the pod can read other pods' data and credentials, or change the node. A container runtime's
#   socket gives full power over the node, even when it is mounted read-only.
# custom:
#   severity: warning
#   pack: security
#   kinds: [workloads]
#   remedy: Use an emptyDir, a ConfigMap or a PersistentVolumeClaim.
#   failing: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       volumes:
#       - {name: data, hostPath: {path: /var/data}}
#       containers:
#       - name: web
#         image: example.com/web:1.0
#   mended: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       volumes:
#       - {name: data, emptyDir: {}}
#       containers:
#       - name: web
#         image: example.com/web:1.0
package slipway.rules.host_path

import data.slipway.lib

report contains lib.at(input.pod, ["volumes", i, "hostPath", "path"], message) if {
	path := input.pod.spec.volumes[i].hostPath.path
	message := sprintf("%s mounts the node's %q, %s", [lib.named(input.object), path, effect(path)])
}

effect(path) := "a container runtime's socket, which gives full power over the node" if {
	regex.match(`(docker|dockershim|containerd|crio|podman)\.sock$`, path)
} else := "and so reaches outside its containers"
