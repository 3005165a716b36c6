package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/internal/report/escape"
	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/vendored"
	"github.com/slipway-lint/slipway/internal/vendored/fetch"
)

type vendorOptions struct {
	inputFlags
	update, prune, force bool
}

func newVendorCommand() *cobra.Command {
	options := vendorOptions{inputFlags: inputFlags{noBaseline: true}}
	command := &cobra.Command{
		Use:   "vendor [flags] [PATH...]",
		Short: "Fetch remote bases and charts, so that lint can read them offline",
		Long: "Fetch the remote bases, files and charts that the manifests under each PATH name into " + vendored.Dir + ",\n" +
			"and pin their digests in " + vendored.LockFile + ". This is the only command that uses the network.\n\n" +
			"Exit status: 0 all sources are vendored; 2 one could not be fetched, or the run failed.",
		Example: `  slipway vendor
  slipway vendor --update overlays/prod`,
		RunE: options.run,
	}
	command.Flags().BoolVar(&options.update, "update", false, "resolve branches, tags and version ranges anew, and rewrite their pins")
	command.Flags().BoolVar(&options.prune, "prune", false, "remove the vendored sources that nothing under the PATHs names")
	command.Flags().BoolVar(&options.force, "force", false, "with --prune, remove them even if a part that may name them cannot be read or built")
	command.Flags().StringVar(&options.base, "base", "", "also fetch what the git revision `REV` names, so that lint --base can render it")
	options.addVersion(command)
	options.addInput(command)
	options.addSettings(command)
	return command
}

func (o *vendorOptions) run(command *cobra.Command, args []string) error {
	if o.force && !o.prune {
		return errors.New("--force is only for --prune")
	}
	linter, err := o.linter(command, args)
	if err != nil {
		return err
	}
	var sources int
	var printErr error
	survey := &remoteSurvey{linter: linter, atBase: func() (*session.Session, error) {
		deployed, err := o.deployedSnapshot(command, linter.Snapshot, linter.Paths)
		return linter.Over(deployed, o.base), err
	}}
	request := fetch.Request{
		Root: linter.StoreRoot(), Update: o.update, Prune: o.prune, Limits: fetch.DefaultLimits(),
		Remotes: survey.remotes, Doubt: survey.doubt,
		Warn: func(message string) { say(command, "%s", message) },
		Done: func(outcome fetch.Outcome) {
			sources++
			printErr = firstError(printErr, printOutcome(command, outcome))
		},
	}
	if o.force {
		request.Doubt = func(vendored.Entry) string { return "" }
	}
	err = uninterrupted(command.Context(), func() error { return fetch.Sync(command.Context(), request) })
	if err == nil && sources == 0 {
		return printLine(command, "The manifests name no remote source.")
	}
	return firstError(err, printErr)
}

func printOutcome(command *cobra.Command, outcome fetch.Outcome) error {
	entry := outcome.Entry
	switch outcome.Action {
	case fetch.Failed:
		say(command, "cannot fetch %s: %s", entry.Remote, outcome.Reason)
		return nil
	case fetch.Kept:
		say(command, "kept %s, as %s; --prune --force removes it", entry.Remote, outcome.Reason)
		return nil
	}
	line := fmt.Sprintf("%-9s %s", outcome.Action, entry.Remote)
	if entry.Resolved != "" && entry.Resolved != entry.Ref {
		line += " (" + entry.Resolved + ")"
	}
	return printLine(command, "%s", escape.Terminal(line))
}
