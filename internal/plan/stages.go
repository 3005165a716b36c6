package plan

import (
	"context"
	"fmt"
	"slices"

	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/rehearsal"
)

// stage is objects that one kubectl command applies, and what to wait for after it.
type stage struct {
	steps   []*rehearsal.Step
	awaited []*cluster.Item
}

// stager finds the earliest stage of each step.
type stager struct {
	ctx    context.Context
	levels map[*rehearsal.Step]int
	// ordered has each step after its preconditions, and otherwise in the run's order.
	ordered []*rehearsal.Step
	path    []*rehearsal.Step
}

// stagesOf returns the fewest stages in which a run applies at the first try.
func stagesOf(ctx context.Context, run *rehearsal.Run) ([]stage, error) {
	s := &stager{ctx: ctx, levels: map[*rehearsal.Step]int{}}
	for _, step := range run.Steps {
		if err := s.place(step); err != nil {
			return nil, err
		}
	}
	var stages []stage
	// A webhook goes last in its stage, so that it never meets an object before its backend is awaited.
	for _, webhooks := range []bool{false, true} {
		for _, step := range s.ordered {
			level := s.levels[step]
			for len(stages) <= level {
				stages = append(stages, stage{})
			}
			if step.Item.Is(cluster.KindMutatingWebhooks, cluster.KindValidatingWebhooks) == webhooks {
				stages[level].steps = append(stages[level].steps, step)
			}
		}
	}
	s.addWaits(run, stages)
	return stages, nil
}

func (s *stager) place(step *rehearsal.Step) error {
	if _, placed := s.levels[step]; placed {
		return nil
	}
	if at := slices.Index(s.path, step); at >= 0 {
		refusal := &Refusal{Reason: "no order can work, because each of these must come after the next"}
		for _, member := range append(s.path[at:], step) {
			refusal.Details = append(refusal.Details, fmt.Sprintf("%s: %s", member.Object.Locate(nil).Key, member.Item.ID))
		}
		return refusal
	}
	s.path = append(s.path, step)
	level := 0
	for _, before := range step.Preconditions(s.ctx) {
		if err := s.place(before.Step); err != nil {
			return err
		}
		if level = max(level, s.levels[before.Step]); before.Settles {
			level = max(level, s.levels[before.Step]+1)
		}
	}
	s.path = s.path[:len(s.path)-1]
	s.levels[step], s.ordered = level, append(s.ordered, step)
	return nil
}

// addWaits awaits each CRD and each backend after the stage that completes it, but for the last stage.
func (s *stager) addWaits(run *rehearsal.Run, stages []stage) {
	await := func(level int, item *cluster.Item) {
		if level < len(stages)-1 && !slices.Contains(stages[level].awaited, item) {
			stages[level].awaited = append(stages[level].awaited, item)
		}
	}
	for _, step := range run.Steps {
		if step.Item.Is(cluster.KindDefinition) {
			await(s.levels[step], step.Item)
		}
	}
	for _, webhook := range run.Webhooks {
		steps := webhook.Backend.Steps()
		if len(steps) == 0 || !webhook.FailsClosed() {
			continue
		}
		level := 0
		for _, step := range steps {
			level = max(level, s.levels[step])
		}
		// A backend that writes its own rules or certificates needs its registration to become ready.
		if webhook.Source.Step != nil && !run.IsInCycle(webhook) {
			level = max(level, s.levels[webhook.Source.Step])
		}
		for _, workload := range webhook.Backend.Workloads {
			await(level, workload)
		}
		if webhook.Source.Item.Is(cluster.KindAPIService) {
			await(level, webhook.Source.Item)
		}
	}
}
