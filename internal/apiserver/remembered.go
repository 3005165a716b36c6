package apiserver

import (
	"encoding/json"
	"fmt"

	"github.com/slipway-lint/slipway/internal/cache"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// sending is all beside its content that the verdict on a new CRD depends on.
type sending struct {
	mode                                                    Mode
	lenient, retyped, generatesNames, applierGuessed, isNew bool
}

type crdKey struct {
	digest uint64
	sending
}

// WithCache makes the server keep its verdicts on CRDs between runs. It must be called before any
// other method. The cache may be nil, and is the caller's to trim.
func (s *Server) WithCache(kept *cache.Cache) *Server {
	s.cache = kept
	return s
}

// faultsOf judges equal CRDs once, because they are slow to validate and many bundles repeat them.
func (s *Server) faultsOf(request Request, kind *endpoint) []fault {
	judge := func() []fault { return newTrial(s, request, kind).run() }
	if kind.cataloged != nil {
		return kind.cataloged.weigh(s, request, judge())
	}
	if kind.gvk.GroupKind() != crdKind || request.Existing != nil || len(request.Object.Unknown) > 0 {
		return judge()
	}
	how := sending{request.Mode, request.Lenient, request.Retyped, request.GeneratesNames, request.ApplierGuessed, request.IsNew}
	return s.crdVerdicts.Get(crdKey{s.digestOf(request.Object), how}, func() []fault {
		if s.cache == nil {
			return judge()
		}
		key := cache.NewKey("CRD verdict", cache.Encode(request.Object.Content), fmt.Append(nil, s.version, how))
		var stored []storedFault
		if data, ok := s.cache.Get(key); ok && json.Unmarshal(data, &stored) == nil {
			return restore(stored)
		}
		faults := judge()
		if data, err := json.Marshal(store(faults)); err == nil {
			s.cache.Put(key, data)
		}
		return faults
	})
}

// storedFault is a fault in the cache, whose keys hold the build and so version this form.
type storedFault struct {
	Rule            ruleid.ID
	Outcome         outcome
	Path            manifest.Path
	OnKey           bool
	Problem, Remedy string
	Repair          *finding.Repair
	Conflicting     []manifest.Path
	Subject         string
	Doubts          finding.Doubts
}

func store(faults []fault) []storedFault {
	stored := make([]storedFault, len(faults))
	for i, f := range faults {
		stored[i] = storedFault{f.rule, f.outcome, f.path, f.onKey, f.problem, f.remedy, f.repair, f.conflicting, f.subject, f.doubts}
	}
	return stored
}

func restore(stored []storedFault) []fault {
	faults := make([]fault, len(stored))
	for i, f := range stored {
		faults[i] = fault{
			rule: f.Rule, outcome: f.Outcome, path: f.Path, onKey: f.OnKey, problem: f.Problem, remedy: f.Remedy,
			repair: f.Repair, conflicting: f.Conflicting, subject: f.Subject, doubts: f.Doubts,
		}
	}
	return faults
}
