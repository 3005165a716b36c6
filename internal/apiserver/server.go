// Package apiserver gives one object the verdict that an API server would. It and the packages
// below it are the only importers of k8s.io/kubernetes.
package apiserver

import (
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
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
)

// Request is one object on its way to the server.
type Request struct {
	Object *manifest.Object
	// Namespace is the one that it is sent to, and empty for a cluster-scoped kind.
	Namespace string
	Mode      Mode
	// Lenient is true for an applier under which an unknown field is dropped, not refused.
	Lenient bool
	// GeneratesNames is true for an applier that creates an object with only a generateName.
	GeneratesNames bool
	// Definition is the CRD of a custom resource, if one is in sight.
	Definition *manifest.Object
	// Existing is the object that the cluster holds under that name, which makes this an update.
	Existing *manifest.Object
}

// Verdict is the server's answer to a request.
type Verdict struct {
	// Checked is false when there is no schema to judge the object by.
	Checked bool
	// Refused is true when the request fails. An accepted object can still have errors, such as a
	// pod template that can never make a pod.
	Refused bool
	// Findings are those of the object rules and of immutable-field.
	Findings []finding.Finding
}

// Schemas are those that the user supplies beside the built-in ones.
type Schemas struct{}

// LoadSchemas reads CRDs, saved OpenAPI documents and folders of JSON schemas.
func LoadSchemas([]string) (*Schemas, error) { return &Schemas{}, nil }

// Definitions returns the CRDs among the schemas. A nil Schemas has none.
func (s *Schemas) Definitions() []*manifest.Object { return nil }

// Server stands for the API server of one release. It is safe for concurrent use.
type Server struct {
	version schemas.Version
	extra   *Schemas
}

// New returns the server of a release. extra may be nil.
func New(version schemas.Version, extra *Schemas) *Server { return &Server{version, extra} }

// Judge returns the verdict on one object, by the nearest release that has its kind if this one does not.
func (s *Server) Judge(Request) *Verdict { return &Verdict{} }

// Defaulted returns the object as validating admission sees it, in the version that it is written
// in: typed for a built-in kind, else unstructured. It returns nil for one that does not decode.
func (s *Server) Defaulted(Request) runtime.Object { return nil }
