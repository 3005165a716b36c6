package main

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/slipway-lint/slipway/internal/fix"
	"github.com/slipway-lint/slipway/internal/report/escape"
	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/source"
)

// fixFlags are the flags of lint that mend what it finds.
type fixFlags struct{ fix, diff bool }

func (f *fixFlags) addFixing(command *cobra.Command) {
	command.Flags().BoolVar(&f.fix, "fix", false, "edit the source files where there is one right answer, and report on what is left")
	command.Flags().BoolVar(&f.diff, "diff", false, "print what --fix would change as a patch, in place of the report, and write nothing")
}

func (f *fixFlags) checkFixing(command *cobra.Command) error {
	if f.diff && command.Flags().Changed("format") {
		return errors.New("--diff takes the place of the report; for a report as well, use --output FORMAT=FILE")
	}
	return nil
}

// mend does what the flags ask for, and returns the result to report: after --fix, that of the mended files.
func (f *fixFlags) mend(command *cobra.Command, linter *session.Session, result *session.Result, format string, outputs []output) (*session.Result, error) {
	wantsEdits := format == "sarif" && !f.diff || slices.ContainsFunc(outputs, func(o output) bool { return o.format == "sarif" })
	if wantsEdits && (f.diff || !f.fix) {
		suggest := func(ctx context.Context) (*session.Result, error) { return result, fix.Suggest(ctx, linter, result) }
		if _, err := withProgress(command, linter, suggest); err != nil {
			return nil, err
		}
	}
	if !f.fix && !f.diff {
		return result, nil
	}
	outcome, err := withProgress(command, linter, func(ctx context.Context) (*fix.Outcome, error) { return fix.Mend(ctx, linter, result) })
	if err != nil {
		return nil, err
	}
	if f.diff {
		return result, preview(command, outcome, linter.Snapshot.Files())
	}
	if err := uninterrupted(command.Context(), func() error { return fix.Write(outcome.Files, linter.Settings.Here) }); err != nil {
		return nil, err
	}
	outcome.Explain()
	outcome.Result.Report.ToolVersion = buildVersion()
	tally(command, "fixed", outcome)
	return outcome.Result, nil
}

func preview(command *cobra.Command, outcome *fix.Outcome, files *source.Files) error {
	here := files.Here()
	root, inRepository := files.Repository(".")
	if !inRepository {
		root = here
	}
	patch, withheld := fix.Diff(outcome.Files, root, here)
	if file, ok := command.OutOrStdout().(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		patch = escape.Lines(strings.ReplaceAll(patch, "\r\n", "\n"), escape.Visible)
	}
	err := printWhole(command, func(w io.Writer) error {
		_, err := io.WriteString(w, patch)
		return err
	})
	for _, remark := range withheld {
		say(command, "%s: a change is not shown, as %s; --fix makes it", remark.At, remark.Text)
	}
	for _, remark := range outcome.Left {
		say(command, "%s: %s would be left: %s", remark.At.File, remark.Rule, outcome.Result.Report.Secrets.Text(remark.Text))
	}
	tally(command, "would fix", outcome)
	return err
}

func tally(command *cobra.Command, verb string, outcome *fix.Outcome) {
	for _, remark := range outcome.Caveats {
		say(command, "%s: %s", remark.At.File, outcome.Result.Report.Secrets.Text(remark.Text))
	}
	say(command, "%s %s in %s; declined %d", verb, count(outcome.Fixed, "finding"), count(len(outcome.Files), "file"), len(outcome.Left))
}
