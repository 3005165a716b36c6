package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/internal/report"
	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/settings"
)

const pathsHelp = "A PATH is a file, a folder, or - for standard input; the default is the working directory.\n" +
	"Several PATHs are applied one after another."

var colorChoices = []string{"auto", "always", "never"}

type lintOptions struct {
	inputFlags
	fixFlags
	format, color string
	outputs       []string
}

func newLintCommand() *cobra.Command {
	var options lintOptions
	command := &cobra.Command{
		Use:   "lint [flags] [PATH...]",
		Short: "Report what will fail, and the line to edit",
		Long: "Build the overlays and charts under each PATH, rehearse their apply, and report what will fail.\n\n" + pathsHelp +
			"\n\nExit status: 0 nothing at or above --fail-on; 1 findings; 2 the run itself failed.",
		Example: `  slipway lint --kube-version 1.34 overlays/prod
  slipway lint --cluster empty crds.yaml operator.yaml
  slipway lint --base origin/main
  slipway lint --changed-since origin/main --format github --output sarif=slipway.sarif`,
		RunE: options.run,
	}
	options.addVersion(command)
	options.addInput(command)
	options.addExploring(command)
	options.addRules(command)
	options.addVerdict(command)
	addFormat(command, &options.format, report.Formats())
	command.Flags().StringArrayVar(&options.outputs, "output", nil, "also write a report to a file, as `FORMAT=FILE` (may repeat)")
	command.Flags().StringVar(&options.color, "color", "auto", "`WHEN` to colour text: auto, always, never")
	offer(command, "color", colorChoices)
	options.addFixing(command)
	return command
}

func (o *lintOptions) run(command *cobra.Command, args []string) error {
	outputs, err := parseOutputs(command, o.outputs, append(report.Formats(), diffOutput))
	if err := firstError(checkChoice("format", o.format, report.Formats()), checkChoice("color", o.color, colorChoices), o.checkFixing(command), err, o.checkDiffOutput(outputs)); err != nil {
		return err
	}
	o.editsWorkTree = o.fix || o.diff
	linter, err := o.linter(command, args)
	if err != nil {
		return err
	}
	if config := linter.Settings; config.Format != "" && !command.Flags().Changed("format") {
		if err := settings.OneOf(config.Format, report.Formats()); err != nil {
			return fmt.Errorf("%s: format: %w", config.Files[0].Name, err)
		}
		o.format = config.Format
	}
	result, err := o.analyze(command, linter)
	if err != nil {
		return err
	}
	if err := spareInputs(command, linter, result.Tree, outputs); err != nil {
		return err
	}
	if result, err = o.mend(command, linter, result, o.format, outputs); err != nil {
		return err
	}
	if err := o.write(command, result, outputs); err != nil {
		return err
	}
	return verdict(command, linter, result)
}

// write tries every output, so that one that fails does not cost the others.
func (o *lintOptions) write(command *cobra.Command, result *session.Result, outputs []output) error {
	var errs []error
	found := result.Report
	for _, output := range outputs {
		errs = append(errs, saveWhole(command, output.file, func(w io.Writer) error {
			if output.format == diffOutput {
				return o.writeDiff(command.Context(), w, result)
			}
			return report.Write(w, output.format, found, report.Options{})
		}))
	}
	if o.diff {
		return firstError(errs...)
	}
	return firstError(append(errs, printWhole(command, func(w io.Writer) error {
		return report.Write(w, o.format, found, report.Options{Color: wantsColor(o.color, command.OutOrStdout())})
	}))...)
}

func verdict(command *cobra.Command, linter *session.Session, result *session.Result) error {
	if linter.Failing(result) > 0 {
		return errFindings
	}
	if linter.Settings.FailUnchecked && result.Report.Summary.LeavesUnchecked() {
		say(command, "a part was not checked, which --fail-unchecked forbids")
		return errFindings
	}
	return nil
}
