# METADATA
# title: A Pod is declared without a controller.
# description: >-
#   When its node fails or is drained, nothing makes it again. Hooks, and pods that run to an end, are left
#   alone.
# custom:
#   severity: warning
#   pack: reliability
#   kinds: [core/Pod]
#   remedy: Make it the template of a Deployment, a StatefulSet or a Job.
#   failing: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: web}
#     spec:
#       containers:
#       - name: web
#         image: example.com/web:1.0
#   mended: |
#     apiVersion: apps/v1
#     kind: Deployment
#     metadata: {name: web}
#     spec:
#       selector: {matchLabels: {app: web}}
#       template:
#         metadata: {labels: {app: web}}
#         spec:
#           containers:
#           - name: web
#             image: example.com/web:1.0
package slipway.rules.bare_pod

import data.slipway.lib

report contains {"field": ["kind"], "msg": message} if {
	not input.object.metadata.ownerReferences[0]
	not ends
	message := sprintf("%s has no controller, so it is gone for good when its node is", [lib.named(input.object)])
}

ends if input.object.spec.restartPolicy in {"Never", "OnFailure"}

ends if input.object.metadata.annotations[["helm.sh/hook", "argocd.argoproj.io/hook"][_]]
