package rehearsal

import (
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// Gap is a need that is not met in time.
type Gap struct {
	cluster.Need
	Answer
	// Rule is the one that reports it.
	Rule ruleid.ID
	// Certain is true when nothing out of sight can meet it.
	Certain bool
	// Maker is what may yet make a missing object.
	Maker *Maker
	// Holder is the object in sight that does not do: it lacks the key or the version, or is deleted too soon.
	Holder *cluster.Item
}

// note records a gap, and what it does to the step.
func (s *Step) note(gap Gap) {
	isInUnknownNamespace := !s.Item.KnowsNamespace() && gap.Namespace == s.Namespace
	if gap.State == Met || gap.State == Missing && isInUnknownNamespace {
		return
	}
	if gap.State == Missing {
		gap.Maker = s.Run.makerOf(gap.Need, s)
	}
	known := s.Run.Target.Known
	// What an object of unknown name makes, or is allowed to make, cannot be told.
	isAbsent := gap.State == Missing && gap.Maker == nil && (gap.Namespace == "" || !s.Run.index.HasOpenNames)
	isLate := gap.State == Late && !gap.Source.Item.HasOpenName() && s.Run.openMaker(gap.Need) == nil
	gap.Certain = gap.Certain || known && !gap.Elsewhere && (isAbsent || isLate)
	if gap.Effect == cluster.LosesObject {
		gap.Certain = false
	}
	if gap.State == Hinged {
		// The cause is reported at the step that fails.
		cause := gap.Source.Step
		gap.Rule, gap.Certain = cause.Rule, known && cause.Outcome != AtRisk
	} else if !s.Idle || gap.State == Missing {
		s.Gaps = append(s.Gaps, gap)
	}
	switch {
	case gap.Effect == cluster.RefusesObject:
		s.hinder(gap.Rule, gap.Certain)
	case gap.Effect != cluster.Dangles && s.Awaited && gap.Certain:
		s.stall.raise(gap.Rule, true)
	}
}

func ruleFor(answer Answer, missing, late ruleid.ID) ruleid.ID {
	if answer.State == Missing {
		return missing
	}
	return late
}

func (s *Step) checkKind() {
	gvk := s.Object.GVK()
	if !s.Item.Custom || s.failsEarly || !s.Item.Knows(s.Object.Get("apiVersion")) || !s.Item.Knows(s.Object.Get("kind")) {
		return
	}
	r := s.Run
	gap := Gap{Need: cluster.Need{
		ID: cluster.KindID(gvk.GroupKind()), Field: s.Object.Get("apiVersion"), Relation: "is defined by", Effect: cluster.RefusesObject,
	}}
	gap.Answer = r.find(s.mappedAt, gap.ID, func(source Source) bool { return cluster.Serves(source.Item.Object, gvk.Version) })
	if gap.State == Missing {
		gap.Answer = r.find(s.mappedAt, cluster.APIID(gvk.GroupVersion()), nil)
	}
	switch {
	case gap.State == Missing && s.definition != nil:
		gap.Holder = s.definition
		gap.Certain = r.sourceOf(cluster.Supply{Item: s.definition}).Timing <= Before
	case gap.State != Met && (r.site.kinds[gvk] || r.Target.Assumed.Serves(gvk.Group) || r.site.implied.Serves(gvk.Group)):
		return
	case gap.State == Missing && s.Verdict.Checked && !r.Target.Known:
		// To supply a kind's schema is to say that the cluster has it.
		return
	case gap.State == Met && gap.Source.Timing == Own && r.applier.racesDefinitions && r.find(0, gap.ID, nil).State != Met:
		gap.State = Racing
	}
	// To skip Argo CD's dry run is to say that something installs the kind during the sync.
	gap.Elsewhere = gap.Elsewhere || s.sending.unchecked && r.Bundle.Applier == bundle.ArgoCD
	gap.Rule = ruleFor(gap.Answer, ruleid.UnknownKind, ruleid.CRDOrder)
	s.failsEarly = gap.State == Missing || gap.State == Late
	s.note(gap)
}

func (s *Step) checkNamespace() {
	field := s.Object.Get("metadata", "namespace")
	if s.Namespace == "" || !s.Item.Knows(field) {
		return
	}
	if s.NamespaceContradicted() {
		s.hinder(ruleid.InvalidValue, true)
		return
	}
	if s.LacksNamespace() {
		s.hinder(ruleid.NamespaceMissing, false)
	}
	gap := Gap{Need: cluster.Need{ID: cluster.NamespaceID(s.Namespace), Field: field, Relation: "goes into", Effect: cluster.RefusesObject}}
	gap.Answer = s.Run.find(s.checkedAt, gap.ID, nil)
	if held := gap.Source.Item; gap.Source.Timing == Held && held != nil && s.Existing == nil && cluster.IsTerminating(held) {
		gap.State, gap.Holder, gap.Certain = Missing, held, true
	} else if gap.State == Missing && s.Run.site.inhabited[s.Namespace] {
		return
	}
	gap.Rule = ruleFor(gap.Answer, ruleid.NamespaceMissing, ruleid.NamespaceOrder)
	// A kind that nothing defines may have no namespace at all.
	gap.Elsewhere = gap.Elsewhere || s.scopeUnknown()
	s.note(gap)
}

func (s *Step) scopeUnknown() bool { return s.Item.Custom && s.Definition == nil }

// LacksNamespace reports whether an object names no namespace under Flux, which has no default one.
func (s *Step) LacksNamespace() bool {
	found := s.Run.Bundle
	return found.Applier == bundle.Flux && found.Sync != nil && found.NamespaceGuessed && len(found.Sync.Declaration.Unresolved) == 0 &&
		s.Namespace != "" && s.Object.Namespace() == "" && !s.scopeUnknown()
}

// NamespaceContradicted reports whether kubectl is told one namespace and the object names another.
func (s *Step) NamespaceContradicted() bool {
	found := s.Run.Bundle
	return found.NamespaceEnforced && s.Namespace != "" && s.Namespace != found.Namespace && !s.scopeUnknown() &&
		s.Item.Knows(s.Object.Get("metadata", "namespace"))
}
