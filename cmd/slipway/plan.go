package main

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/internal/plan"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/report/escape"
	"github.com/slipway-lint/slipway/internal/secret"
)

type planOptions struct {
	inputFlags
	format, stagesDir string
	uninstalls        bool
}

func newPlanCommand() *cobra.Command {
	var options planOptions
	command := &cobra.Command{
		Use:   "plan [flags] [PATH...]",
		Short: "Show each apply, object by object, as it would go",
		Long:  "Show each apply, object by object, as it would go. The exit status is that of lint.\n\n" + pathsHelp,
		Example: `  slipway plan --cluster empty install.yaml
  slipway plan --cluster empty --write stages install.yaml`,
		RunE: options.run,
	}
	options.addVersion(command)
	options.addInput(command)
	options.addRules(command)
	options.addVerdict(command)
	addFormat(command, &options.format, plan.Formats())
	command.Flags().StringVar(&options.stagesDir, "write", "", "write the objects to `DIR` as stages that apply at the first try, with a script")
	command.Flags().BoolVar(&options.uninstalls, "uninstall", false, "rehearse the deletion of each bundle, in place of its apply")
	return command
}

func (o *planOptions) run(command *cobra.Command, args []string) error {
	writes := command.Flags().Changed("write")
	if writes && o.stagesDir == "" {
		return errors.New("--write: the folder's name is empty")
	}
	if err := firstError(
		checkChoice("format", o.format, plan.Formats()),
		checkApart("write", writes, "changed-since", o.changedSince != ""),
		checkApart("write", writes, "staged", o.staged),
		checkApart("write", writes, "base", o.base != ""),
		checkApart("write", writes, "uninstall", o.uninstalls),
		checkApart("base", o.base != "", "uninstall", o.uninstalls),
		checkApart("format "+o.format, !slices.Contains(textOrJSON, o.format), "uninstall", o.uninstalls),
	); err != nil {
		return err
	}
	linter, err := o.linter(command, args)
	if err != nil {
		return err
	}
	result, err := o.analyze(command, linter)
	if err != nil {
		return err
	}
	if writes {
		return o.writeStages(command, result.Rehearsal, result.Report.Secrets)
	}
	if err := printWhole(command, func(w io.Writer) error {
		if o.uninstalls {
			return plan.WriteUninstall(command.Context(), w, o.format, result.Rehearsal, result.Report.Secrets)
		}
		return plan.Write(w, o.format, result.Rehearsal, result.Report.Secrets)
	}); err != nil {
		return err
	}
	// A plan can look whole where a part did not render, or where what it applies can never run.
	if failing := linter.Failing(result); failing > 0 {
		say(command, "the run fails on %s; slipway lint, with the same flags, gives the lines to edit", count(failing, "finding"))
		return errFindings
	}
	return nil
}

func (o *planOptions) writeStages(command *cobra.Command, rehearsed *rehearsal.Rehearsal, secrets *secret.Mask) error {
	var summary string
	err := uninterrupted(command.Context(), func() (err error) {
		summary, err = plan.WriteStages(command.Context(), o.stagesDir, rehearsed)
		return err
	})
	if refusal, ok := errors.AsType[*plan.Refusal](err); ok {
		command.PrintErrln("slipway:", paragraph(secrets.Text(refusal.Error())))
		return errFindings
	}
	if err != nil {
		return secrets.Error(err)
	}
	// Standard output holds the format that was asked for, and nothing else.
	if o.format != plan.Formats()[0] {
		command.PrintErrln(paragraph(summary))
		return printWhole(command, func(w io.Writer) error { return plan.Write(w, o.format, rehearsed, secrets) })
	}
	return printLine(command, "%s", paragraph(summary))
}

func paragraph(text string) string {
	return escape.Lines(strings.TrimRight(text, "\n"), escape.Terminal)
}
