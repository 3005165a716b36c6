package apiserver

import (
	"context"
	"sync"
	"sync/atomic"

	crdinstall "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/install"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	genericrequest "k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/klog/v2"
	aggregatorinstall "k8s.io/kube-aggregator/pkg/apis/apiregistration/install"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/capabilities"

	"github.com/slipway-lint/slipway/schemas"
)

var crdKind = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}

// endpoint is how a release treats one kind at one API version.
type endpoint struct {
	gvk     schema.GroupVersionKind
	release schemas.Version
	// shape is nil when there is no schema, and strategy when there is nothing but a schema.
	shape    *shape
	strategy rest.RESTCreateUpdateStrategy
	codec    codec
	// ignoresStatus is true for a custom kind whose status is thrown away before its types are checked.
	ignoresStatus bool
	// cataloged is set where the schema is the built-in catalogue's.
	cataloged *cataloged
	// overruns counts the objects that ran into the server's limit on CEL cost.
	overruns atomic.Int32
	// context is that of a request, where validation looks for the API version.
	context context.Context
}

// codec converts between what is written and what a strategy works on.
type codec interface {
	// decode returns a new object, with its defaults.
	decode(content map[string]any) (runtime.Object, error)
	// encode returns a decoded object in the version that is written.
	encode(runtime.Object) (runtime.Object, error)
}

// configure sets what a server takes from its flags, and keeps its logging off the terminal.
var configure = sync.OnceFunc(func() {
	capabilities.Initialize(capabilities.Capabilities{AllowPrivileged: true})
	klog.SetLoggerWithOptions(klog.Logger{}, klog.ContextualLogger(true))
})

// extensionScheme holds the kinds of the two servers that run beside the main one.
var extensionScheme = sync.OnceValue(func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	crdinstall.Install(scheme)
	aggregatorinstall.Install(scheme)
	return scheme
})

// builtInEndpoint returns nil for a kind that no release has.
func builtInEndpoint(gvk schema.GroupVersionKind, target schemas.Version) *endpoint {
	release, ok := nearestRelease(gvk, target)
	if !ok {
		return nil
	}
	kind := &endpoint{gvk: gvk, release: release, shape: shaperOf(release).ofKind(gvk), codec: customCodec{}}
	typed, ok := typedCodecOf(gvk)
	if ok {
		kind.codec, kind.strategy = typed, strategyOf(gvk.Kind)
	} else if gvk.Kind == "PodSecurityPolicy" {
		kind.strategy = schemaStrategy(gvk, false, nil, nil, nil)
	}
	kind.context = requestContext(typed.as.GroupVersion())
	return kind
}

func nearestRelease(gvk schema.GroupVersionKind, target schemas.Version) (schemas.Version, bool) {
	if schemas.IsBuiltIn(gvk) {
		for distance := range schemas.Newest() - schemas.Oldest() + 1 {
			for _, release := range []schemas.Version{target - distance, target + distance} {
				if _, has := schemas.For(release).Kind(gvk); has {
					return release, true
				}
			}
		}
	}
	return 0, false
}

func requestContext(version schema.GroupVersion) context.Context {
	info := &genericrequest.RequestInfo{IsResourceRequest: true, APIGroup: version.Group, APIVersion: version.Version}
	return genericrequest.WithRequestInfo(context.Background(), info)
}

// typedCodec is the codec of a kind that has Go types.
type typedCodec struct {
	scheme *runtime.Scheme
	// as is the version whose types are used, which is a later one where those of written are gone.
	written, as schema.GroupVersionKind
}

func typedCodecOf(gvk schema.GroupVersionKind) (typedCodec, bool) {
	typed := typedCodec{scheme: legacyscheme.Scheme, written: gvk, as: successorOf(gvk)}
	if gvk.Group == crdKind.Group || gvk.Group == "apiregistration.k8s.io" {
		typed.scheme = extensionScheme()
	}
	return typed, typed.scheme.Recognizes(typed.as) && typed.scheme.Recognizes(gvk.GroupKind().WithVersion(runtime.APIVersionInternal))
}

func (c typedCodec) decode(content map[string]any) (runtime.Object, error) {
	versioned, err := c.scheme.New(c.as)
	if err != nil {
		return nil, err
	}
	if err := decodeInto(translate(c.written, content), versioned); err != nil {
		return nil, err
	}
	c.scheme.Default(versioned)
	internal, err := c.scheme.New(c.as.GroupKind().WithVersion(runtime.APIVersionInternal))
	if err != nil {
		return nil, err
	}
	return internal, c.scheme.Convert(versioned, internal, nil)
}

func (c typedCodec) encode(internal runtime.Object) (runtime.Object, error) {
	versioned, err := c.scheme.New(c.as)
	if err != nil {
		return nil, err
	}
	err = c.scheme.Convert(internal, versioned, nil)
	versioned.GetObjectKind().SetGroupVersionKind(c.written)
	return versioned, err
}

// contentOf returns a decoded object as JSON data in the endpoint's version.
func (e *endpoint) contentOf(decoded runtime.Object) (map[string]any, error) {
	versioned, err := e.codec.encode(decoded)
	if err != nil {
		return nil, err
	}
	if plain, ok := versioned.(*unstructured.Unstructured); ok {
		return runtime.DeepCopyJSON(plain.Object), nil
	}
	return runtime.DefaultUnstructuredConverter.ToUnstructured(versioned)
}
