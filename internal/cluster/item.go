package cluster

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/ecosystem"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/schemas"
	"github.com/slipway-lint/slipway/schemas/catalog"
)

// Item is an object at its place in a cluster.
type Item struct {
	ID
	Object   *manifest.Object
	Resource schema.GroupVersionResource
	// Custom is true for a kind that is not Kubernetes' own.
	Custom bool
	// Pods is set for an object that makes pods.
	Pods *Pods
	// Owner numbers the bundle that applies it, for Index.Where.
	Owner int

	kinds *ecosystem.Table
}

// NewItem places an object. It lands in namespace if it is namespaced and names none.
// definition is the CRD of a custom resource, and may be nil.
func NewItem(object *manifest.Object, namespace string, version schemas.Version, definition *manifest.Object) *Item {
	gvk := object.GVK()
	item := &Item{Object: object, Custom: true}
	plural, namespaced := "", true
	// A CRD may bring back a kind that the target has dropped.
	own, _ := schemas.For(version).Kind(gvk)
	if kind, ok := builtInKind(gvk, version); ok && (definition == nil || own.Served) {
		plural, namespaced, item.Custom = kind.Resource, kind.Namespaced, false
	} else if definition != nil {
		plural = definition.Get("spec", "names", "plural").Text()
		namespaced = definition.Get("spec", "scope").Text() != "Cluster"
	} else if known := catalog.FindAnyVersion(gvk.GroupKind()); known != nil {
		plural, namespaced = known.Resource, known.Namespaced
	}
	if plural == "" {
		plural = ResourceOf(gvk.GroupKind())
	}
	if namespace = cmp.Or(object.Namespace(), namespace); !namespaced {
		namespace = ""
	}
	name := object.Name()
	if name == "" {
		name = object.Get("metadata", "generateName").Text()
	}
	item.ID, item.Resource = NewID(gvk.GroupKind(), namespace, name), gvk.GroupVersion().WithResource(plural)
	item.Pods = podsOf(item)
	return item.Under(nil)
}

// builtInKind also knows the kinds that the target does not serve, so that they keep their scope.
func builtInKind(gvk schema.GroupVersionKind, version schemas.Version) (schemas.Kind, bool) {
	if kind, ok := schemas.For(version).Kind(gvk); ok || !schemas.IsBuiltIn(gvk) {
		return kind, ok
	}
	for other := schemas.Newest(); other >= schemas.Oldest(); other-- {
		if kind, ok := schemas.For(other).Kind(gvk); ok {
			return kind, true
		}
	}
	return schemas.Kind{}, false
}

// ResourceOf returns the usual plural name of a kind.
func ResourceOf(kind schema.GroupKind) string {
	plural, _ := meta.UnsafeGuessKindToResource(kind.WithVersion(""))
	return plural.Resource
}

// Is reports whether the item is of one of the built-in kinds named.
func (i *Item) Is(kinds ...string) bool { return !i.Custom && slices.Contains(kinds, i.Kind) }

// Position returns where a field of the item is written.
func (i *Item) Position(field manifest.Path) source.Position { return i.Object.Locate(field).Value }

// Keys returns the keys of a ConfigMap or Secret.
func (i *Item) Keys() []string {
	root := i.Object.Root()
	return slices.Concat(root.Get("data").Keys(), root.Get("stringData").Keys(), root.Get("binaryData").Keys())
}

// IsToken reports whether an item is a Secret that Kubernetes fills with a ServiceAccount's token.
func IsToken(item *Item) bool {
	return item.Object.Get("type").Text() == "kubernetes.io/service-account-token"
}

// IsTerminating reports whether a saved object is being deleted.
func IsTerminating(item *Item) bool {
	return item.Object.Get("metadata", "deletionTimestamp").Exists() || item.Object.Get("status", "phase").Text() == "Terminating"
}
