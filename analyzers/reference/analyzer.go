// Package reference holds the reference rules.
package reference

import "github.com/slipway-lint/slipway/analyzers"

// Analyzer reports the reference rules.
var Analyzer = &analyzers.Analyzer{Name: "reference", Run: run}

func run(*analyzers.Pass) error { return nil }
