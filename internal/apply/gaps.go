package apply

import (
	"context"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// Gap is a need that is not met in time.
type Gap struct {
	cluster.Need
	Answer
	// Rule is the one that reports it.
	Rule string
	// Certain is true when nothing out of sight can meet it.
	Certain bool
	// Maker is what may yet make a missing object.
	Maker *Maker
	// Holder is the object in sight that does not do: it lacks the key or the version, or is deleted too soon.
	Holder *cluster.Item
}

// note records a gap, and what it does to the step.
func (s *Step) note(gap Gap) {
	if gap.State == Met {
		return
	}
	if gap.State == Missing {
		gap.Maker = s.Run.makerOf(gap.Need, s)
	}
	known := s.Run.Target.Known
	gap.Certain = gap.Certain || known && !gap.Elsewhere && (gap.State == Missing && gap.Maker == nil || gap.State == Late)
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

func ruleFor(answer Answer, missing, late string) string {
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
	gap.Rule = ruleFor(gap.Answer, RuleUnknownKind, RuleCRDOrder)
	s.failsEarly = gap.State == Missing || gap.State == Late
	s.note(gap)
}

func (s *Step) checkNamespace() {
	field := s.Object.Get("metadata", "namespace")
	if s.Namespace == "" || !s.Item.Knows(field) {
		return
	}
	if s.NamespaceContradicted() {
		s.hinder(RuleInvalidValue, true)
		return
	}
	if s.LacksNamespace() {
		s.hinder(RuleNamespaceMissing, false)
	}
	gap := Gap{Need: cluster.Need{ID: cluster.NamespaceID(s.Namespace), Field: field, Relation: "goes into", Effect: cluster.RefusesObject}}
	gap.Answer = s.Run.find(s.checkedAt, gap.ID, nil)
	if held := gap.Source.Item; gap.Source.Timing == Held && held != nil && s.Existing == nil && cluster.IsTerminating(held) {
		gap.State, gap.Holder, gap.Certain = Missing, held, true
	} else if gap.State == Missing && s.Run.site.inhabited[s.Namespace] {
		return
	}
	gap.Rule = ruleFor(gap.Answer, RuleNamespaceMissing, RuleNamespaceOrder)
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

func (s *Step) checkNeeds(ctx context.Context) {
	if s.Item.Is(cluster.KindPod) && s.Item.Pods != nil && s.Existing == nil {
		s.checkDefaultAccount(ctx)
	}
	for _, need := range s.Needs {
		if cluster.IsInEveryNamespace(need.ID) {
			continue
		}
		gap := Gap{Need: need, Answer: s.findNeed(need.ID, nil)}
		if provider := gap.Source.Step; gap.State == Met && provider != nil && provider.isGoneBy(s) {
			gap.State, gap.Holder = Missing, provider.Item
		}
		if need.Key != "" {
			if gap.State == Missing || gap.Source.Item == nil {
				continue
			}
			gap.Holder = gap.Source.Item
			gap.Answer = s.findNeed(need.ID, func(source Source) bool {
				return (source.Timing != Unordered || gap.Source.Timing == Unordered) && source.mayHold(need.Key)
			})
			if gap.State != Missing {
				continue
			}
		}
		if gap.State == Missing || s.minds(gap) {
			gap.Rule = ruleFor(gap.Answer, RuleReferenceMissing, RuleDependencyOrder)
			s.note(gap)
		}
	}
}

func (s *Step) findNeed(id cluster.ID, accept func(Source) bool) Answer {
	// What the step itself provides is in time, as a StatefulSet's own claims are.
	at := s.checkedAt
	if at == s.Index {
		at++
	}
	answer := s.Run.find(at, id, accept)
	if found := s.Run.Bundle; answer.State == Missing && found.NamespaceGuessed && !s.Run.Target.Known && id.Namespace != "" {
		// Objects that name no namespace are meant for the one that their references name.
		id.Namespace = found.Namespace
		answer = s.Run.find(at, id, func(source Source) bool {
			return source.Timing == Own && source.Item.Object.Namespace() == "" && (accept == nil || accept(source))
		})
	}
	return answer
}

// mayHold reports whether a ConfigMap or Secret has a key, or has keys that are not in sight.
func (s Source) mayHold(key string) bool {
	if s.Made != nil || cluster.IsToken(s.Item) {
		return true
	}
	keys := s.Item.Keys()
	return slices.Contains(keys, key) || s.Timing == Held && s.Item.Is(cluster.KindSecret) && len(keys) == 0 ||
		slices.ContainsFunc(s.Item.Object.Unresolved, func(path manifest.Path) bool { return len(path) == 1 })
}

// minds reports whether a need that something provides still harms the step: controllers and the
// kubelet retry by themselves, unless the applier waits for them before it goes on.
func (s *Step) minds(gap Gap) bool {
	if gap.Effect == cluster.RefusesObject || gap.Effect == cluster.LosesObject && gap.State == Late {
		return true
	}
	if gap.Effect == cluster.Dangles || gap.State != Late || !s.Awaited {
		return false
	}
	provider := gap.Source.Step
	if provider.Run == s.Run {
		return provider.Phase.Number > s.Phase.Number
	}
	return provider.Run.ancestors[s.Run] && !provider.Run.descendsFrom(s.Run)
}

// checkDefaultAccount refuses a Pod whose new namespace never gets its default ServiceAccount.
func (s *Step) checkDefaultAccount(ctx context.Context) {
	account := s.Item.Account()
	answer := s.Run.find(s.Index, account, nil)
	if !cluster.IsInEveryNamespace(account) || answer.State != Met || answer.Source.Timing != Own || answer.Source.Made == nil {
		return
	}
	maker := answer.Source.Step
	if maker.Existing != nil {
		return
	}
	request := s.Run.madeRequest(account, nil, maker)
	for _, call := range maker.failedCalls(ctx, request) {
		s.addCall(Call{Hook: call.Hook, Obstacle: call.Obstacle, Pending: call.Pending})
	}
	for _, denial := range maker.policyDenials(ctx, request) {
		if denial.Force != Advises {
			denial.Of, denial.Force = "the default ServiceAccount", MayRefuse
			s.deny(denial)
			s.hinder(denial.Rule, false)
		}
	}
}
