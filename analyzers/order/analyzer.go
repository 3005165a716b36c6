// Package order holds the order rules.
package order

import "github.com/slipway-lint/slipway/analyzers"

// Analyzer reports the order rules.
var Analyzer = &analyzers.Analyzer{Name: "order", Run: run}

func run(*analyzers.Pass) error { return nil }
