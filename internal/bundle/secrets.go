package bundle

import "github.com/slipway-lint/slipway/internal/secret"

// SecretInput returns the files and objects in which the tree's secret values are to be found.
func (t *Tree) SecretInput() secret.Input {
	input := secret.Input{Files: t.Sources}
	for _, b := range t.Bundles {
		input.Bundles = append(input.Bundles, secret.Bundle{Inputs: b.Inputs, Objects: b.Objects})
	}
	return input
}
