// Package rules holds the built-in rules that are written in Rego.
package rules

import "embed"

// Files has a file for each rule, its tests beside it, and the helpers that they share in lib.
//
//go:embed *.rego lib/*.rego
var Files embed.FS
