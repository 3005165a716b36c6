package schemas

import (
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/kube-openapi/pkg/validation/spec"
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
type Set struct{ version Version }

// For returns the built-in API of a release.
func For(version Version) *Set { return &Set{version} }

// Kinds returns every kind that the release has, sorted.
func (s *Set) Kinds() []Kind { return nil }

// Kind returns one kind, and whether the release has it.
func (s *Set) Kind(schema.GroupVersionKind) (Kind, bool) { return Kind{}, false }

// Schema returns the definition of a kind, or nil. The caller must not change it.
func (s *Set) Schema(schema.GroupVersionKind) *spec.Schema { return nil }

// Resolve returns the definition that a schema refers to, or the schema itself if it is no reference.
func (s *Set) Resolve(reference *spec.Schema) *spec.Schema { return reference }

// IsBuiltInGroup reports whether any release has an API group of that name.
func IsBuiltInGroup(string) bool { return false }

// IsBuiltIn reports whether any release has the kind at that API version.
func IsBuiltIn(schema.GroupVersionKind) bool { return false }
