# Helpers for the built-in rules that see a whole bundle. Each index is built once, so that no rule scans for each item.
package slipway.bundle

import data.slipway.lib

autoscalers[[item.namespace, target.kind, target.name]] contains item.object if {
	some item in input.items
	item.object.kind == "HorizontalPodAutoscaler"
	target := item.object.spec.scaleTargetRef
}

autoscalers_of(item) := object.get(indexes.autoscalers, [[item.namespace, item.object.kind, item.object.metadata.name]], set())

fewest_replicas(item) := max({object.get(autoscaler.spec, "minReplicas", 1) | some autoscaler in autoscalers_of(item)}) if {
	count(autoscalers_of(item)) > 0
} else := lib.replicas(item.object)

budgets := [item | some item in input.items; item.object.kind == "PodDisruptionBudget"]

# guarded_by returns the ids of the workloads whose pods a budget selects.
guarded_by(budget) := {id |
	selector := budget.object.spec.selector
	some id in candidates(budget.namespace, selector)
	selects(selector, object.get(input.items[id].pod.metadata, "labels", {}))
}

# candidates are the workloads that have the rarest of a selector's labels.
candidates(namespace, selector) := min({[count(ids), ids] |
	some key, value in selector.matchLabels
	ids := object.get(indexes.labelled, [[namespace, key, value]], set())
})[1] if {
	count(selector.matchLabels) > 0
} else := object.get(indexes.workloads, namespace, set())

labelled[[item.namespace, key, value]] contains item.id if {
	some item in input.items
	some key, value in item.pod.metadata.labels
}

workloads[item.namespace] contains item.id if {
	some item in input.items
	item.pod
}

# A lookup in a partial rule would evaluate it anew for each key.
indexes := {"autoscalers": autoscalers, "labelled": labelled, "workloads": workloads}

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
