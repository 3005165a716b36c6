package rehearsal

import (
	"github.com/slipway-lint/slipway/internal/applier"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// Conflict is an object that exists already, under an applier that will not update it.
type Conflict struct {
	// With is nil for an object that Kubernetes creates itself.
	With *cluster.Item
	applier.Foreign
}

func (s *Step) checkOwnership() {
	r := s.Run
	if s.Foreign != nil {
		s.Conflict, s.failsEarly = &Conflict{s.Existing, *s.Foreign}, true
	} else if r.applier.CreatesOnly && s.Object.Name() != "" {
		answer := r.find(s.Index, s.Item.ID, func(source Source) bool { return source.Made == nil })
		switch {
		case s.Stands():
			s.Conflict = &Conflict{}
		case answer.Standing == Met && answer.Source.Timing == Own:
			s.hinder(ruleid.DuplicateObject, nil)
		case answer.Standing == Met || cluster.IsBuiltIn(s.Item.ID):
			s.Conflict = &Conflict{With: answer.Source.Item}
		}
	}
	if s.Conflict != nil {
		s.hinder(ruleid.AlreadyExists, s.Conflict.Doubts)
	} else {
		s.checkOtherOwners()
	}
}
