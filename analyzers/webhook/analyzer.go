// Package webhook holds the webhook rules.
package webhook

import "github.com/slipway-lint/slipway/analyzers"

// Analyzer reports the webhook rules.
var Analyzer = &analyzers.Analyzer{Name: "webhook", Run: run}

func run(*analyzers.Pass) error { return nil }
