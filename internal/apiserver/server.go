// Package apiserver gives one object the verdict that an API server would. It and the packages
// below it are the only importers of k8s.io/kubernetes.
package apiserver

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/cache"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/schemas"
)

// Mode is how an object is sent.
type Mode int

const (
	// ClientSide is kubectl apply: it drops nulls and writes the last-applied annotation.
	ClientSide Mode = iota
	// Create sends the object as it is.
	Create
	// ServerSide is server-side apply.
	ServerSide
	// Replace puts the object in the place of the existing one, with no merge.
	Replace
)

// Request is one object on its way to the server.
type Request struct {
	Object *manifest.Object
	// Namespace is the one that it is sent to, and empty for a cluster-scoped kind.
	Namespace string
	Mode      Mode
	// Lenient is true for an applier under which an unknown field is dropped, not refused.
	Lenient bool
	// Retyped is true for an applier that passes a built-in kind through its Go type, which turns
	// a null item into an empty one.
	Retyped bool
	// GeneratesNames is true for an applier that creates an object with only a generateName.
	GeneratesNames bool
	// ApplierGuessed is true when nothing says who applies. What only Mode brings about is then a warning.
	ApplierGuessed bool
	// HasGate reports whether a feature gate that is off by default is known to be on. It may be nil.
	HasGate func(name string) bool
	// Defaulter names a mutating webhook that may fill in missing fields, which are then warnings.
	Defaulter string
	// Definition is the CRD of a custom resource, if one is in the input.
	Definition *manifest.Object
	// Existing is the object that the cluster holds under that name, which makes this an update.
	Existing *manifest.Object
	// IsNew is true when the cluster is known to hold no such object.
	IsNew bool
}

// isUpdate takes a lenient create of what exists for Helm 3's upgrade, which patches.
func (r Request) isUpdate() bool { return r.Existing != nil && (r.Mode != Create || r.Lenient) }

// Verdict is the server's answer to a request.
type Verdict struct {
	// Checked is false when there is no schema to judge the object by.
	Checked bool
	// Cataloged is true when the schema is the built-in catalogue's, which does not show that the cluster serves the kind.
	Cataloged bool
	// Refused is true when the request fails. An accepted object can still have errors, such as a
	// pod template that can never make a pod.
	Refused bool
	// Findings are those of the object rules and of immutable-field.
	Findings []finding.Finding
}

// Server stands for the API server of one release. It is safe for concurrent use.
type Server struct {
	version schemas.Version
	extra   *Schemas
	cache   *cache.Cache

	builtIn     parallel.Memo[schema.GroupVersionKind, *endpoint]
	custom      parallel.RecentMemo[customKey, *endpoint]
	digests     parallel.RecentMemo[*manifest.Object, uint64]
	crdVerdicts parallel.RecentMemo[crdKey, []fault]
}

// New returns the server of a release. extra may be nil.
func New(version schemas.Version, extra *Schemas) *Server {
	configure()
	return &Server{version: version, extra: extra}
}

// Age forgets the CRDs that were not met since the last call.
func (s *Server) Age() {
	s.custom.Age()
	s.digests.Age()
	s.crdVerdicts.Age()
}

// Judge returns the verdict on one object, by the nearest release that has its kind if this one does not.
func (s *Server) Judge(request Request) *Verdict {
	kind := s.endpointFor(request)
	verdict := &Verdict{Checked: kind.shape != nil, Cataloged: kind.cataloged != nil}
	for _, found := range s.faultsOf(request, kind) {
		found = found.unlessDefaultedBy(request.Defaulter)
		verdict.Refused = verdict.Refused || found.outcome == refused
		verdict.Findings = append(verdict.Findings, found.finding(request))
	}
	return verdict
}

// Defaulted returns the object as validating admission sees it, in the version that it is written
// in: typed for a built-in kind, else unstructured. It returns nil for one that does not decode.
func (s *Server) Defaulted(request Request) runtime.Object {
	return newTrial(s, request, s.endpointFor(request)).defaulted()
}

func (s *Server) endpointFor(request Request) *endpoint {
	gvk := request.Object.GVK()
	if kind := s.builtIn.Get(gvk, func() *endpoint { return builtInEndpoint(gvk, s.version) }); kind != nil {
		return kind
	}
	definition := request.Definition
	if definition == nil {
		definition = s.extra.definitionOf(gvk)
	}
	if definition == nil {
		return s.custom.Get(customKey{gvk: gvk}, func() *endpoint { return catalogEndpoint(gvk, s.version) })
	}
	return s.custom.Get(customKey{gvk, s.digestOf(definition)}, func() *endpoint { return customEndpoint(gvk, definition, s.version) })
}

func (s *Server) digestOf(object *manifest.Object) uint64 {
	return s.digests.Get(object, func() uint64 { return Digest(object.Content) })
}
