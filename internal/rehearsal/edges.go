package rehearsal

import (
	"context"
	"slices"

	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// Precondition is another step of the run that must come first.
type Precondition struct {
	Step *Step
	// Settles is true when that step must also have taken effect, which needs a wait.
	Settles bool
}

// Provider returns the step of the run that provides an object which the cluster lacks, or nil.
func (r *Run) Provider(id cluster.ID) *Step {
	if step := r.pendingStep(id); step != nil && step.Run == r {
		return step
	}
	return nil
}

// Preconditions returns what must come before a step for the first try to succeed, whatever order
// the run has now.
func (s *Step) Preconditions(ctx context.Context) []Precondition {
	r, gvk := s.Run, s.Object.GVK()
	var found []Precondition
	after := func(settles bool, steps ...*Step) {
		for _, step := range steps {
			if step != nil && step != s {
				found = append(found, Precondition{step, settles})
			}
		}
	}
	after(false, r.Provider(cluster.NamespaceID(s.Namespace)))
	for supply := range r.index.Supplies(s.Item.ID) {
		if twin := r.StepOf(supply.Item); supply.Made == nil && twin.Index < s.Index {
			after(false, twin)
		}
	}
	for _, need := range s.Needs {
		if need.Effect == cluster.RefusesObject {
			after(false, r.Provider(need.ID))
		}
	}
	if s.Item.Custom {
		serves := func(source Source) bool { return source.ServesKind(gvk.Version) }
		after(true, r.find(0, cluster.KindID(gvk.GroupKind()), serves).Source.Step, r.Provider(cluster.APIID(gvk.GroupVersion())))
		if webhook := s.ownerWebhook(); webhook != nil {
			after(true, webhook.Backend.Steps()...)
		}
	}
	for _, webhook := range r.registered[s] {
		// A webhook that guards its own backend may be registered only once that runs.
		after(r.IsInCycle(webhook), webhook.Backend.Steps()...)
	}
	for _, webhook := range s.guards(ctx) {
		after(true, append(webhook.Backend.Steps(), webhook.Source.Step)...)
	}
	return found
}

// guards returns the webhooks that a step is meant to pass through, and whose backends are still to come.
func (s *Step) guards(ctx context.Context) []*Webhook {
	if s.Run.admitters.Empty() {
		return nil
	}
	request := s.request()
	if request == nil {
		return nil
	}
	return slices.DeleteFunc(s.Run.admitters.Candidates(request), func(webhook *Webhook) bool {
		return !webhook.FailsClosed() || webhook.Backend.Pending == nil || !webhook.isActiveAt(s) || webhook.Admission.Takes(ctx, request) == admission.No
	})
}

// IsInCycle reports whether a webhook guards something that a backend in a cycle with it needs.
func (r *Run) IsInCycle(webhook *Webhook) bool {
	return slices.ContainsFunc(r.Cycles, func(cycle *Cycle) bool {
		return slices.ContainsFunc(cycle.Guards, func(guard *Guard) bool { return guard.By == webhook })
	})
}

// Steps returns the steps that the backend waits for.
func (b *Backend) Steps() []*Step {
	if b.Pending == nil {
		return nil
	}
	var steps []*Step
	for _, prerequisite := range slices.Concat(b.Prerequisites...) {
		if prerequisite.Step != nil && !slices.Contains(steps, prerequisite.Step) {
			steps = append(steps, prerequisite.Step)
		}
	}
	return steps
}

// LastingFault returns the rule by which a step is refused in any order, or nothing.
func (s *Step) LastingFault() ruleid.ID {
	if s.Verdict.Refused || s.Misspells != nil || !s.unservedRule().IsZero() || s.Conflict != nil {
		return s.Rule
	}
	for _, gap := range s.Gaps {
		if gap.Standing == Missing && isCertain(gap.Doubts) && gap.Effect == cluster.RefusesObject {
			return gap.Rule
		}
	}
	for _, call := range s.Calls {
		if call.Obstacle == Broken && isCertain(call.Doubts) {
			return ruleid.WebhookBackend
		}
	}
	for _, denial := range s.Denials {
		if denial.Of == "" && !denial.Advises {
			return denial.Rule
		}
	}
	return ruleid.ID{}
}
