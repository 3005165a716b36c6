package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/internal/atomicfile"
	"github.com/slipway-lint/slipway/internal/report/escape"
	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/starter"
	"github.com/slipway-lint/slipway/internal/workdir"
)

func newInitCommand() *cobra.Command {
	flags := inputFlags{noConfig: true, noBaseline: true}
	var printSchema bool
	command := &cobra.Command{
		Use:   "init [flags] [FOLDER]",
		Short: "Write a commented " + settings.FileName + ", with the prerequisites that the manifests have",
		Long: "Look at the manifests in FOLDER and write " + settings.FileName + " there. It holds the flags that you give,\n" +
			"and assumes the namespaces, API groups and objects that the manifests need and do not create.\n" +
			"An existing file is never overwritten.",
		Example: "  slipway init --kube-version 1.34",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if printSchema {
				return printWhole(command, settings.WriteJSONSchema)
			}
			return writeSettings(command, &flags, append(args, ".")[0])
		},
	}
	flags.addVersion(command)
	flags.addInput(command)
	flags.addPolicies(command)
	command.Flags().BoolVar(&printSchema, "print-schema", false, "only print the JSON Schema of the settings, for editors")
	return command
}

func writeSettings(command *cobra.Command, flags *inputFlags, folder string) error {
	name := filepath.Join(folder, settings.FileName)
	if !workdir.IsDir(folder) {
		return fmt.Errorf("%s is not a folder", folder)
	}
	if workdir.Exists(name) {
		return fmt.Errorf("%s exists already, and init overwrites nothing", name)
	}
	linter, err := flags.linter(command, []string{folder})
	if err != nil {
		return err
	}
	if err := checkStorable(linter); err != nil {
		return err
	}
	if above, ok := linter.Snapshot.Files().FindUpward(folder, settings.FileName); ok {
		say(command, "in this folder the new file takes the place of %s", above)
	}
	result, err := flags.analyze(command, linter)
	if err != nil {
		return err
	}
	draft, err := starter.New(linter, result)
	if err != nil {
		return err
	}
	if err := uninterrupted(command.Context(), func() error { return atomicfile.Create(name, draft.Text) }); err != nil {
		return writeError(name, err)
	}
	if draft.SetLeftOut > 0 {
		say(command, "left out %s of --set with a secret in it; give such a value to each run", count(draft.SetLeftOut, "value"))
	}
	return printLine(command, "Wrote %s for %s, assuming %s that the manifests do not create.\n"+
		"Check it, then run \"slipway lint\". To fail on new findings only, run \"slipway baseline\" first.",
		escape.Terminal(filepath.ToSlash(name)), count(len(result.Tree.Bundles), "bundle"), count(draft.Assumed, "prerequisite"))
}

// checkStorable refuses a flag's path that the settings could not name.
func checkStorable(linter *session.Session) error {
	files, profile := linter.Snapshot.Files(), linter.Settings.For(linter.Paths[0])
	boundary := files.Boundary(linter.Paths[0])
	for _, name := range slices.Concat(profile.ClusterPaths(), profile.Values.Strings(), profile.Schemas.Strings(), linter.Settings.Policy.Strings()) {
		if files.IsStream(name) || !boundary.Holds(files.Real(name)) {
			return fmt.Errorf("%s is not in the repository, so the settings cannot name it; move it there, or give it to each run", name)
		}
	}
	return nil
}
