package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/internal/ruledoc"
	"github.com/slipway-lint/slipway/internal/settings"
)

func newExplainCommand() *cobra.Command {
	flags := inputFlags{noBaseline: true}
	command := &cobra.Command{
		Use:               "explain [flags] RULE",
		Short:             "Say why a rule matters, with a failing and a mended example",
		Example:           "  slipway explain webhook-cycle",
		ValidArgsFunction: completeRules,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("explain takes one rule; slipway rules lists them")
			}
			return explain(command, &flags, args[0])
		},
	}
	flags.addSettings(command)
	return command
}

func explain(command *cobra.Command, flags *inputFlags, name string) error {
	linter, err := flags.linter(command, nil)
	if err != nil {
		return err
	}
	var names []string
	for _, family := range linter.Analyzers {
		for _, rule := range family.Rules {
			if rule.Name == name {
				return printWhole(command, func(w io.Writer) error { return ruledoc.Explain(w, rule) })
			}
			names = append(names, rule.Name)
		}
	}
	return settings.UnknownName("rule", name, names)
}
