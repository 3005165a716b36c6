package rehearsal

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// engines are the policies of a run's cluster, apart from ValidatingAdmissionPolicies.
type engines struct {
	mutations   []boundMutation
	constraints []boundConstraint
	unevaluated []unevaluatedPolicy
}

// parsedPolicies lets the runs of a rehearsal share what is compiled.
type parsedPolicies struct {
	rego        admission.Rego
	mutations   parallel.Memo[[2]*cluster.Item, *admission.Mutation]
	templates   parallel.Memo[*cluster.Item, *admission.Template]
	unevaluated parallel.Memo[*cluster.Item, admission.Unevaluated]
}

type unevaluatedPolicy struct {
	admission.Unevaluated
	source Source
}

func (r *Run) gatherEngines() {
	r.engines = engines{mutations: r.gatherMutations(), constraints: r.gatherConstraints()}
	for _, kind := range admission.UnevaluatedKinds {
		for _, source := range r.policiesOf(kind, cluster.AnyNamespace) {
			parsed := r.rehearsal.parsed.unevaluated.Get(source.Item, func() admission.Unevaluated { return admission.ParseUnevaluated(source.Item.Object) })
			r.engines.unevaluated = append(r.engines.unevaluated, unevaluatedPolicy{parsed, source})
		}
	}
}

// policiesOf returns the objects of a kind that are in force for the run, or may come to be. Of those with one name, the nearest counts.
func (r *Run) policiesOf(kind schema.GroupKind, namespace string) (found []Source) {
	nearness := func(source Source) int {
		return slices.Index([]Timing{After, Unordered, Held, Before, Own}, source.Timing)
	}
	var places map[cluster.ID]int
	for _, index := range r.Indexes() {
		for _, item := range index.OfKind(kind, namespace) {
			source := r.sourceOf(cluster.Supply{Item: item})
			if step := source.Step; step != nil && (!step.isAccepted() || step.Run != r && (step.Run.Bundle.IsIdle() || step.Run.Bundle.IsSample)) {
				continue
			}
			if places == nil {
				places = map[cluster.ID]int{}
			}
			if at, seen := places[item.ID]; !seen {
				places[item.ID], found = len(found), append(found, source)
			} else if nearness(source) >= nearness(found[at]) {
				found[at] = source
			}
		}
	}
	return found
}

// meets reports whether a write may meet a policy that is made of some objects, and why it may not.
func (s *Step) meets(w *write, parts ...Source) (doubts finding.Doubts, mayMeet bool) {
	for _, part := range parts {
		switch isThere, isNew := part.isInForceAt(s); {
		case part.Timing == Unordered:
			doubts = doubts.With(finding.UnorderedBundle, "the policy comes from a bundle in no known order")
		case part.Timing == After || !isThere:
			// A workload's pods are made again and again, so a policy that comes later still meets them.
			if w.of != OfPods {
				return nil, false
			}
			doubts = doubts.With(finding.Race, "the policy is applied later, so the first pods may get through; their replacements will not")
		case isNew:
			doubts = doubts.With(finding.Race, "the policy is applied just before it, and takes a moment to come into force")
		}
		if part.Item.IsPartlyUnknown("spec") || w.Unknown.Namespace {
			doubts = doubts.With(finding.UnknownValue, "a variable stands in the policy or the namespace")
		}
	}
	return doubts, true
}

// noteUnevaluated gives each write the doubts of the policies that may change it, and returns a note for each that may deny it.
func (s *Step) noteUnevaluated() (notes []Denial) {
	for _, w := range s.writes {
		for _, policy := range s.Run.engines.unevaluated {
			item := policy.source.Item
			if _, mayMeet := s.meets(w, policy.source); !mayMeet || item.Namespace != "" && item.Namespace != w.Namespace {
				continue
			}
			if policy.MayChange != nil && len(w.doubts) == 0 && policy.MayChange(w.Request) {
				w.doubts = mayBeChangedBy(item.String())
			}
			if policy.MayDeny != nil && policy.MayDeny(w.Request) {
				notes = append(notes, notEvaluated(item, w, "Kyverno's policies are only matched"))
			}
		}
	}
	return notes
}

func notEvaluated(policy *cluster.Item, w *write, reason string) Denial {
	return Denial{
		Rule: ruleid.AdmissionPolicy, Advises: true, IsUnevaluated: true, Of: w.of, Reason: reason,
		By: policy.String(), Subject: policy.String(), Item: policy, Field: policy.Object.Get("metadata", "name"),
	}
}
