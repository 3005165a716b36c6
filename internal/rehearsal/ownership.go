package rehearsal

import (
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// Conflict is an object that exists already, under an applier that will not update it.
type Conflict struct {
	// With is nil for an object that Kubernetes creates itself.
	With *cluster.Item
	// Release is the Helm release that owns it, if another one does.
	Release string
	Certain bool
}

func (s *Step) checkOwnership() {
	r := s.Run
	if s.Conflict = s.heldByOthers(); s.Conflict != nil {
		s.failsEarly = true
	} else if r.applier.createsOnly && s.Object.Name() != "" {
		answer := r.find(s.Index, s.Item.ID, func(source Source) bool { return source.Made == nil })
		switch {
		case answer.State == Met && answer.Source.Timing == Own:
			s.hinder(ruleid.DuplicateObject, true)
		case answer.State == Met || cluster.IsBuiltIn(s.Item.ID):
			s.Conflict = &Conflict{With: answer.Source.Item, Certain: true}
		}
	}
	if s.Conflict != nil {
		s.hinder(ruleid.AlreadyExists, s.Conflict.Certain)
	}
}

// heldByOthers returns the conflict of a chart's object with one that is not the release's own.
// Flux's HelmReleases take such objects over.
func (s *Step) heldByOthers() *Conflict {
	found := s.Run.Bundle
	if s.Existing == nil || found.Applier != bundle.Helm && found.Applier != bundle.Helm3 || found.Sync != nil ||
		s.sending.recreates || s.sending.skipsExisting || s.Run.ownsInHelm(s.Existing.Object) {
		return nil
	}
	owner := s.Existing.Object.Annotation(helmReleaseAnnotation)
	// The release's name may be a guess, so another name alone proves nothing.
	return &Conflict{With: s.Existing, Release: owner, Certain: owner == "" || found.Release != nil && found.Release.Named}
}
