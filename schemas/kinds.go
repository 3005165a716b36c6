package schemas

import (
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Kind is a built-in kind at one API version, as one release knows it.
type Kind struct {
	schema.GroupVersionKind
	// Resource is the plural name in URLs and rules, such as deployments.
	Resource   string
	Namespaced bool
	// Served is false for a kind that the release has but leaves off by default.
	Served bool
}

// Set is the built-in API of one release. It is safe for concurrent use.
type Set struct {
	version Version
	// definitions holds each *spec.Schema that has been decoded, by name.
	definitions sync.Map
}

var sets sync.Map

// For returns the built-in API of a release.
func For(version Version) *Set {
	set, ok := sets.Load(version)
	if !ok {
		set, _ = sets.LoadOrStore(version, &Set{version: version})
	}
	return set.(*Set)
}

// Kinds returns every kind that the release has, sorted by apiVersion and kind.
func (s *Set) Kinds() []Kind {
	var kinds []Kind
	for _, r := range table().rows {
		if kind, ok := s.Kind(r.GroupVersionKind); ok {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// Kind returns one kind, and whether the release has it.
func (s *Set) Kind(gvk schema.GroupVersionKind) (Kind, bool) {
	r := table().byGVK[gvk]
	if r == nil || !r.present().has(s.version) {
		return Kind{}, false
	}
	kind := r.Kind
	kind.Served = r.served.has(s.version)
	return kind, true
}

// IsBuiltInGroup reports whether any release has an API group of that name.
func IsBuiltInGroup(group string) bool { return table().groups[group] }

// IsBuiltIn reports whether any release has the kind at that API version.
func IsBuiltIn(gvk schema.GroupVersionKind) bool { return table().byGVK[gvk] != nil }

// BuiltIn returns every kind that any release has, sorted by apiVersion and kind.
func BuiltIn() []schema.GroupVersionKind {
	kinds := make([]schema.GroupVersionKind, len(table().rows))
	for i, r := range table().rows {
		kinds[i] = r.GroupVersionKind
	}
	return kinds
}
