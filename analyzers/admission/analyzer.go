// Package admission holds the admission rules.
package admission

import "github.com/slipway-lint/slipway/analyzers"

// Analyzer reports the admission rules.
var Analyzer = &analyzers.Analyzer{Name: "admission", Run: run}

func run(*analyzers.Pass) error { return nil }
