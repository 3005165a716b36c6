# Inputs for the rules' tests, shaped as slipway shapes them.
package slipway.given

# pod returns the input for a Pod with more in its spec, and in its one container.
pod(spec, container) := workload("Pod", {}, spec, container)

container(fields) := pod({}, fields)

context(fields) := container({"securityContext": fields})

# workload puts own in the object's spec. The fields lead from the top, as a Pod's do.
workload(kind, own, spec, fields) := {
	"object": {"kind": kind, "metadata": {"name": "web"}, "spec": own},
	"namespace": "shop",
	"target": {"version": "1.34", "minor": 34},
	"pod": {
		"field": ["spec"],
		"metadata": {"labels": {"app": "web"}},
		"spec": spec,
		"finite": kind in {"Job", "CronJob"},
		"containers": [{"field": ["spec", "containers", 0], "init": false, "spec": object.union({"name": "app"}, fields)}],
	},
}

deployment(own) := workload("Deployment", own, {}, {})

# item returns the input for an object that makes no pods.
item(kind, fields) := {"namespace": "shop", "object": object.union({"kind": kind, "metadata": {"name": "web"}}, fields)}

bundle(items) := {"items": [object.union(each, {"id": id}) | some id, each in items]}

# fields returns where some results point, each as one string.
fields(results) := {concat(".", [sprintf("%v", [step]) | some step in object.get(result, "field", [])]) | some result in results}
