// Package cluster models what a cluster holds, and what each object needs and provides.
package cluster

import (
	"path"
	"slices"
)

// Assumed is what the user says the cluster has, without showing it. Names may hold * and ?.
type Assumed struct {
	Namespaces []string
	APIGroups  []string
	// Objects maps a kind, such as Secret, to "name" or "namespace/name".
	Objects map[string][]string
}

// Holds reports whether the object is assumed to be there.
func (a Assumed) Holds(id ID) bool {
	if id.Kind == KindNamespace && matchesAny(a.Namespaces, id.Name) {
		return true
	}
	patterns := a.Objects[id.Kind]
	return len(patterns) > 0 && (matchesAny(patterns, id.Name) || matchesAny(patterns, id.Namespace+"/"+id.Name))
}

// Serves reports whether an API group is assumed to be there.
func (a Assumed) Serves(group string) bool { return matchesAny(a.APIGroups, group) }

// With returns the assumptions and more namespaces and API groups.
func (a Assumed) With(namespaces, groups []string) Assumed {
	a.Namespaces, a.APIGroups = slices.Concat(a.Namespaces, namespaces), slices.Concat(a.APIGroups, groups)
	return a
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

// And returns the assumptions of both.
func (a Assumed) And(more Assumed) Assumed {
	objects := map[string][]string{}
	for _, each := range []Assumed{a, more} {
		for kind, names := range each.Objects {
			objects[kind] = append(objects[kind], names...)
		}
	}
	a.Objects = objects
	return a.With(more.Namespaces, more.APIGroups)
}
