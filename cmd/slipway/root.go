package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
)

// errFindings ends a command whose report already says why it fails.
var errFindings = errors.New("there are findings")

type streams struct {
	in       io.Reader
	out, err io.Writer
}

// run carries out one command line and returns its exit status.
func run(ctx context.Context, args []string, std streams) int {
	root := &cobra.Command{Use: "slipway", SilenceErrors: true, SilenceUsage: true}
	root.AddCommand(newLintCommand())
	root.AddCommand(extraCommands()...)
	root.SetArgs(args)
	root.SetIn(std.in)
	root.SetOut(std.out)
	root.SetErr(std.err)
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, errFindings):
		return 1
	default:
		_, _ = fmt.Fprintln(std.err, "slipway:", err)
		return 2
	}
}

func extraCommands() []*cobra.Command { return nil }
