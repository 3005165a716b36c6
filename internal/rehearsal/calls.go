package rehearsal

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// Obstacle is why a backend does not answer.
type Obstacle int

// The obstacles.
const (
	// Broken means that the backend has a fault.
	Broken Obstacle = iota + 1
	Deadlock
	// NotApplied means that a part of the backend is applied only later.
	NotApplied
	// Starting means that all of the backend is applied, and its pods take time.
	Starting
)

// Call is a request that goes to a backend which does not answer.
type Call struct {
	Webhook  *Webhook
	Obstacle Obstacle
	// Pending is the last step that the backend waits for.
	Pending *Step
	Doubts  finding.Doubts
}

func (s *Step) callWebhooks(ctx context.Context) {
	if s.Item.Custom {
		if webhook := s.ownerWebhook(); webhook != nil {
			if call, fails := s.call(webhook); fails {
				s.addCall(call)
			}
		}
	}
	if s.Run.admitters.Empty() {
		return
	}
	if request := s.request(); request != nil {
		for call := range s.failedCalls(ctx, request, s.isNews) {
			s.addCall(call)
		}
	}
	if s.Item.Pods == nil || s.Item.Pods.Count == 0 {
		return
	}
	// Controllers retry, so only a backend that never answers matters to them.
	for _, request := range s.Run.podRequests(s.Item, s) {
		for call := range s.failedCalls(ctx, request, func(call Call) bool { return call.Obstacle == Broken }) {
			if !slices.Contains(call.Webhook.Hits[max(len(call.Webhook.Hits)-1, 0):], s) {
				call.Webhook.Hits = append(call.Webhook.Hits, s)
			}
		}
	}
}

// ownerWebhook returns the backend that converts or serves a custom resource's kind, or nil.
func (s *Step) ownerWebhook() *Webhook {
	gvk, owner := s.Object.GVK(), s.definition
	if owner == nil {
		owner = s.Run.find(len(s.Run.Steps), cluster.APIID(gvk.GroupVersion()), nil).Source.Item
	} else if !cluster.Serves(owner.Object, gvk.Version) {
		return nil
	}
	if owner == nil || s.Run.sourceOf(cluster.Supply{Item: owner}).Timing > Before {
		return nil
	}
	webhook := s.Run.callee(owner)
	if webhook != nil && owner == s.definition && cluster.IsStored(owner.Object, gvk.Version) && webhook.Backend.Fault != BadCertificates {
		return nil
	}
	return webhook
}

// mostCalls is how many failing webhooks are noted for one object, and objects for one webhook, once the other has as many.
const mostCalls = 5

// isNews is false for a call whose object and whose webhook are both known to fail often enough.
func (s *Step) isNews(call Call) bool {
	return len(s.Calls) < mostCalls || len(call.Webhook.Hits) < mostCalls || s.Outcome != Refused && isCertain(call.Doubts)
}

// failedCalls yields those of the wanted calls that a request makes to backends which do not answer.
func (s *Step) failedCalls(ctx context.Context, request *admission.Request, wanted func(Call) bool) iter.Seq[Call] {
	return func(yield func(Call) bool) {
		for _, webhook := range s.Run.admitters.Candidates(request) {
			if !webhook.FailsClosed() || !webhook.isActiveAt(s) {
				continue
			}
			call, fails := s.call(webhook)
			if !fails || !wanted(call) {
				continue
			}
			match := webhook.Admission.Takes(ctx, request)
			if match == admission.Maybe {
				call.Doubts = call.Doubts.With(finding.UnknownValue, "only the live request can tell whether the webhook takes it")
			}
			if match != admission.No && !yield(call) {
				return
			}
		}
	}
}

// call reports whether a webhook's backend fails to answer at this step, and why.
func (s *Step) call(webhook *Webhook) (Call, bool) {
	backend := webhook.Backend
	call := Call{Webhook: webhook, Pending: backend.Pending}
	switch {
	case backend.Fault != Sound:
		call.Obstacle, call.Doubts = Broken, backend.Doubts
	case webhook.Deadlocked:
		call.Obstacle, call.Doubts = Deadlock, s.Run.ClusterDoubts()
	case backend.Pending == nil:
		return call, false
	case !backend.Pending.Precedes(s):
		call.Obstacle, call.Doubts = NotApplied, s.Run.ClusterDoubts()
	case backend.Running || backend.isAwaitedBefore(s):
		return call, false
	default:
		call.Obstacle, call.Doubts = Starting, s.Run.ClusterDoubts().With(finding.Race, "the backend may be ready in time")
	}
	return call, true
}

func (s *Step) addCall(call Call) {
	call.Doubts = call.Doubts.And(s.webhookOrderDoubts(call.Webhook))
	s.Calls, call.Webhook.Hits = append(s.Calls, call), append(call.Webhook.Hits, s)
	rule := map[Obstacle]ruleid.ID{Broken: ruleid.WebhookBackend, Deadlock: ruleid.WebhookCycle}[call.Obstacle]
	s.hinder(cmp.Or(rule, ruleid.WebhookOrder), call.Doubts)
}
