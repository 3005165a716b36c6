package main

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/internal/diff"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/secret"
	"github.com/slipway-lint/slipway/internal/session"
)

type diffOptions struct {
	inputFlags
	format, color string
}

func newDiffCommand() *cobra.Command {
	options := diffOptions{inputFlags: inputFlags{noBaseline: true}}
	command := &cobra.Command{
		Use:   "diff [flags] [PATH...]",
		Short: "Show what a change creates, updates, restarts and deletes",
		Long: "Show what the work tree changes in each cluster, field by field. slipway lint --base judges the same change.\n\n" + pathsHelp +
			"\n\nExit status: 0 whether or not anything changes; 1 a part does not build; 2 the run itself failed.",
		Example: `  slipway diff
  slipway diff --base origin/main --format markdown`,
		RunE: options.run,
	}
	options.addVersion(command)
	options.addInput(command)
	options.addSettings(command)
	options.addBase(command, "HEAD")
	options.addChanges(command)
	addFormat(command, &options.format, diff.Formats())
	command.Flags().StringVar(&options.color, "color", "auto", "`WHEN` to colour text: auto, always, never")
	offer(command, "color", colorChoices)
	return command
}

func (o *diffOptions) run(command *cobra.Command, args []string) error {
	if err := firstError(checkChoice("format", o.format, diff.Formats()), checkChoice("color", o.color, colorChoices)); err != nil {
		return err
	}
	if o.changedSince != "" && !command.Flags().Changed("base") {
		o.base = o.changedSince
	}
	linter, played, err := o.rehearse(command, args)
	if err != nil {
		return err
	}
	made, err := withProgress(command, linter, func(ctx context.Context) (*diff.Diff, error) {
		return diff.Make(ctx, diff.Input{Rehearsal: played.Rehearsal, Base: o.base, Before: played.Before.Sources, Now: played.Tree.Sources, Secrets: played.Secrets}), ctx.Err()
	})
	if err != nil {
		return err
	}
	if err := printWhole(command, func(w io.Writer) error { return made.Write(w, o.format, wantsColor(o.color, command.OutOrStdout())) }); err != nil {
		return err
	}
	changed := slices.DeleteFunc(slices.Clone(played.Rehearsal.Runs), func(run *rehearsal.Run) bool { return !run.IsChanged() || !run.Bundle.IsDeployed() })
	return sayBuildFaults(command, changed, played.Secrets)
}

// diffOutput is the format of lint --output that saves the diff, in Markdown, and so spares a second run.
const diffOutput = "diff-markdown"

func (o *lintOptions) checkDiffOutput(outputs []output) error {
	if o.base == "" && slices.ContainsFunc(outputs, func(o output) bool { return o.format == diffOutput }) {
		return errors.New("--output " + diffOutput + " needs --base")
	}
	return nil
}

func (o *lintOptions) writeDiff(ctx context.Context, w io.Writer, result *session.Result) error {
	made := diff.Make(ctx, diff.Input{Rehearsal: result.Rehearsal, Base: o.base, Before: result.Before.Sources, Now: result.Tree.Sources, Secrets: result.Report.Secrets})
	return firstError(ctx.Err(), made.Write(w, "markdown", false))
}

// rehearse plays the applies without the rules.
func (f *inputFlags) rehearse(command *cobra.Command, args []string) (*session.Session, *session.Played, error) {
	linter, err := f.linter(command, args)
	if err != nil {
		return nil, nil, err
	}
	played, err := withProgress(command, linter, linter.Play)
	if err != nil {
		return nil, nil, err
	}
	f.account(command, linter, played.Tree)
	return linter, played, nil
}

// sayBuildFaults names what keeps the output from being whole, and fails the run for it.
func sayBuildFaults(command *cobra.Command, runs []*rehearsal.Run, secrets *secret.Mask) (err error) {
	said := map[finding.Related]bool{}
	for _, run := range runs {
		for _, found := range run.Bundle.Findings {
			if fault := (finding.Related{At: found.At, Message: found.Message}); found.Severity() == finding.Error && !said[fault] {
				said[fault], err = true, errFindings
				say(command, "%s: %s [%s]", found.At, secrets.Text(found.Message), found.Rule)
			}
		}
	}
	return err
}
