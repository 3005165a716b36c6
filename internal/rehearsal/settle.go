package rehearsal

import (
	"github.com/slipway-lint/slipway/internal/applier"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// halt is a failure, and the steps that it keeps the applier from sending.
type halt struct {
	setback
	at    *Step
	stops func(*Step) bool
}

// settle turns the outcomes of a run that went on to its end into those of its applier.
func (r *Run) settle() {
	var sure, possible *halt
	for _, found := range r.halts() {
		if isCertain(found.doubts) && sure == nil {
			sure, r.Stop = found, found.at
		} else if !isCertain(found.doubts) && possible == nil {
			possible = found
		}
	}
	for _, step := range r.Steps {
		switch {
		case step.Skipped:
		case sure != nil && sure.stops(step):
			step.withhold(sure.rule)
		case possible != nil && possible.stops(step):
			step.hinder(possible.rule, possible.doubts)
		}
	}
}

// halts returns the failures that stop the applier, in the order that it meets them.
func (r *Run) halts() []*halt {
	if r.applier.Stop == applier.Never {
		return nil
	}
	var early, rest []*halt
	if cause := r.inheritedStop(); cause != nil {
		early = append(early, &halt{setback{rule: cause.failure().rule}, cause, func(*Step) bool { return true }})
	}
	for _, step := range r.Steps {
		failure := step.failure()
		switch {
		case failure.rule.IsZero():
		case step.failsEarly && r.applier.ChecksFirst && !step.Unchecked:
			early = append(early, &halt{failure, step, func(s *Step) bool { return !s.failsEarly && !s.SkipsExisting }})
		default:
			rest = append(rest, &halt{failure, step, func(s *Step) bool { return stops(r.applier.Stop, step, s) }})
		}
	}
	return append(early, rest...)
}

// Failure returns the rule that names why a step stops its applier.
func (s *Step) Failure() ruleid.ID { return s.failure().rule }

func (s *Step) failure() setback {
	failure := s.stall
	if s.Outcome != Applied && !s.Rule.IsZero() {
		failure.raise(s.Rule, s.Doubts)
	}
	return failure
}

func stops(policy applier.StopPolicy, failed, other *Step) bool {
	switch {
	case policy == applier.AtOnce:
		return other.Index > failed.Index
	case policy == applier.BeforePhase && other.Phase == failed.Phase:
		return failed.Outcome != Applied && other != failed && other.Outcome != Refused
	default:
		return other.Phase.Number > failed.Phase.Number
	}
}

// inheritedStop returns the step of an earlier run that keeps this one from starting.
func (r *Run) inheritedStop() *Step {
	for _, dependency := range r.DependsOn {
		if dependency != nil && dependency.Stop != nil {
			return dependency.Stop
		}
	}
	if r.applier.StopsLaterPaths && r.Bundle.Stage > 0 {
		for _, other := range r.rehearsal.runs {
			if other.Stop != nil && r.Follows(other) {
				return other.Stop
			}
		}
	}
	return nil
}
