package main

import (
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/internal/baseline"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/report/escape"
	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/workdir"
)

func newBaselineCommand() *cobra.Command {
	flags := inputFlags{}
	var file string
	command := &cobra.Command{
		Use:   "baseline [flags] [PATH...]",
		Short: "Record today's findings, so that only new ones fail",
		Long: "Record the findings under each PATH in " + baseline.FileName + ", which lint then leaves out.\n" +
			"What the file says of other paths is kept. Run it again to drop what has been mended.\n\n" + pathsHelp,
		RunE: func(command *cobra.Command, args []string) error { return writeBaseline(command, args, &flags, file) },
	}
	flags.addVersion(command)
	flags.addInput(command)
	flags.addExploring(command)
	flags.addRules(command)
	command.Flags().StringVar(&file, "baseline", "", "the `FILE` to write (default the one that lint would read)")
	return command
}

func writeBaseline(command *cobra.Command, args []string, flags *inputFlags, file string) error {
	flags.noBaseline = true
	linter, err := flags.linter(command, args)
	if err != nil {
		return err
	}
	known, err := openBaseline(linter, file)
	if err != nil {
		return err
	}
	result, err := flags.analyze(command, linter)
	if err != nil {
		return err
	}
	known.Record(linter.Paths, slices.DeleteFunc(result.Unmerged, finding.Finding.IsUnchecked), result.Report.Secrets)
	if err := saveWhole(command, known.Name, known.Encode); err != nil {
		return err
	}
	found := len(result.Report.Findings)
	recorded := len(slices.DeleteFunc(result.Report.Findings, finding.Finding.IsUnchecked))
	if recorded < found {
		say(command, "left out %s on what went unchecked, which a baseline never hides", count(found-recorded, "finding"))
	}
	return printLine(command, "Recorded %s in %s.", count(recorded, "finding"), escape.Terminal(known.Name))
}

func openBaseline(linter *session.Session, file string) (*baseline.Baseline, error) {
	here, name := linter.Settings.Here, linter.BaselineName
	if file != "" {
		name = here.Name(file)
	} else if name == "" {
		name = here.Rel(filepath.Join(baselineHome(linter), baseline.FileName))
	}
	if workdir.Exists(name) {
		return baseline.Load(linter.Snapshot.Files(), name)
	}
	return baseline.New(here, name), nil
}

// baselineHome returns a folder in which a later run on the same paths finds a baseline.
func baselineHome(linter *session.Session) string {
	here := linter.Settings.Here
	path := here.Abs(linter.Locations(linter.Snapshot)[0])
	if files := linter.Settings.Files; len(files) == 1 && files[0].Dir().Holds(path) {
		return string(files[0].Dir())
	}
	switch root, inRepository := linter.Snapshot.Files().Repository(path); {
	case inRepository:
		return string(root)
	case here.Holds(path):
		return string(here)
	case workdir.IsDir(path):
		return path
	}
	return filepath.Dir(path)
}
