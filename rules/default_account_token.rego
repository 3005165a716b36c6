# METADATA
# title: A pod holds the token of its namespace's default ServiceAccount.
# description: >-
#   All such pods share one identity, so a right that is granted to one is granted to all. Most have no use
#   for the API at all.
# custom:
#   severity: note
#   pack: security
#   scope: bundle
#   kinds: [workloads, core/ServiceAccount]
#   remedy: Set automountServiceAccountToken to false, or give the workload a ServiceAccount of its own.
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
#       automountServiceAccountToken: false
#       containers:
#       - name: web
#         image: example.com/web:1.0
package slipway.rules.default_account_token

import data.slipway.lib

report contains object.union(lib.at(item.pod, ["serviceAccountName"], message), {"id": item.id}) if {
	some item in input.items
	spec := item.pod.spec
	object.get(spec, "serviceAccountName", object.get(spec, "serviceAccount", "")) in {"", "default", null}
	object.get(spec, "automountServiceAccountToken", mounts_by_default(item.namespace)) == true
	message := sprintf("%s runs with the token of the default ServiceAccount, which it shares with the whole namespace", [lib.named(item.object)])
}

mounts_by_default(namespace) := false if {
	namespace in withheld
} else := true

withheld contains item.namespace if {
	some item in input.items
	item.object.kind == "ServiceAccount"
	item.object.metadata.name == "default"
	item.object.automountServiceAccountToken == false
}
