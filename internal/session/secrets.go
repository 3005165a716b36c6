package session

import (
	"github.com/slipway-lint/slipway/internal/bundle"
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
