# METADATA
# title: An image comes from a retired registry, or from one that the cluster cannot pull from.
# description: >-
#   The API server takes any image name, so the apply succeeds, and then the pods wait in ImagePullBackOff.
#   A retired registry, such as k8s.gcr.io, gets a warning, since a redirect or a mirror may still serve it.
#   With --allow-registry, an image from anywhere else is an error. A name without a host means docker.io.
# custom:
#   severity: warning
#   scope: images
#   remedy: Pull the image from the registry that took over, or copy it to one that the cluster can reach.
#   failing: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: pause}
#     spec:
#       containers:
#       - {name: pause, image: "k8s.gcr.io/pause:3.9"}
#   mended: |
#     apiVersion: v1
#     kind: Pod
#     metadata: {name: pause}
#     spec:
#       containers:
#       - {name: pause, image: "registry.k8s.io/pause:3.9"}
package slipway.rules.image_registry

# input.images maps a host to its images, each with id, written, and the full name.
# input.allowed lists hosts, or hosts with a path.

# A successor holds every image under the same name. Where none does, there is only advice.
retired := {
	"k8s.gcr.io": {"successor": "registry.k8s.io"},
	"gcr.io/google_containers": {"successor": "registry.k8s.io"},
	"gcr.io/google-containers": {"successor": "registry.k8s.io"},
	"us.gcr.io/k8s-artifacts-prod": {"successor": "registry.k8s.io"},
	"eu.gcr.io/k8s-artifacts-prod": {"successor": "registry.k8s.io"},
	"asia.gcr.io/k8s-artifacts-prod": {"successor": "registry.k8s.io"},
	"gcr.io/kubebuilder": {"advice": "For kube-rbac-proxy, look for the tag at registry.k8s.io/kubebuilder or quay.io/brancz."},
	"gcr.io/kubernetes-helm": {"advice": "Move to a current Helm, which needs no Tiller."},
	"docker.pkg.github.com": {"advice": "Use the image's name at ghcr.io."},
}

report contains object.union(result, way_out(image, prefix)) if {
	retired[prefix]
	image := input.images[split(prefix, "/")[0]][_]
	is_under(image.name, prefix)
	is_allowed(image.name)
	result := {
		"id": image.id,
		"msg": sprintf("image %q comes from %s, which is retired; a node that does not hold it already may fail to pull it", [image.written, prefix]),
	}
}

report contains result if {
	input.allowed[0]
	images := input.images[host]
	not is_allowed(host)
	image := images[_]
	not is_allowed(image.name)
	result := object.union(way_in(image, host), {
		"id": image.id,
		"severity": "error",
		"msg": sprintf("image %q comes from %s, and the cluster can pull only from %s; its pods will never start", [image.written, host, concat(", ", input.allowed)]),
	})
}

way_out(image, prefix) := move(image, prefix) if {
	is_allowed(move(image, prefix).replacement)
} else := {"subject": prefix, "remedy": object.get(retired[prefix], "advice", "")}

way_in(image, host) := moves[0] if {
	moves := [moved | retired[prefix]; is_under(image.name, prefix); moved := move(image, prefix); is_allowed(moved.replacement)]
	moves[0]
} else := {
	"subject": concat(" ", ["outside", host]),
	"remedy": "Copy the image to one of those registries, or add its own to --allow-registry if the cluster can reach it.",
}

move(image, prefix) := {"replacement": name, "remedy": sprintf("Use %q.", [name])} if {
	name := concat("", [retired[prefix].successor, trim_prefix(image.name, prefix)])
}

is_allowed(_) if count(input.allowed) == 0

is_allowed(name) if is_under(name, input.allowed[_])

is_allowed(name) if {
	pattern := input.allowed[_]
	contains(pattern, "*")
	glob.match(concat("", [pattern, "/**"]), ["/"], concat("", [name, "/"]))
}

is_under(name, prefix) if startswith(concat("", [name, "/"]), concat("", [prefix, "/"]))

# A prefix with a path may be a whole repository, which a tag or a digest follows.
is_under(name, prefix) if {
	contains(prefix, "/")
	strings.any_prefix_match(name, [concat("", [prefix, ":"]), concat("", [prefix, "@"])])
}
