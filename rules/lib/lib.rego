# Helpers for the built-in rules.
package slipway.lib

# at returns a result at a path below a pod or a container.
at(part, path, message) := {"field": array.concat(part.field, path), "msg": message}

# named names an object for a message: Deployment "web".
named(manifest) := sprintf("%s %q", [manifest.kind, object.get(manifest, ["metadata", "name"], "")])

# about starts a message on a container.
about(container, text) := sprintf("container %q %s", [object.get(container.spec, "name", ""), text])

# setting returns a securityContext field that a container inherits from its pod, and where it is written.
setting(container, key) := {"value": container.spec.securityContext[key], "field": array.concat(container.field, ["securityContext", key])} if {
	container.spec.securityContext[key] != null
} else := {"value": input.pod.spec.securityContext[key], "field": array.concat(input.pod.field, ["securityContext", key])}

# linux_containers leaves out those of a Windows pod, which may not have the Linux security fields.
linux_containers := input.pod.containers if not is_windows

is_windows if input.pod.spec.os.name == "windows"

is_windows if input.pod.spec.nodeSelector["kubernetes.io/os"] == "windows"

# servers are the containers that keep running and declare a port.
servers contains container if {
	not input.pod.finite
	some container in input.pod.containers
	not container.init
	container.spec.ports[0]
}

# requests reports whether a container, or its pod as a whole, reserves a resource. A limit implies a request.
requests(pod, container, resource) if [container.spec, pod.spec][_].resources[["requests", "limits"][_]][resource]

replicas(manifest) := manifest.spec.replicas if {
	is_number(manifest.spec.replicas)
} else := 1
