# METADATA
# title: A HorizontalPodAutoscaler measures the use of a resource that a container does not request.
# description: >-
#   Utilization is a share of the request. If one container has none, the autoscaler cannot work it out, and
#   does not scale on that metric. An autoscaler without metrics measures CPU.
# custom:
#   severity: warning
#   pack: reliability
#   scope: bundle
#   kinds: [workloads, autoscaling/HorizontalPodAutoscaler]
#   remedy: Set the request on every container of the pod, or scale on an AverageValue.
#   failing: |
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
#     ---
#     apiVersion: autoscaling/v2
#     kind: HorizontalPodAutoscaler
#     metadata: {name: web}
#     spec:
#       scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
#       maxReplicas: 5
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
#             resources: {requests: {cpu: 100m}}
#     ---
#     apiVersion: autoscaling/v2
#     kind: HorizontalPodAutoscaler
#     metadata: {name: web}
#     spec:
#       scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
#       maxReplicas: 5
package slipway.rules.hpa_without_requests

import data.slipway.bundle
import data.slipway.lib

report contains object.union(lib.at(container, ["resources", "requests", resource], message), {"id": item.id}) if {
	some item in input.items
	some autoscaler in bundle.autoscalers_of(item)
	some resource in measured(autoscaler.spec)
	some container in item.pod.containers
	not container.init
	not lib.requests(item.pod, container, resource)
	message := lib.about(container, sprintf("requests no %s, so %s cannot work out its utilization and will not scale on it", [resource, lib.named(autoscaler)]))
}

measured(spec) := {metric.resource.name | some metric in spec.metrics; is_share(metric.resource)} if {
	spec.metrics[0]
} else := {"cpu"}

is_share(resource) if resource.target.type == "Utilization"

is_share(resource) if resource.targetAverageUtilization
