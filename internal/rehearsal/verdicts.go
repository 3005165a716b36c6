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
	// clean are those with no finding, by content: most overlays leave most of a base's objects alike.
	clean   parallel.Recent[question, *apiserver.Verdict]
	digests parallel.RecentMemo[*manifest.Object, uint64]
}

// question is a request, less the function in it.
type question struct {
	server                       *apiserver.Server
	object, definition, existing *manifest.Object
	namespace, defaulter         string
	mode                         apiserver.Mode
	flags                        [5]bool
	// contents stand in for the object and its definition.
	contents [2]uint64
}

// Age forgets the verdicts that were not asked for since the last call.
func (v *Verdicts) Age() {
	v.known.Age()
	v.clean.Age()
	v.digests.Age()
}

// byContent reports false for a request that is unlikely to have a twin, or depends on more than contents.
func (v *Verdicts) byContent(q question) (question, bool) {
	if q.object.Base == "" || q.existing != nil || len(q.object.Unknown) > 0 || q.object.Provisional {
		return q, false
	}
	if definition := q.definition; definition != nil {
		q.contents[1] = v.digests.Get(definition, func() uint64 { return apiserver.Digest(definition.Content) })
	}
	q.contents[0], q.object, q.definition = apiserver.Digest(q.object.Content), nil, nil
	return q, true
}

func (v *Verdicts) judge(server *apiserver.Server, r apiserver.Request) *apiserver.Verdict {
	if v == nil {
		return server.Judge(r)
	}
	key := question{
		server, r.Object, r.Definition, r.Existing, r.Namespace, r.Defaulter, r.Mode,
		[...]bool{r.Lenient, r.Retyped, r.GeneratesNames, r.ApplierGuessed, r.IsNew}, [2]uint64{},
	}
	if verdict, ok := v.known.Get(key); ok {
		return verdict
	}
	twin, mayHaveTwin := v.byContent(key)
	if mayHaveTwin {
		if verdict, ok := v.clean.Get(twin); ok {
			v.known.Put(key, verdict)
			return verdict
		}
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
	if !asked && mayHaveTwin && len(verdict.Findings) == 0 {
		v.clean.Put(twin, verdict)
	}
	return verdict
}
