package rehearsal

import (
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// Gap is a need that is not met in time.
type Gap struct {
	cluster.Need
	Answer
	// Rule is the one that reports it.
	Rule ruleid.ID
	// Doubts say what may meet it all the same.
	Doubts finding.Doubts
	// Creator is what may yet make a missing object.
	Creator *PossibleCreator
	// Holder is the object in the input that does not do: it lacks the key or the version, or is deleted too soon.
	Holder *cluster.Item
	// isProven is true when the holder shows that nothing else can meet the need.
	isProven bool
}

// note records a gap, and what it does to the step.
func (s *Step) note(gap Gap) {
	isInUnknownNamespace := !s.Item.KnowsNamespace() && gap.Namespace == s.Namespace
	if gap.Standing == Met || gap.Standing == Missing && isInUnknownNamespace || s.settleByHistory(&gap) {
		return
	}
	if gap.Standing == Missing {
		gap.Creator = s.Run.creatorOf(gap.Need, s)
	}
	if gap.Standing == Blocked {
		// The cause is reported at the step that fails.
		cause := gap.Source.Step
		gap.Rule, gap.Doubts = cause.Rule, s.Run.ClusterDoubts().And(cause.Doubts)
	} else if gap.Doubts = s.withSupplier(gap, s.Run.doubtsAbout(gap)); !s.Skipped || gap.Standing == Missing {
		s.Gaps = append(s.Gaps, gap)
	}
	switch {
	case gap.Effect == cluster.RefusesObject:
		s.hinder(gap.Rule, gap.Doubts)
	case gap.Effect != cluster.Dangles && s.Awaited && isCertain(gap.Doubts):
		s.stall.raise(gap.Rule, nil)
	}
}

// doubtsAbout returns why a need may be met in time after all.
func (r *Run) doubtsAbout(gap Gap) finding.Doubts {
	if gap.isProven {
		return nil
	}
	doubts := r.ClusterDoubts()
	if gap.Standing == Missing && gap.Holder == nil {
		doubts = r.Lookup(gap.ID).Doubts
	}
	doubts = doubts.And(gap.Doubts).And(gap.Creator.Doubts())
	if gap.Elsewhere {
		doubts = doubts.With(finding.UnorderedBundle, "a bundle in no known order provides it")
	}
	if gap.Standing == Racing || gap.Effect == cluster.LosesObject {
		doubts = doubts.With(finding.Race, "it races with a controller")
	}
	// What an object of unknown name makes, or is allowed to make, cannot be told.
	if gap.Standing == Missing && gap.Namespace != "" && r.index.HasUnknownNames ||
		gap.Standing == Late && (gap.Source.Item.HasUnknownName() || r.variableCreator(gap.Need) != nil) {
		doubts = doubts.With(finding.UnknownValue, "a variable stands in an object that may provide it")
	}
	return doubts
}

func ruleFor(answer Answer, missing, late ruleid.ID) ruleid.ID {
	if answer.Standing == Missing {
		return missing
	}
	return late
}

func (s *Step) checkKind() {
	gvk := s.Object.GVK()
	if !s.Item.Custom || s.failsEarly || !s.Item.Knows(s.Object.Get("apiVersion")) || !s.Item.Knows(s.Object.Get("kind")) {
		return
	}
	if s.checkKindByHistory() {
		return
	}
	r := s.Run
	gap := Gap{Need: cluster.Need{
		ID: cluster.KindID(gvk.GroupKind()), Field: s.Object.Get("apiVersion"), Relation: "is defined by", Effect: cluster.RefusesObject,
	}}
	gap.Answer = r.find(s.MappedAt, gap.ID, func(source Source) bool { return source.ServesKind(gvk.Version) })
	if gap.Standing == Missing {
		gap.Answer = r.find(s.MappedAt, cluster.APIID(gvk.GroupVersion()), nil)
	}
	switch {
	case gap.Standing == Missing && s.definition != nil && r.mayInstall(s.definition):
		gap.Holder = s.definition
		gap.isProven = r.sourceOf(cluster.Supply{Item: s.definition}).Timing <= Before
	case gap.Standing != Met && r.state.Serves(gvk, gvk.Group):
		return
	case gap.Standing == Missing && s.Verdict.Checked && !s.Verdict.Cataloged && s.definition == nil && !r.Target.Complete:
		// To supply a kind's schema is to say that the cluster has it.
		return
	case gap.Standing == Met && gap.Source.Timing == Own && gap.Source.IsOperatorsKind() && r.find(0, gap.ID, nil).Standing != Met:
		gap.Standing = s.standingBehindOperator(gap.Source.Step)
	case gap.Standing == Met && gap.Source.Timing == Own && r.applier.RacesDefinitions && r.find(0, gap.ID, nil).Standing != Met:
		gap.Standing = Racing
	}
	if s.ExpectsKind {
		gap.Doubts = gap.Doubts.With(finding.Inferred, "its dry run is skipped, so something may install the kind during the sync")
	}
	gap.Rule = ruleFor(gap.Answer, ruleid.UnknownKind, ruleid.CRDOrder)
	s.failsEarly = gap.Standing == Missing || gap.Standing == Late
	s.note(gap)
}

// standingBehindOperator says whether a kind is served in time, where an operator makes its CRD for an earlier step.
func (s *Step) standingBehindOperator(provider *Step) Standing {
	switch {
	case s.Run.applier.ChecksFirst && !s.Unchecked:
		// Argo CD spares a resource its dry run only for a CRD that is itself in the sync.
		return Late
	case provider.Phase.Number == s.Phase.Number:
		return Racing
	}
	return Met
}

// mayInstall reports whether an item is in the run's cluster, or goes there.
func (r *Run) mayInstall(item *cluster.Item) bool { return r.StepOf(item) == nil || r.seesItem(item) }

func (s *Step) checkNamespace() {
	field := s.Object.Get("metadata", "namespace")
	if s.Namespace == "" || !s.Item.Knows(field) {
		return
	}
	if s.NamespaceContradicted() {
		s.hinder(ruleid.InvalidValue, nil)
		return
	}
	if s.LacksNamespace() {
		s.hinder(ruleid.NamespaceMissing, s.UnnamedNamespaceDoubts())
	}
	gap := Gap{Need: cluster.Need{ID: cluster.NamespaceID(s.Namespace), Field: field, Relation: "goes into", Effect: cluster.RefusesObject}}
	gap.Answer = s.Run.find(s.CheckedAt, gap.ID, nil)
	if held := gap.Source.Item; gap.Source.Timing == Held && held != nil && s.Existing == nil && cluster.IsTerminating(held) {
		gap.Standing, gap.Holder, gap.isProven = Missing, held, true
	} else if gap.Standing == Missing && s.Run.state.Lookup(gap.ID).Presence == cluster.Present {
		return
	}
	gap.Rule = ruleFor(gap.Answer, ruleid.NamespaceMissing, ruleid.NamespaceOrder)
	if s.scopeUnknown() {
		gap.Doubts = gap.Doubts.With(finding.Inferred, "nothing defines its kind, which may have no namespace at all")
	}
	s.note(gap)
}

func (s *Step) scopeUnknown() bool {
	return s.Item.Custom && s.Definition == nil && !s.Verdict.Cataloged
}

// UnnamedNamespaceDoubts returns those of a step that LacksNamespace.
func (s *Step) UnnamedNamespaceDoubts() finding.Doubts {
	switch sync := s.Run.Bundle.Sync; {
	case sync == nil:
	case sync.Argo != nil && !s.Item.Knows(s.Object.Get("metadata", "namespace")):
		return sync.Argo.Doubts.With(finding.UnknownValue, "a value from outside the input may give it one")
	case sync.Argo != nil:
		return sync.Argo.Doubts
	case sync.MayGainNamespace:
		return finding.Doubts{{Kind: finding.Inferred, Reason: "a patch from outside the input may give it one"}}
	}
	return nil
}

// LacksNamespace reports whether an object names no namespace under an applier that has no default one.
func (s *Step) LacksNamespace() bool {
	return s.Run.applier.NeedsNamespace && s.Namespace != "" && s.Object.Namespace() == "" && !s.Skipped && (!s.scopeUnknown() || s.Item.IsFlux())
}

// NamespaceContradicted reports whether kubectl is told one namespace and the object names another.
func (s *Step) NamespaceContradicted() bool {
	found := s.Run.Bundle
	return found.NamespaceEnforced && s.Namespace != "" && s.Namespace != found.Namespace && !s.scopeUnknown() &&
		s.Item.Knows(s.Object.Get("metadata", "namespace"))
}
