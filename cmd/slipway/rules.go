package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/internal/ruledoc"
)

var textOrJSON = []string{"text", "json"}

func newRulesCommand() *cobra.Command {
	flags := inputFlags{noBaseline: true}
	var format string
	command := &cobra.Command{
		Use:   "rules [flags]",
		Short: "List the rules, each with the level that it has here",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			linter, err := flags.linter(command, nil)
			if err := firstError(checkChoice("format", format, textOrJSON), err); err != nil {
				return err
			}
			write := ruledoc.WriteList
			if format == "json" {
				write = ruledoc.WriteListJSON
			}
			return printWhole(command, func(w io.Writer) error { return write(w, ruledoc.List(linter.Analyzers, linter.LevelOf)) })
		},
	}
	flags.addRules(command)
	addFormat(command, &format, textOrJSON)
	return command
}
