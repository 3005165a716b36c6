# Helpers for the built-in rules that see a whole bundle.
package slipway.bundle

import data.slipway.lib

# index gives the ids of the items under each key, so that no rule scans the bundle for each item.
# OPA builds it in linear time only in this shape; a rule with the key in its head is quadratic.
index := {key: ids |
	some key in keys
	ids := [entry[1] | some entry in entries; key = entry[0]]
}

keys contains entry[0] if some entry in entries

entries contains [["scales", item.namespace, target.kind, target.name], item.id] if {
	some item in input.items
	item.object.kind == "HorizontalPodAutoscaler"
	target := item.object.spec.scaleTargetRef
}

entries contains [["labelled", item.namespace, key, value], item.id] if {
	some item in input.items
	some key, value in item.pod.metadata.labels
}

entries contains [["workload", item.namespace], item.id] if {
	some item in input.items
	item.pod
}

autoscalers_of(item) := [input.items[id].object | some id in index[["scales", item.namespace, item.object.kind, item.object.metadata.name]]]

fewest_replicas(item) := max({object.get(autoscaler.spec, "minReplicas", 1) | some autoscaler in autoscalers_of(item)}) if {
	count(autoscalers_of(item)) > 0
} else := lib.replicas(item.object)

budgets := [item | some item in input.items; item.object.kind == "PodDisruptionBudget"]

# guarded_by returns the ids of the workloads whose pods a budget selects.
guarded_by(budget) := {id |
	selector := budget.object.spec.selector
	some id in index[narrowest_key(budget.namespace, selector)]
	selects(selector, object.get(input.items[id].pod.metadata, "labels", {}))
}

narrowest_key(namespace, selector) := min({[size(key), key] |
	some label, value in selector.matchLabels
	key := ["labelled", namespace, label, value]
})[1] if {
	count(selector.matchLabels) > 0
} else := ["workload", namespace]

size(key) := count(index[key]) if {
	index[key][0] >= 0
} else := 0

# selects reports whether a label selector picks a set of labels.
selects(selector, labels) if {
	object.subset(labels, object.get(selector, "matchLabels", {}))
	every expression in object.get(selector, "matchExpressions", []) {
		satisfies(labels, expression)
	}
}

satisfies(labels, expression) if {
	expression.operator == "In"
	labels[expression.key] in expression.values
}

satisfies(labels, expression) if {
	expression.operator == "NotIn"
	not object.get(labels, expression.key, null) in expression.values
}

satisfies(labels, expression) if {
	expression.operator == "Exists"
	labels[expression.key]
}

satisfies(labels, expression) if {
	expression.operator == "DoesNotExist"
	not labels[expression.key]
}
