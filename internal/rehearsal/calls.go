package rehearsal

import (
	"cmp"
	"context"
	"slices"

	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/cluster"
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
	Hook     *Hook
	Obstacle Obstacle
	// Pending is the last step that the backend waits for.
	Pending *Step
	Certain bool
}

func (s *Step) callHooks(ctx context.Context) {
	if s.Item.Custom {
		if hook := s.ownerHook(); hook != nil {
			if call, fails := s.call(hook); fails {
				s.addCall(call)
			}
		}
	}
	if s.Run.webhooks.Empty() {
		return
	}
	if request := s.request(); request != nil {
		for _, call := range s.failedCalls(ctx, request) {
			s.addCall(call)
		}
	}
	if s.Item.Pods == nil || s.Item.Pods.Count == 0 {
		return
	}
	// Controllers retry, so only a backend that never answers matters to them.
	for _, request := range s.Run.podRequests(s.Item, s) {
		for _, call := range s.failedCalls(ctx, request) {
			if call.Obstacle == Broken && !slices.Contains(call.Hook.Hits[max(len(call.Hook.Hits)-1, 0):], s) {
				call.Hook.Hits = append(call.Hook.Hits, s)
			}
		}
	}
}

// ownerHook returns the backend that converts or serves a custom resource's kind, or nil.
func (s *Step) ownerHook() *Hook {
	gvk, owner := s.Object.GVK(), s.definition
	if owner == nil {
		owner = s.Run.find(len(s.Run.Steps), cluster.APIID(gvk.GroupVersion()), nil).Source.Item
	} else if !cluster.Serves(owner.Object, gvk.Version) {
		return nil
	}
	if owner == nil || s.Run.sourceOf(cluster.Supply{Item: owner}).Timing > Before {
		return nil
	}
	hook := s.Run.callee(owner)
	if hook != nil && owner == s.definition && cluster.IsStored(owner.Object, gvk.Version) && hook.Backend.Fault != BadCertificates {
		return nil
	}
	return hook
}

func (s *Step) failedCalls(ctx context.Context, request *admission.Request) []Call {
	var calls []Call
	for _, hook := range s.Run.webhooks.Candidates(request) {
		if !hook.FailsClosed() || !hook.isActiveAt(s) {
			continue
		}
		call, fails := s.call(hook)
		if !fails {
			continue
		}
		if match := hook.Webhook.Takes(ctx, request); match != admission.No {
			call.Certain = call.Certain && match == admission.Yes
			calls = append(calls, call)
		}
	}
	return calls
}

// call reports whether a hook's backend fails to answer at this step, and why.
func (s *Step) call(hook *Hook) (Call, bool) {
	backend, known := hook.Backend, s.Run.Target.Known
	call := Call{Hook: hook, Pending: backend.Pending}
	switch {
	case backend.Fault != Sound:
		call.Obstacle, call.Certain = Broken, backend.Certain
	case hook.Deadlocked:
		call.Obstacle, call.Certain = Deadlock, known
	case backend.Pending == nil:
		return call, false
	case !backend.Pending.Precedes(s):
		call.Obstacle, call.Certain = NotApplied, known
	case backend.Running || backend.isAwaitedBefore(s):
		return call, false
	default:
		call.Obstacle = Starting
	}
	return call, true
}

func (s *Step) addCall(call Call) {
	s.Calls, call.Hook.Hits = append(s.Calls, call), append(call.Hook.Hits, s)
	rule := map[Obstacle]ruleid.ID{Broken: ruleid.WebhookBackend, Deadlock: ruleid.WebhookCycle}[call.Obstacle]
	s.hinder(cmp.Or(rule, ruleid.WebhookOrder), call.Certain)
}
