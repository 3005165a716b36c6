// Package lifecycle holds the lifecycle rules.
package lifecycle

import "github.com/slipway-lint/slipway/analyzers"

// Analyzer reports the lifecycle rules.
var Analyzer = &analyzers.Analyzer{Name: "lifecycle", Run: run}

func run(*analyzers.Pass) error { return nil }
