// Package plan shows how each apply would go, and writes one out in stages that work.
package plan

import (
	"bufio"
	"fmt"
	"io"

	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/secret"
)

// Formats returns the name of each format.
func Formats() []string { return []string{"text", "json", "mermaid", "dot"} }

// Write prints a rehearsal in one format.
func Write(w io.Writer, format string, rehearsed *rehearsal.Rehearsal, secrets *secret.Mask) error {
	// The buffer keeps the first error of a write, and Flush returns it.
	out := bufio.NewWriter(w)
	switch format {
	case "text":
		writeTable(out, applyListings(rehearsed), secrets)
	case "json":
		if err := writeJSON(out, applyListings(rehearsed), secrets); err != nil {
			return err
		}
	case "mermaid":
		writeMermaid(out, graphsOf(rehearsed, secrets))
	case "dot":
		writeDOT(out, graphsOf(rehearsed, secrets))
	default:
		return fmt.Errorf("unknown format %q", format)
	}
	return out.Flush()
}
