package main

// deprecatedStable are the stable kinds that a server warns of, and since when. No tag says so.
var deprecatedStable = map[kindID]int{
	{"v1", "ComponentStatus"}: 19,
	{"v1", "Endpoints"}:       33,
}

// exception is a state that the types do not tell. An empty kind stands for all of the API version.
type exception struct {
	apiVersion, kind string
	from, to         int
	state            state
}

const onwards = 1 << 16

var exceptions = []exception{
	// The removals of 1.16 could be undone with --runtime-config for two releases.
	{"apps/v1beta1", "", 16, 17, off},
	{"apps/v1beta2", "", 16, 17, off},
	{"extensions/v1beta1", "DaemonSet", 16, 17, off},
	{"extensions/v1beta1", "Deployment", 16, 17, off},
	{"extensions/v1beta1", "NetworkPolicy", 16, 17, off},
	{"extensions/v1beta1", "PodSecurityPolicy", 16, 17, off},
	{"extensions/v1beta1", "ReplicaSet", 16, 17, off},

	// The one beta since 1.24 that was on by default, because the server itself needs it.
	{"flowcontrol.apiserver.k8s.io/v1beta3", "", 26, 31, served},

	// Alpha types that came before their endpoints, or outlived them with no tag to say so.
	{"flowcontrol.apiserver.k8s.io/v1alpha1", "", 17, 17, absent},
	{"networking.k8s.io/v1alpha1", "", 31, onwards, absent},
	{"node.k8s.io/v1alpha1", "", 24, onwards, absent},
	{"rbac.authorization.k8s.io/v1alpha1", "", 23, onwards, absent},
	{"scheduling.k8s.io/v1alpha1", "PriorityClass", 23, onwards, absent},
	{"storage.k8s.io/v1alpha1", "VolumeAttachment", 23, onwards, absent},

	// Sent to an image policy webhook, never to the API server.
	{"imagepolicy.k8s.io/v1alpha1", "", 0, onwards, absent},
}

func (e exception) covers(id kindID, minor int) bool {
	return e.apiVersion == id.apiVersion && (e.kind == "" || e.kind == id.kind) && e.from <= minor && minor <= e.to
}
