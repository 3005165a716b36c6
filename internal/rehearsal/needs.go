package rehearsal

import (
	"context"
	"slices"

	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

func (s *Step) checkNeeds(ctx context.Context) {
	if s.Item.Is(cluster.KindPod) && s.Item.Pods != nil && s.Existing == nil {
		s.checkDefaultAccount(ctx)
	}
	for _, need := range s.Needs {
		if cluster.IsInEveryNamespace(need.ID) {
			continue
		}
		gap := Gap{Need: need, Answer: s.findNeed(need.ID, nil)}
		if provider := gap.Source.Step; provider != nil && provider.IsGoneFor(s.Op, provider.Precedes(s)) {
			gap.Standing, gap.Holder = Missing, provider.Item
		}
		if need.Key != "" {
			s.checkKey(gap)
		} else if gap.Standing == Missing || s.minds(gap) {
			gap.Rule = ruleFor(gap.Answer, ruleid.ReferenceMissing, ruleid.DependencyOrder)
			s.note(gap)
		}
	}
	s.checkBinding()
}

// checkKey looks for a key in the object that was found for a need. One that is missing has its own gap.
func (s *Step) checkKey(found Gap) {
	if found.Standing == Missing || found.Source.Item == nil {
		return
	}
	answer := s.findNeed(found.ID, func(source Source) bool {
		return (source.Timing != Unordered || found.Source.Timing == Unordered) && source.mayHold(found.Key)
	})
	if answer.Standing == Missing {
		gap := Gap{Need: found.Need, Answer: Answer{Standing: Missing, Source: found.Source}, Rule: ruleid.ReferenceMissing, Holder: found.Source.Item}
		if found.Source.Made != nil {
			gap.Doubts = gap.Doubts.With(finding.Inferred, "a controller makes it, and may add keys")
		}
		s.note(gap)
	}
}

// checkBinding finds a claim that the applier waits for, and that binds only once a later wave's pod uses it.
func (s *Step) checkBinding() {
	for _, need := range s.Needs {
		if need.Kind != cluster.KindClaim || !s.Run.applier.AwaitsClaims || s.Skipped {
			continue
		}
		claim := s.Run.Provider(need.ID)
		if claim == nil || !claim.Item.Is(cluster.KindClaim) || claim.firstUser != nil {
			continue
		}
		claim.firstUser = s
		spec := claim.Object.Get("spec")
		class := s.Run.Nearest(cluster.StorageClassID(spec.Get("storageClassName").Text()))
		if claim.Phase.Number < s.Phase.Number && !claim.Recreates && !spec.Get("volumeName").Exists() &&
			class != nil && class.Object.Get("volumeBindingMode").Text() == "WaitForFirstConsumer" {
			claim.note(Gap{
				Need:   cluster.Need{ID: s.Item.ID, Field: spec.Get("storageClassName"), Relation: "binds only to the pods of", Effect: cluster.StallsPods},
				Answer: Answer{Standing: Late, Source: s.Run.sourceOf(cluster.Supply{Item: s.Item})}, Rule: ruleid.DependencyOrder,
			})
			claim.stall.raise(ruleid.DependencyOrder, s.Run.ClusterDoubts())
		}
	}
}

func (s *Step) findNeed(id cluster.ID, accept func(Source) bool) Answer {
	// What the step itself provides is in time, as a StatefulSet's own claims are.
	at := s.CheckedAt
	if at == s.Index {
		at++
	}
	answer := s.Run.find(at, id, accept)
	if found := s.Run.Bundle; answer.Standing == Missing && found.NamespaceGuessed && !s.Run.Target.Complete && id.Namespace != "" {
		// Objects that name no namespace are meant for the one that their references name.
		id.Namespace = found.Namespace
		answer = s.Run.find(at, id, func(source Source) bool {
			return source.Timing == Own && source.Item.Object.Namespace() == "" && (accept == nil || accept(source))
		})
	}
	return answer
}

// mayHold reports whether a ConfigMap or Secret has a key, or has keys that are not in the input.
func (s Source) mayHold(key string) bool {
	keys := s.Keys()
	if s.Made != nil && keys == nil || cluster.IsToken(s.Item) {
		return true
	}
	return slices.Contains(keys, key) || s.Timing == Held && s.Item.Is(cluster.KindSecret) && len(keys) == 0 ||
		slices.ContainsFunc(s.Item.Object.Unknown, func(path manifest.Path) bool { return len(path) == 1 })
}

// minds reports whether a need that something provides still harms the step: controllers and the
// kubelet retry by themselves, unless the applier waits for them before it goes on.
func (s *Step) minds(gap Gap) bool {
	if gap.Effect == cluster.RefusesObject || gap.Effect == cluster.LosesObject && gap.Standing == Late {
		return true
	}
	if gap.Effect == cluster.Dangles || gap.Standing != Late || !s.Awaited {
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
	if !cluster.IsInEveryNamespace(account) || answer.Standing != Met || answer.Source.Timing != Own || answer.Source.Made == nil {
		return
	}
	namespace := answer.Source.Step
	if namespace.Existing != nil {
		return
	}
	onTheWay := finding.Doubts{{Kind: finding.Race, Reason: "a controller creates the default ServiceAccount, at a time of its own"}}
	request := s.Run.madeRequest(account, nil, namespace)
	for call := range namespace.failedCalls(ctx, request, s.isNews) {
		s.addCall(Call{Webhook: call.Webhook, Obstacle: call.Obstacle, Pending: call.Pending, Doubts: call.Doubts.And(onTheWay)})
	}
	for _, denial := range namespace.policyDenials(ctx, request) {
		if !denial.Advises {
			denial.Of, denial.Doubts = "the default ServiceAccount", denial.Doubts.And(onTheWay)
			s.deny(denial)
			s.hinder(denial.Rule, denial.Doubts)
		}
	}
}
