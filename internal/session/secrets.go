package session

import (
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/secret"
)

// maskOf returns the mask of all that a tree was made of.
func (s *Session) maskOf(tree *bundle.Tree) *secret.Mask {
	settings := s.Settings
	return secret.NewMask(func() secret.Input {
		input := tree.SecretInput()
		for _, b := range tree.Bundles {
			input.Set = append(input.Set, settings.For(b.Path).Set...)
		}
		return input
	})
}

// maskOfChanged returns the mask of the bundles of the base that are not as they were, or nil if there is no base.
func (s *Session) maskOfChanged(before *bundle.Tree, rehearsed *rehearsal.Rehearsal) *secret.Mask {
	if before == nil {
		return nil
	}
	isUnchanged := map[*bundle.Bundle]bool{}
	for _, run := range rehearsed.Runs {
		isUnchanged[run.Previous] = !run.IsChanged()
	}
	changed := *before
	changed.Bundles = slices.DeleteFunc(slices.Clone(before.Bundles), func(b *bundle.Bundle) bool { return isUnchanged[b] || !b.IsDeployed() })
	return s.maskOf(&changed)
}
