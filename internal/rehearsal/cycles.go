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

// Guard is one edge of a cycle: the backend of Webhook needs a write that By must admit.
type Guard struct {
	Webhook, By *Webhook
	// Guarded are all such writes, the plainest first.
	Guarded []*Prerequisite
	// RulesInferred is true when By has no rules yet, and its backend will fill them in.
	RulesInferred bool
}

type guardedWrite struct {
	*Prerequisite
	by            *Webhook
	match         admission.Match
	rulesInferred bool
	// lifted is true when the run replaces the webhook by one that lets the write pass at the next try.
	lifted bool
}

type inferredWebhook struct {
	*Webhook
	rules *admission.Webhook
}

func (r *Run) findCycles(ctx context.Context) {
	webhooks := slices.DeleteFunc(slices.Clone(r.Webhooks), func(webhook *Webhook) bool {
		return webhook.Admission == nil || !webhook.FailsClosed() || len(webhook.Backend.Prerequisites) == 0
	})
	if !slices.ContainsFunc(webhooks, r.touches) {
		return
	}
	inferred := r.inferRules(webhooks)
	writes := map[*Webhook][][]guardedWrite{}
	for _, webhook := range webhooks {
		for _, prerequisites := range webhook.Backend.Prerequisites {
			writes[webhook] = append(writes[webhook], r.guardedWrites(ctx, prerequisites, inferred))
		}
	}
	// One finding for each webhook is enough, at the first moment that it is in a cycle.
	covered := map[string]bool{}
	for _, moment := range []Moment{Install, Restart, Reinstall} {
		guards := map[*Webhook][]*Guard{}
		for _, webhook := range webhooks {
			guards[webhook] = guardsAt(moment, webhook, writes[webhook])
		}
		for _, webhook := range webhooks {
			if cycle := loopThrough(webhook, guards); cycle != nil {
				webhook.Deadlocked = webhook.Deadlocked || moment == Install
				r.addCycle(&Cycle{moment, cycle}, covered)
			}
		}
		if moment == Install {
			r.spreadDeadlock(webhooks, guards)
		}
	}
}

// touches reports whether the run applies a webhook, or any of its backend.
func (r *Run) touches(webhook *Webhook) bool {
	return webhook.Source.Timing == Own || webhook.Backend.Pending != nil ||
		slices.ContainsFunc(webhook.Backend.workloadSteps, func(s *Step) bool { return s != nil && s.Run == r })
}

func (w *Webhook) key() string { return w.Source.Item.String() + " " + w.Name }

func (r *Run) addCycle(cycle *Cycle, covered map[string]bool) {
	first := cycle.Guards[0].Webhook
	isOurs := func(guard *Guard) bool { return r.touches(guard.Webhook) }
	if covered[first.key()] || cycle.Moment != Install && !slices.ContainsFunc(cycle.Guards, isOurs) {
		return
	}
	for _, guard := range cycle.Guards {
		covered[guard.Webhook.key()] = true
	}
	r.Cycles = append(r.Cycles, cycle)
}

// inferRules finds the webhooks that ship without rules, and whose backends may write them.
func (r *Run) inferRules(webhooks []*Webhook) *admission.Index[inferredWebhook] {
	var index admission.Index[inferredWebhook]
	for _, webhook := range webhooks {
		if webhook.Admission.HasRules() {
			continue
		}
		fillsIn := func(workload *cluster.Item) bool {
			return r.Allows(workload, webhook.Source.Item.ID, "update", "patch")
		}
		if rules := webhook.Admission.Inferred(); rules != nil && slices.ContainsFunc(webhook.Backend.Workloads, fillsIn) {
			index.Add(rules.Filter, inferredWebhook{webhook, rules})
		}
	}
	return &index
}

func (r *Run) guardedWrites(ctx context.Context, prerequisites []*Prerequisite, inferred *admission.Index[inferredWebhook]) []guardedWrite {
	var writes []guardedWrite
	for _, prerequisite := range prerequisites {
		stays := map[string]bool{}
		for _, webhook := range slices.Backward(r.admitters.Candidates(prerequisite.request)) {
			if !webhook.FailsClosed() {
				continue
			}
			if match := webhook.Admission.Takes(ctx, prerequisite.request); match != admission.No {
				stays[webhook.key()] = stays[webhook.key()] || webhook.IsCurrent()
				writes = append(writes, guardedWrite{Prerequisite: prerequisite, by: webhook, match: match, lifted: !stays[webhook.key()] && r.GoesOn()})
			}
		}
		for _, webhook := range inferred.Candidates(prerequisite.request) {
			if webhook.rules.Takes(ctx, prerequisite.request) != admission.No {
				writes = append(writes, guardedWrite{Prerequisite: prerequisite, by: webhook.Webhook, match: admission.Maybe, rulesInferred: true})
			}
		}
	}
	return writes
}

// happensAt reports whether the write is made, and sent to the guarding webhook, at a moment.
func (w guardedWrite) happensAt(moment Moment, webhook *Webhook) bool {
	switch moment {
	case Install:
		return w.Step != nil && w.Step.Run == webhook.run && !webhook.Backend.Running && !w.Inferred && !w.lifted &&
			w.match == admission.Yes && w.by.isActiveAt(w.Step)
	case Restart:
		return w.Recurs && w.by.IsCurrent()
	default:
		namespace := webhook.Service.Namespace
		return w.by.IsCurrent() && w.request.Namespace == namespace && w.by.Service.Namespace == namespace &&
			!cluster.IsBuiltIn(cluster.NamespaceID(namespace))
	}
}

// guardsAt returns the webhooks that hold back every workload behind a webhook.
func guardsAt(moment Moment, webhook *Webhook, writesByWorkload [][]guardedWrite) []*Guard {
	var guards []*Guard
	for _, write := range writesByWorkload[0] {
		holdsBack := func(other guardedWrite) bool { return other.by == write.by && other.happensAt(moment, webhook) }
		if !write.happensAt(moment, webhook) ||
			slices.ContainsFunc(writesByWorkload[1:], func(writes []guardedWrite) bool { return !slices.ContainsFunc(writes, holdsBack) }) {
			continue
		}
		at := slices.IndexFunc(guards, func(guard *Guard) bool { return guard.By == write.by })
		if at < 0 {
			at, guards = len(guards), append(guards, &Guard{Webhook: webhook, By: write.by, RulesInferred: write.rulesInferred})
		}
		guards[at].Guarded = append(guards[at].Guarded, write.Prerequisite)
	}
	return guards
}

func loopThrough(start *Webhook, guards map[*Webhook][]*Guard) []*Guard {
	loop := shortestLoop(start, func(webhook *Webhook) []*Webhook {
		var next []*Webhook
		for _, guard := range guards[webhook] {
			next = append(next, guard.By)
		}
		return next
	})
	var edges []*Guard
	for i, webhook := range loop {
		at := slices.IndexFunc(guards[webhook], func(guard *Guard) bool { return guard.By == loop[(i+1)%len(loop)] })
		edges = append(edges, guards[webhook][at])
	}
	return edges
}

// spreadDeadlock marks the webhooks whose backends wait for one that is deadlocked.
func (r *Run) spreadDeadlock(webhooks []*Webhook, guards map[*Webhook][]*Guard) {
	for spreading := true; spreading; {
		spreading = false
		for _, webhook := range webhooks {
			if !webhook.Deadlocked && slices.ContainsFunc(guards[webhook], func(guard *Guard) bool { return guard.By.Deadlocked }) {
				webhook.Deadlocked, spreading = true, true
			}
		}
	}
	for _, webhook := range webhooks {
		if webhook.Deadlocked && webhook.Source.Timing == Own {
			r.rehearsal.deadlocked[webhook.Admission] = true
		}
	}
}

// Links spells the cycle out, from its first webhook round to that webhook again.
func (c *Cycle) Links() []finding.Link {
	var links []finding.Link
	for _, guard := range c.Guards {
		guarded := guard.Guarded[0]
		closing := Link{guarded.Name(), "must be admitted by", guard.By.Name, guard.By.Source.Item, guard.By.Admission.Entry.Get("rules")}
		if guard.RulesInferred {
			closing.Relation = "is inferred to pass through"
		}
		for _, link := range append(slices.Clip(guarded.Chain), closing) {
			links = append(links, finding.Link{From: link.From, Relation: link.Relation, To: link.To, At: link.Item.Position(link.Field.Path())})
		}
	}
	return links
}
