// Package admission decides which webhooks and policies a request passes through, and what the
// policies say, with the API server's own code.
package admission

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/authentication/user"
)

// Request is one write, as admission sees it.
type Request struct {
	Kind        schema.GroupVersionKind
	Resource    schema.GroupVersionResource
	Subresource string
	// Equivalents are the other versions at which the resource is served.
	Equivalents     []schema.GroupVersionResource
	Namespace, Name string
	Labels          map[string]string
	// Update is true when the object exists, with OldLabels.
	Update    bool
	OldLabels map[string]string
	// NamespaceLabels are those of Namespace. They are only its name when NamespaceUnknown is true.
	NamespaceLabels  map[string]string
	NamespaceUnknown bool
	// Unknown says which parts hold variables, and so are not what the server will see.
	Unknown Parts
	// User asks for it. Nil stands for whoever applies.
	User user.Info
	// Object and OldObject give the whole objects, for CEL. Either may be nil, or return nil.
	Object, OldObject func() runtime.Object
}

// Parts picks among the things that a request is matched by.
type Parts struct {
	// Namespace stands for its name and its labels.
	Namespace, Labels, Object bool
}

// administrator stands for whoever applies. Nothing that depends on the user counts as certain.
var administrator user.Info = &user.DefaultInfo{Name: "admin", Groups: []string{user.AllAuthenticated}}

// attributes carries only the objects' metadata, which is all that matching reads.
func (r *Request) attributes() admission.Attributes {
	operation, old := admission.Create, runtime.Object(nil)
	if r.Update {
		operation, old = admission.Update, r.metadata(r.OldLabels)
	}
	return admission.NewAttributesRecord(r.metadata(r.Labels), old, r.Kind, r.Namespace, r.Name,
		r.Resource, r.Subresource, operation, nil, false, cmp.Or(r.User, administrator))
}

func (r *Request) metadata(set map[string]string) runtime.Object {
	return &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: r.Namespace, Name: r.Name, Labels: set}}
}

// versioned returns the request with its whole objects, and false if only their metadata is known.
func (r *Request) versioned() (*admission.VersionedAttributes, bool) {
	attributes := r.attributes()
	whole := true
	load := func(get func() runtime.Object, metadata runtime.Object) admission.LazyObject {
		if get != nil {
			if object := get(); object != nil {
				return admission.NewLazyObject(object)
			}
		}
		whole = false
		return admission.NewLazyObject(metadata)
	}
	versioned := &admission.VersionedAttributes{Attributes: attributes, VersionedKind: r.Kind}
	versioned.VersionedObject = load(r.Object, attributes.GetObject())
	if r.Update {
		versioned.VersionedOldObject = load(r.OldObject, attributes.GetOldObject())
	}
	return versioned, whole
}

func (r *Request) namespace() *corev1.Namespace {
	if r.Namespace == "" {
		return nil
	}
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: r.Namespace, Labels: r.NamespaceLabels}}
}

// surroundings answers the server's matcher about the cluster around one request.
type surroundings struct{ *Request }

func (s surroundings) Get(string) (*corev1.Namespace, error) { return s.namespace(), nil }

func (s surroundings) List(labels.Selector) ([]*corev1.Namespace, error) { return nil, nil }

func (s surroundings) EquivalentResourcesFor(schema.GroupVersionResource, string) []schema.GroupVersionResource {
	return s.Equivalents
}

func (s surroundings) KindFor(resource schema.GroupVersionResource, _ string) schema.GroupVersionKind {
	return resource.GroupVersion().WithKind(s.Kind.Kind)
}
