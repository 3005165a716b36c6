package rehearsal

import (
	"context"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/applier"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/schemas"
	"github.com/slipway-lint/slipway/schemas/catalog"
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

// Step is one object's turn in an apply, and all that happens at it.
type Step struct {
	*applier.Op
	Run    *Run
	Index  int
	Object *manifest.Object
	// Namespace is the one that it is sent to, and empty for a cluster-scoped kind.
	Namespace string
	// Definition is the CRD that its kind is judged by, if there is one.
	Definition *manifest.Object
	Verdict    *apiserver.Verdict
	// Misspells is the kind of the catalogue that its own is a slip for, or nil.
	Misspells *catalog.Kind

	Outcome Outcome
	// Rule names the cause of an outcome other than Applied, and Doubts say why it is only a risk.
	Rule   ruleid.ID
	Doubts finding.Doubts

	Needs      []cluster.Need
	Gaps       []Gap
	Calls      []Call
	Denials    []Denial
	Conflict   *Conflict
	OtherOwner *OtherOwner

	Losses         []Loss
	FieldConflicts []FieldConflict
	OldDefinition  *OldDefinition
	// IsLeftBehind is true for an object that a declaration applied at the base, and that is now only found in its folder.
	IsLeftBehind bool
	// IsReinstalled is true for an object that is first deleted with its earlier release.
	IsReinstalled bool

	// isForced is true when the applier deletes the object because its update is refused.
	isForced   bool
	definition *cluster.Item
	// writes are set while the step is admitted, where its cluster has policies.
	writes []*write
	// firstUser is the first step whose pods mount a claim.
	firstUser *Step
	// failsEarly is set when the applier notices the step's failure before it sends anything.
	failsEarly bool
	// defaulter names a webhook that may fill in what a refused custom resource lacks.
	defaulter string
	// stall is the reason that an awaited object never becomes ready.
	stall setback
}

// isCertain gives plan the answer that lint gives: a step is refused where its finding is an error.
func isCertain(doubts finding.Doubts) bool {
	return finding.Grade(finding.Refused, doubts) == finding.Error
}

type setback struct {
	rule   ruleid.ID
	doubts finding.Doubts
}

func (s *setback) raise(rule ruleid.ID, doubts finding.Doubts) {
	if s.rule.IsZero() || isCertain(doubts) && !isCertain(s.doubts) {
		*s = setback{rule, doubts}
	}
}

// hinder keeps the first of the most certain causes.
func (s *Step) hinder(rule ruleid.ID, doubts finding.Doubts) {
	if s.Object.Provisional {
		doubts = doubts.And(finding.ProvisionalDoubts)
	}
	switch doubts = doubts.And(s.Run.Bundle.Doubts()); {
	case isCertain(doubts) && s.Outcome != Refused:
		s.Outcome, s.Rule, s.Doubts = Refused, rule, nil
	case s.Outcome == Applied:
		s.Outcome, s.Rule, s.Doubts = AtRisk, rule, doubts
	}
}

func (s *Step) withhold(rule ruleid.ID) { s.Outcome, s.Rule, s.Doubts = NotSent, rule, nil }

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
		Mode: s.Mode, Lenient: s.Run.applier.Lenient, Retyped: s.Run.applier.Retypes, GeneratesNames: s.Run.applier.GeneratesNames,
		ApplierGuessed: s.Run.Bundle.ApplierGuessed, HasGate: s.Run.Bundle.SwitchesOn, Defaulter: s.defaulter,
	}
	request.Lenient, request.GeneratesNames = request.Lenient || s.DropsUnknownFields, request.GeneratesNames || s.GeneratesName
	request.IsNew = s.Existing == nil && s.Run.Target.Complete
	if s.updates() && !s.isLeftAsItIs() {
		request.Existing = s.Existing.Object
	}
	return request
}

// updates reports whether the step changes an object that the cluster holds.
func (s *Step) updates() bool {
	return s.Existing != nil && !s.Recreates && !s.Run.applier.CreatesOnly && s.Foreign == nil
}

func (r *Run) ask(request apiserver.Request) *apiserver.Verdict {
	return r.rehearsal.verdicts.judge(r.Target.Server, request)
}

func (s *Step) judge() {
	s.Needs = cluster.Needs(s.Item)
	if s.SkipsExisting && s.Existing != nil {
		s.Verdict = &apiserver.Verdict{Checked: true}
		return
	}
	request := s.serverRequest()
	s.Verdict = s.Run.ask(request)
	s.judgeAgainstOthers(&request)
	if s.Verdict.Refused && s.Forces && request.Existing != nil {
		request.Existing = nil
		s.Verdict = s.Run.ask(request)
		s.isForced = !s.Verdict.Refused
	}
	if s.Verdict.Refused && s.definition != nil && s.Run.sourceOf(cluster.Supply{Item: s.definition}).Timing == Unordered {
		s.tryOtherDefinitions(request)
	}
	s.tryHelm3(request)
	s.doubtMissingFields()
	s.doubtPlatformsObject()
	s.riskDoubtedSchema()
	s.weighVerdict()
}

// tryOtherDefinitions accepts an object that any CRD of its kind accepts, where nothing says which
// is installed: a project often keeps its old releases beside the current one.
func (s *Step) tryOtherDefinitions(request apiserver.Request) {
	gvk := s.Object.GVK()
	for other := range s.Run.rehearsal.index.Supplies(cluster.KindID(gvk.GroupKind())) {
		if s.Run.sourceOf(other).Timing != Unordered || other.Item == s.definition || !cluster.Serves(other.Item.Object, gvk.Version) {
			continue
		}
		request.Definition = other.Item.Object
		if verdict := s.Run.ask(request); !verdict.Refused {
			s.Verdict, s.Definition, s.definition = verdict, other.Item.Object, other.Item
			return
		}
	}
}

func (s *Step) checkVerdict(ctx context.Context) {
	if rule := s.unservedRule(); !rule.IsZero() {
		s.hinder(rule, nil)
		s.failsEarly = true
	}
	if s.Verdict.Refused && s.Item.Custom {
		if s.defaulter = s.findDefaulter(ctx); s.defaulter != "" {
			s.judge()
			s.hinder(ruleid.MissingField, mayBeChangedBy(`webhook "`+s.defaulter+`"`))
		}
	}
	if !s.Verdict.Refused {
		return
	}
	rule := ruleid.InvalidValue
	for _, found := range s.Verdict.Findings {
		if found.Severity() == finding.Error {
			rule = found.Rule
			break
		}
	}
	s.hinder(rule, nil)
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
		return r.state.Serves(gvk, api) || r.Bundle.SwitchesOn != nil && r.Bundle.SwitchesOn(api)
	case schemas.Unknown:
		return r.find(0, cluster.APIID(gvk.GroupVersion()), nil).Standing != Missing
	default:
		return false
	}
}
