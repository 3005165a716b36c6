// Package api holds the api rules.
package api

import "github.com/slipway-lint/slipway/analyzers"

// Analyzer reports the api rules.
var Analyzer = &analyzers.Analyzer{Name: "api", Run: run}

func run(*analyzers.Pass) error { return nil }
