// Package manifest reads YAML and JSON as the appliers do, into objects that know where each field was written.
package manifest

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/ruleid"
)

// Object is one Kubernetes object, as its applier would send it. It does not change once rendered.
type Object struct {
	// Content is JSON data: map[string]any, []any, string, int64, float64, bool and nil.
	Content map[string]any
	Origin  Origin
	// Unknown are the fields whose values cannot be known offline, such as ciphertext and
	// variables that the cluster fills in. Nothing at or below them is judged.
	Unknown []Path
	// Provisional is true when it was rendered without values that may change it or leave it out.
	Provisional bool
	// MayDifferInUpgrade is true when its template asks whether Helm installs or upgrades.
	MayDifferInUpgrade bool
	// Unreached names the rule of an earlier fault in the file, at which kubectl stops reading it.
	// Such an object is judged, but never sent. It is zero for every other object.
	Unreached ruleid.ID
	// Base names the manifest that a kustomization built it from, and so is equal in all overlays of one base.
	Base string
}

// Root returns the top of the object, to walk from.
func (o *Object) Root() Value { return Value{data: o.Content} }

// Get returns the value at the named fields.
func (o *Object) Get(fields ...string) Value { return o.Root().Get(fields...) }

// APIVersion returns the object's apiVersion.
func (o *Object) APIVersion() string { return textOf(o.Content, "apiVersion") }

// Kind returns the object's kind.
func (o *Object) Kind() string { return textOf(o.Content, "kind") }

// Name returns metadata.name.
func (o *Object) Name() string { return textOf(o.metadata(), "name") }

// Namespace returns metadata.namespace as written, which may be empty.
func (o *Object) Namespace() string { return textOf(o.metadata(), "namespace") }

// Labels returns a copy of metadata.labels.
func (o *Object) Labels() map[string]string { return Value{data: o.metadata()["labels"]}.TextMap() }

// Annotation returns the value of one annotation.
func (o *Object) Annotation(key string) string {
	annotations, _ := o.metadata()["annotations"].(map[string]any)
	return textOf(annotations, key)
}

// GVK returns the object's group, version and kind.
func (o *Object) GVK() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(o.APIVersion(), o.Kind())
}

// IsUnknown reports whether the value at path cannot be known offline.
func (o *Object) IsUnknown(path Path) bool {
	return slices.ContainsFunc(o.Unknown, path.HasPrefix)
}

// IsPartlyUnknown reports whether a field, or anything in it, cannot be known offline.
func (o *Object) IsPartlyUnknown(field Value) bool {
	if len(o.Unknown) == 0 {
		return false
	}
	at := field.Path()
	return slices.ContainsFunc(o.Unknown, func(unknown Path) bool { return unknown.HasPrefix(at) || at.HasPrefix(unknown) })
}

// Locate returns where the field at path was written.
func (o *Object) Locate(path Path) Place {
	if o.Origin == nil {
		return Place{}
	}
	return o.Origin.Locate(path)
}

func (o *Object) metadata() map[string]any {
	metadata, _ := o.Content["metadata"].(map[string]any)
	return metadata
}

func textOf(mapping map[string]any, key string) string {
	text, _ := mapping[key].(string)
	return text
}
