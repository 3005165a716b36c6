// Package cluster models what a cluster holds, what each object needs and provides, and the
// admission that a request passes through.
package cluster

// Assumed is what the user says the cluster has, without showing it. Names may hold * and ?.
type Assumed struct {
	Namespaces []string
	APIGroups  []string
	// Objects maps a kind, such as Secret, to "name" or "namespace/name".
	Objects map[string][]string
}
