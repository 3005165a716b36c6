package rehearsal

import (
	"context"
	"slices"

	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
)

// Moment is when a cycle closes.
type Moment int

const (
	// Install is this apply.
	Install Moment = iota
	// Restart is when every pod of the backends is gone at once.
	Restart
	// Reinstall is an apply after the backend's namespace was deleted, and the webhook stayed.
	Reinstall
)

// Cycle is a loop of fail-closed webhooks, each guarding what the backend of the one before needs.
type Cycle struct {
	Moment Moment
	Guards []*Guard
}

// Guard is one edge of a cycle: the backend of Hook needs a write that By must admit.
type Guard struct {
	Hook, By *Hook
	// Guarded are all such writes, the plainest first.
	Guarded []*Prerequisite
	// RulesInferred is true when By has no rules yet, and its backend will fill them in.
	RulesInferred bool
}

type guardedWrite struct {
	*Prerequisite
	by            *Hook
	match         admission.Match
	rulesInferred bool
	// lifted is true when the run replaces the webhook by one that lets the write pass at the next try.
	lifted bool
}

type inferredHook struct {
	*Hook
	rules *admission.Webhook
}

func (r *Run) findCycles(ctx context.Context) {
	hooks := slices.DeleteFunc(slices.Clone(r.Hooks), func(hook *Hook) bool {
		return hook.Webhook == nil || !hook.FailsClosed() || len(hook.Backend.Prerequisites) == 0
	})
	if !slices.ContainsFunc(hooks, r.touches) {
		return
	}
	inferred := r.inferRules(hooks)
	writes := map[*Hook][][]guardedWrite{}
	for _, hook := range hooks {
		for _, prerequisites := range hook.Backend.Prerequisites {
			writes[hook] = append(writes[hook], r.guardedWrites(ctx, prerequisites, inferred))
		}
	}
	// One finding for each webhook is enough, at the first moment that it is in a cycle.
	covered := map[string]bool{}
	for _, moment := range []Moment{Install, Restart, Reinstall} {
		guards := map[*Hook][]*Guard{}
		for _, hook := range hooks {
			guards[hook] = guardsAt(moment, hook, writes[hook])
		}
		for _, hook := range hooks {
			if cycle := loopThrough(hook, guards); cycle != nil {
				hook.Deadlocked = hook.Deadlocked || moment == Install
				r.addCycle(&Cycle{moment, cycle}, covered)
			}
		}
		if moment == Install {
			r.spreadDeadlock(hooks, guards)
		}
	}
}

// touches reports whether the run applies a webhook, or any of its backend.
func (r *Run) touches(hook *Hook) bool {
	return hook.Source.Timing == Own || hook.Backend.Pending != nil ||
		slices.ContainsFunc(hook.Backend.workloadSteps, func(s *Step) bool { return s != nil && s.Run == r })
}

func (h *Hook) key() string { return h.Source.Item.String() + " " + h.Name }

func (r *Run) addCycle(cycle *Cycle, covered map[string]bool) {
	first := cycle.Guards[0].Hook
	isOurs := func(guard *Guard) bool { return r.touches(guard.Hook) }
	if covered[first.key()] || cycle.Moment != Install && !slices.ContainsFunc(cycle.Guards, isOurs) {
		return
	}
	for _, guard := range cycle.Guards {
		covered[guard.Hook.key()] = true
	}
	r.Cycles = append(r.Cycles, cycle)
}

// inferRules finds the webhooks that ship without rules, and whose backends may write them.
func (r *Run) inferRules(hooks []*Hook) *admission.Index[inferredHook] {
	var index admission.Index[inferredHook]
	for _, hook := range hooks {
		if hook.Webhook.HasRules() {
			continue
		}
		fillsIn := func(workload *cluster.Item) bool { return r.Allows(workload, hook.Source.Item.ID, "update", "patch") }
		if rules := hook.Webhook.Inferred(); rules != nil && slices.ContainsFunc(hook.Backend.Workloads, fillsIn) {
			index.Add(rules.Filter, inferredHook{hook, rules})
		}
	}
	return &index
}

func (r *Run) guardedWrites(ctx context.Context, prerequisites []*Prerequisite, inferred *admission.Index[inferredHook]) []guardedWrite {
	var writes []guardedWrite
	for _, prerequisite := range prerequisites {
		stays := map[string]bool{}
		for _, hook := range slices.Backward(r.webhooks.Candidates(prerequisite.request)) {
			if !hook.FailsClosed() {
				continue
			}
			if match := hook.Webhook.Takes(ctx, prerequisite.request); match != admission.No {
				stays[hook.key()] = stays[hook.key()] || hook.IsCurrent()
				writes = append(writes, guardedWrite{Prerequisite: prerequisite, by: hook, match: match, lifted: !stays[hook.key()] && r.GoesOn()})
			}
		}
		for _, hook := range inferred.Candidates(prerequisite.request) {
			if hook.rules.Takes(ctx, prerequisite.request) != admission.No {
				writes = append(writes, guardedWrite{Prerequisite: prerequisite, by: hook.Hook, match: admission.Maybe, rulesInferred: true})
			}
		}
	}
	return writes
}

// happensAt reports whether the write is made, and sent to the guarding webhook, at a moment.
func (w guardedWrite) happensAt(moment Moment, hook *Hook) bool {
	switch moment {
	case Install:
		return w.Step != nil && w.Step.Run == hook.run && !hook.Backend.Running && !w.Inferred && !w.lifted &&
			w.match == admission.Yes && w.by.isActiveAt(w.Step)
	case Restart:
		return w.Recurs && w.by.IsCurrent()
	default:
		namespace := hook.Service.Namespace
		return w.by.IsCurrent() && w.request.Namespace == namespace && w.by.Service.Namespace == namespace &&
			!cluster.IsBuiltIn(cluster.NamespaceID(namespace))
	}
}

// guardsAt returns the webhooks that hold back every workload behind a hook.
func guardsAt(moment Moment, hook *Hook, writesByWorkload [][]guardedWrite) []*Guard {
	var guards []*Guard
	for _, write := range writesByWorkload[0] {
		holdsBack := func(other guardedWrite) bool { return other.by == write.by && other.happensAt(moment, hook) }
		if !write.happensAt(moment, hook) ||
			slices.ContainsFunc(writesByWorkload[1:], func(writes []guardedWrite) bool { return !slices.ContainsFunc(writes, holdsBack) }) {
			continue
		}
		at := slices.IndexFunc(guards, func(guard *Guard) bool { return guard.By == write.by })
		if at < 0 {
			at, guards = len(guards), append(guards, &Guard{Hook: hook, By: write.by, RulesInferred: write.rulesInferred})
		}
		guards[at].Guarded = append(guards[at].Guarded, write.Prerequisite)
	}
	return guards
}

func loopThrough(start *Hook, guards map[*Hook][]*Guard) []*Guard {
	loop := shortestLoop(start, func(hook *Hook) []*Hook {
		var next []*Hook
		for _, guard := range guards[hook] {
			next = append(next, guard.By)
		}
		return next
	})
	var edges []*Guard
	for i, hook := range loop {
		at := slices.IndexFunc(guards[hook], func(guard *Guard) bool { return guard.By == loop[(i+1)%len(loop)] })
		edges = append(edges, guards[hook][at])
	}
	return edges
}

// spreadDeadlock marks the webhooks whose backends wait for one that is deadlocked.
func (r *Run) spreadDeadlock(hooks []*Hook, guards map[*Hook][]*Guard) {
	for spreading := true; spreading; {
		spreading = false
		for _, hook := range hooks {
			if !hook.Deadlocked && slices.ContainsFunc(guards[hook], func(guard *Guard) bool { return guard.By.Deadlocked }) {
				hook.Deadlocked, spreading = true, true
			}
		}
	}
	for _, hook := range hooks {
		if hook.Deadlocked && hook.Source.Timing == Own {
			r.rehearsal.deadlocked[hook.Webhook] = true
		}
	}
}

// Links spells the cycle out, from its first webhook round to that webhook again.
func (c *Cycle) Links() []finding.Link {
	var links []finding.Link
	for _, guard := range c.Guards {
		guarded := guard.Guarded[0]
		closing := Link{guarded.Name(), "must be admitted by", guard.By.Name, guard.By.Source.Item, guard.By.Webhook.Entry.Get("rules")}
		if guard.RulesInferred {
			closing.Relation = "is inferred to pass through"
		}
		for _, link := range append(slices.Clip(guarded.Chain), closing) {
			links = append(links, finding.Link{From: link.From, Relation: link.Relation, To: link.To, At: link.Item.Position(link.Field.Path())})
		}
	}
	return links
}
