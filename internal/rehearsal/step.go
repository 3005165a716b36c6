package rehearsal

import (
	"context"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/schemas"
)

// Outcome is what becomes of one object.
type Outcome string

// The outcomes, as plan prints them.
const (
	Applied Outcome = "applied"
	Refused Outcome = "refused"
	AtRisk  Outcome = "at-risk"
	NotSent Outcome = "not-sent"
)

// Step is one object's turn in an apply.
type Step struct {
	Object *manifest.Object
	// Namespace is the one that it is sent to, and empty for a cluster-scoped kind.
	Namespace string
	// Definition is the CRD in sight that defines its kind, if any.
	Definition *manifest.Object
	Verdict    *apiserver.Verdict
	Outcome    Outcome
	// Rule names the cause of an outcome other than Applied.
	Rule ruleid.ID

	Item  *cluster.Item
	Run   *Run
	Index int
	Phase Phase
	// Idle is true for an object that this apply does not send, such as a test hook.
	Idle bool
	// Awaited is true when the applier goes no further than this phase until the object's pods run.
	Awaited bool
	// Existing is what the cluster holds under the object's name.
	Existing *cluster.Item
	Needs    []cluster.Need

	Gaps     []Gap
	Calls    []Call
	Denials  []Denial
	Conflict *Conflict

	definition *cluster.Item
	// firstUser is the first step whose pods mount a claim.
	firstUser *Step
	sending   sending
	// mappedAt and checkedAt are the steps before which its kind, and all else that it needs, must exist.
	mappedAt, checkedAt int
	// failsEarly is set when the applier notices the step's failure before it sends anything.
	failsEarly bool
	// defaulter names a webhook that may fill in what a refused custom resource lacks.
	defaulter string
	// stall is the reason that an awaited object never becomes ready.
	stall setback
}

// Phase is a group of steps that the applier finishes before it starts the next.
type Phase struct {
	Number int
	// Name is empty for an applier that has only one.
	Name string
}

type setback struct {
	rule    ruleid.ID
	certain bool
}

func (s *setback) raise(rule ruleid.ID, certain bool) {
	if s.rule.IsZero() || certain && !s.certain {
		*s = setback{rule, certain}
	}
}

// hinder keeps the first of the most certain causes.
func (s *Step) hinder(rule ruleid.ID, certain bool) {
	switch {
	case certain && s.Outcome != Refused:
		s.Outcome, s.Rule = Refused, rule
	case s.Outcome == Applied:
		s.Outcome, s.Rule = AtRisk, rule
	}
}

// Precedes reports whether s is sent before other.
func (s *Step) Precedes(other *Step) bool {
	if s.Run == other.Run {
		return s.Index < other.Index
	}
	return other.Run.Follows(s.Run)
}

func (s *Step) serverRequest() apiserver.Request {
	request := apiserver.Request{
		Object: s.Object, Namespace: s.Namespace, Definition: s.Definition,
		Mode: s.sending.mode, Lenient: s.Run.applier.lenient, Retyped: s.Run.applier.retypes, GeneratesNames: s.Run.applier.generatesNames,
		ApplierGuessed: s.Run.Bundle.ApplierGuessed, HasGate: s.Run.Bundle.SwitchesOn, Defaulter: s.defaulter,
	}
	request.IsNew = s.Run.Target.Known && s.Existing == nil
	if s.updates() {
		request.Existing = s.Existing.Object
	}
	return request
}

// updates reports whether the step changes an object that the cluster holds.
func (s *Step) updates() bool {
	return s.Existing != nil && !s.sending.recreates && !s.Run.applier.createsOnly && s.heldByOthers() == nil
}

func (s *Step) judge() {
	s.Needs = cluster.Needs(s.Item)
	if s.sending.skipsExisting && s.Existing != nil {
		s.Verdict = &apiserver.Verdict{Checked: true}
		return
	}
	request := s.serverRequest()
	s.Verdict = s.Run.site.server.Judge(request)
	if s.Verdict.Refused && s.sending.forces && request.Existing != nil {
		request.Existing = nil
		s.Verdict = s.Run.site.server.Judge(request)
	}
	if s.Verdict.Refused && s.definition != nil && s.Run.sourceOf(cluster.Supply{Item: s.definition}).Timing == Unordered {
		s.tryRivalDefinitions(request)
	}
}

// tryRivalDefinitions accepts an object that any CRD of its kind accepts, where nothing says which
// is installed: a project often keeps its old releases beside the current one.
func (s *Step) tryRivalDefinitions(request apiserver.Request) {
	gvk := s.Object.GVK()
	for rival := range s.Run.sources(cluster.KindID(gvk.GroupKind())) {
		if rival.Timing != Unordered || rival.Item == s.definition || !cluster.Serves(rival.Item.Object, gvk.Version) {
			continue
		}
		request.Definition = rival.Item.Object
		if verdict := s.Run.site.server.Judge(request); !verdict.Refused {
			s.Verdict, s.Definition, s.definition = verdict, rival.Item.Object, rival.Item
			return
		}
	}
}

func (s *Step) checkVerdict(ctx context.Context) {
	if rule := s.unservedRule(); !rule.IsZero() {
		s.hinder(rule, true)
		s.failsEarly = true
	}
	if s.Verdict.Refused && s.Item.Custom {
		if s.defaulter = s.findDefaulter(ctx); s.defaulter != "" {
			s.judge()
			s.hinder(ruleid.MissingField, false)
		}
	}
	if !s.Verdict.Refused {
		return
	}
	rule := ruleid.InvalidValue
	for _, found := range s.Verdict.Findings {
		if found.Severity == finding.Error {
			rule = found.Rule
			break
		}
	}
	s.hinder(rule, true)
}

// unservedRule returns the rule by which the target itself has no such kind, or nothing.
func (s *Step) unservedRule() ruleid.ID {
	gvk := s.Object.GVK()
	switch standing := schemas.For(s.Run.Target.Version).Standing(gvk); {
	case standing == schemas.Served || standing == schemas.Deprecated || s.IsProvided():
		return ruleid.ID{}
	case standing == schemas.Removed:
		return ruleid.APIRemoved
	case standing != schemas.Unknown:
		return ruleid.APIUnavailable
	case schemas.CouldBeCustom(gvk):
		return ruleid.ID{}
	}
	return ruleid.UnknownKind
}

// IsProvided reports whether the input speaks for a kind that the target does not serve by
// default: a CRD or an APIService defines it, or the cluster shows it switched on.
func (s *Step) IsProvided() bool {
	r, gvk := s.Run, s.Object.GVK()
	if s.Definition != nil {
		return true
	}
	switch schemas.For(r.Target.Version).Standing(gvk) {
	case schemas.Off:
		api := gvk.GroupVersion().String()
		return r.site.kinds[gvk] || r.Target.Assumed.Serves(api) || r.Bundle.SwitchesOn != nil && r.Bundle.SwitchesOn(api)
	case schemas.Unknown:
		return r.find(0, cluster.APIID(gvk.GroupVersion()), nil).State != Missing
	default:
		return false
	}
}
