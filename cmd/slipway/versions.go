package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/internal/forecast"
)

func newVersionsCommand() *cobra.Command {
	flags := inputFlags{noBaseline: true}
	var format string
	command := &cobra.Command{
		Use:   "versions [flags] [PATH...]",
		Short: "Show on which Kubernetes releases the manifests apply, and what breaks when",
		Long: "Judge the manifests by every built-in release: where they apply, at which release each object\n" +
			"first breaks or first works, and what to change. No finding makes it fail.\n\n" + pathsHelp,
		RunE: func(command *cobra.Command, args []string) error {
			if err := checkChoice("format", format, textOrJSON); err != nil {
				return err
			}
			linter, err := flags.linter(command, args)
			if err != nil {
				return err
			}
			made, err := withProgress(command, linter, func(ctx context.Context) (*forecast.Forecast, error) { return forecast.Make(ctx, linter) })
			if err != nil {
				return err
			}
			if flags.account(command, linter, made.Tree); format == "json" {
				return printWhole(command, made.WriteJSON)
			}
			return printWhole(command, made.WriteText)
		},
	}
	flags.addInput(command)
	flags.addRules(command)
	addFormat(command, &format, textOrJSON)
	return command
}
