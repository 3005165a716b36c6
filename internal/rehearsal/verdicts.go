package rehearsal

import (
	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/parallel"
)

// Verdicts remembers the server's answers from one rehearsal to the next. Objects never change, so
// one that was not rendered again gets the same answer to the same request.
type Verdicts struct {
	known parallel.Recent[question, *apiserver.Verdict]
}

// question is a request, less the function in it.
type question struct {
	server                       *apiserver.Server
	object, definition, existing *manifest.Object
	namespace, defaulter         string
	mode                         apiserver.Mode
	flags                        [5]bool
}

// Age forgets the verdicts that were not asked for since the last call.
func (v *Verdicts) Age() { v.known.Age() }

func (v *Verdicts) judge(server *apiserver.Server, r apiserver.Request) *apiserver.Verdict {
	if v == nil {
		return server.Judge(r)
	}
	key := question{
		server, r.Object, r.Definition, r.Existing, r.Namespace, r.Defaulter, r.Mode,
		[...]bool{r.Lenient, r.Retyped, r.GeneratesNames, r.ApplierGuessed, r.IsNew},
	}
	if verdict, ok := v.known.Get(key); ok {
		return verdict
	}
	// An answer that hangs on a hint in the repository may change with any file.
	hasGate, asked := r.HasGate, false
	r.HasGate = func(name string) bool {
		asked = true
		return hasGate != nil && hasGate(name)
	}
	verdict := server.Judge(r)
	if !asked {
		v.known.Put(key, verdict)
	}
	return verdict
}
