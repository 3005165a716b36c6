// Package all lists the built-in analyzers that are written in Go.
package all

import (
	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/analyzers/admission"
	"github.com/slipway-lint/slipway/analyzers/api"
	"github.com/slipway-lint/slipway/analyzers/input"
	"github.com/slipway-lint/slipway/analyzers/lifecycle"
	"github.com/slipway-lint/slipway/analyzers/object"
	"github.com/slipway-lint/slipway/analyzers/order"
	"github.com/slipway-lint/slipway/analyzers/reference"
	"github.com/slipway-lint/slipway/analyzers/webhook"
)

// Analyzers returns them, in the order of the rule reference.
func Analyzers() []*analyzers.Analyzer {
	return []*analyzers.Analyzer{
		input.Analyzer, api.Analyzer, object.Analyzer, order.Analyzer,
		webhook.Analyzer, reference.Analyzer, admission.Analyzer, lifecycle.Analyzer,
	}
}
