package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/internal/catalogdoc"
)

func newCatalogCommand() *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:   "catalog [flags] [GROUP]",
		Short: "List the projects whose custom kinds are built in, or the kinds of one API group",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			projects, err := catalogdoc.List(args...)
			if err := firstError(checkChoice("format", format, textOrJSON), err); err != nil {
				return err
			}
			write := catalogdoc.WriteProjects
			if format == "json" {
				write = catalogdoc.WriteJSON
			} else if len(args) > 0 {
				write = catalogdoc.WriteKinds
			}
			return printWhole(command, func(w io.Writer) error { return write(w, projects) })
		},
	}
	addFormat(command, &format, textOrJSON)
	return command
}
