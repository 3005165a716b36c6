# METADATA
# title: A controller's ServiceAccount is granted nothing on the kinds that it ships with.
# description: >-
#   Every object is created and the controller's pod runs, but each of its requests is forbidden, so
#   nothing ever acts on the custom resources. That a workload is the controller is inferred from
#   its names and its images. The rule is silent if any workload in the input has a right on those
#   kinds, or is bound to a role that is not in the input.
# custom:
#   severity: warning
#   scope: controllers
#   remedy: Ship a ClusterRole that covers the kinds, and a binding that names the ServiceAccount and its namespace.
#   failing: |
#     apiVersion: apiextensions.k8s.io/v1
#     kind: CustomResourceDefinition
#     metadata: {name: backups.example.com}
#     spec:
#       group: example.com
#       scope: Namespaced
#       names: {kind: Backup, plural: backups}
#       versions:
#       - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
#     ---
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: backup-controller}
#     spec:
#       containers:
#       - {name: main, image: "example.com/backup:1.0"}
#   mended: |
#     apiVersion: apiextensions.k8s.io/v1
#     kind: CustomResourceDefinition
#     metadata: {name: backups.example.com}
#     spec:
#       group: example.com
#       scope: Namespaced
#       names: {kind: Backup, plural: backups}
#       versions:
#       - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
#     ---
#     apiVersion: rbac.authorization.k8s.io/v1
#     kind: Role
#     metadata: {name: backups}
#     rules:
#     - {apiGroups: [example.com], resources: [backups], verbs: [get, list, watch]}
#     ---
#     apiVersion: rbac.authorization.k8s.io/v1
#     kind: RoleBinding
#     metadata: {name: backups}
#     roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: backups}
#     subjects:
#     - {kind: ServiceAccount, name: default}
#     ---
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: backup-controller}
#     spec:
#       containers:
#       - {name: main, image: "example.com/backup:1.0"}
package slipway.rules.rbac_unbound

# input.groups are the API groups of the bundle's CRDs on which no workload in the input has a right, and
# input.others_granted says whether it has other groups too. input.workloads are those that keep running.

report contains result if {
	some workload in input.workloads
	groups := [each | some each in input.groups; controls(workload, each)]
	group := groups[0]
	result := {
		"id": workload.id,
		"field": workload.field,
		"subject": concat(" ", [group.name, workload.namespace, workload.account]),
		"msg": sprintf(
			"%s %q looks like the controller of %s in %s, but nothing in the input grants its ServiceAccount %s/%s any right there; the apply will succeed, and the controller's requests will be forbidden",
			[workload.kind, workload.name, some_of(group.kinds), group.name, workload.namespace, workload.account],
		),
	}
}

controls(workload, group) if {
	is_named_controller(workload)
	is_named_after(workload, group)
}

# A controller with no binding at all, beside CRDs that nothing else serves, needs no likeness in name.
controls(workload, _) if {
	is_named_controller(workload)
	not workload.bound
	not input.others_granted
}

# Nor need a lone workload be called a controller, if it was given an account of its own.
controls(workload, group) if {
	count(input.workloads) == 1
	workload.account != "default"
	not workload.bound
	not input.others_granted
	is_named_after(workload, group)
}

names(workload) := lower(concat(" ", array.concat([workload.name, workload.account], workload.images)))

is_named_controller(workload) if regex.match(`controller|operator|reconciler|\bmanager\b`, names(workload))

is_named_after(workload, group) if {
	some word in array.concat(split(group.name, "."), group.kinds)
	count(word) > 3
	not lower(word) in common_words
	contains(replace(names(workload), "-", ""), replace(lower(word), "-", ""))
}

common_words := {"example", "kubernetes", "x-k8s", "sigs", "cloud", "apps", "config", "controller", "operator", "manager"}

some_of(kinds) := concat(", ", kinds) if count(kinds) <= 3

some_of(kinds) := sprintf("%s and %d more kinds", [concat(", ", array.slice(kinds, 0, 2)), count(kinds) - 2]) if count(kinds) > 3
