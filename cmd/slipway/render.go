package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/internal/atomicfile"
	"github.com/slipway-lint/slipway/internal/export"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/report/escape"
	"github.com/slipway-lint/slipway/internal/settings"
)

type renderOptions struct {
	inputFlags
	format, dir, clusterName string
	bundles                  []string
	showsSecrets             bool
}

func newRenderCommand() *cobra.Command {
	options := renderOptions{inputFlags: inputFlags{noBaseline: true}}
	command := &cobra.Command{
		Use:   "render [flags] [PATH...]",
		Short: "Print the objects, as each applier would send them",
		Long: "Print the objects of each deployed bundle, in its applier's order. Secret values are masked.\n\n" + pathsHelp +
			"\n\nExit status: 0 all that can be built offline is printed; 1 a part does not build; 2 the run itself failed.",
		Example: `  slipway render overlays/prod
  slipway render --for-cluster clusters/prod --format json
  slipway render --write rendered`,
		RunE: options.run,
	}
	options.addVersion(command)
	options.addInput(command)
	options.addSettings(command)
	flags := command.Flags()
	flags.StringVar(&options.clusterName, "for-cluster", "", "print only what goes to the cluster of that `NAME`")
	flags.StringArrayVar(&options.bundles, "bundle", nil, "print only the bundle of that `NAME` (may repeat)")
	flags.BoolVar(&options.showsSecrets, "show-secrets", false, "print secret values too")
	flags.StringVar(&options.dir, "write", "", "write a file for each bundle into `DIR`, with a folder for each cluster")
	addFormat(command, &options.format, export.Formats())
	return command
}

func (o *renderOptions) run(command *cobra.Command, args []string) error {
	if command.Flags().Changed("write") && o.dir == "" {
		return errors.New("--write: the folder's name is empty")
	}
	if err := checkChoice("format", o.format, export.Formats()); err != nil {
		return err
	}
	_, played, err := o.rehearse(command, args)
	if err != nil {
		return err
	}
	runs, err := o.choose(played.Rehearsal.Runs)
	if err != nil {
		return played.Secrets.Error(err)
	}
	if err := o.write(command, export.Writer{Format: o.format, Secrets: played.Secrets, ShowsSecrets: o.showsSecrets}, runs); err != nil {
		return err
	}
	if incomplete := len(slices.DeleteFunc(slices.Clone(runs), func(run *rehearsal.Run) bool { return !run.Bundle.Incomplete })); incomplete > 0 {
		say(command, "%s not rendered whole; slipway lint says why", count(incomplete, "bundle"))
	}
	return sayBuildFaults(command, runs, played.Secrets)
}

// choose leaves out what is not deployed, unless it is asked for or is all that there is.
func (o *renderOptions) choose(all []*rehearsal.Run) ([]*rehearsal.Run, error) {
	var clusters, bundles []string
	var members []*rehearsal.Run
	for _, run := range all {
		clusters, bundles = append(clusters, run.Bundle.ClusterName()), append(bundles, run.Bundle.Name)
		if run.Bundle.ClusterName() == o.clusterName {
			members = append(members, run)
		}
	}
	if o.clusterName != "" && len(members) == 0 {
		return nil, fmt.Errorf("--for-cluster: %w", settings.OneOf(o.clusterName, slices.Compact(slices.Sorted(slices.Values(clusters)))))
	}
	for _, name := range o.bundles {
		if !slices.Contains(bundles, name) {
			return nil, fmt.Errorf("--bundle: no bundle is called %q%s; --verbose lists them", name, settings.Hint(name, bundles))
		}
	}
	hasDeployed := slices.ContainsFunc(all, func(run *rehearsal.Run) bool { return run.Bundle.IsDeployed() })
	return slices.DeleteFunc(slices.Clone(all), func(run *rehearsal.Run) bool {
		b := run.Bundle
		isCommon := !b.HasCluster() && slices.ContainsFunc(members, func(member *rehearsal.Run) bool { return member.Bundle.SharesClusterWith(b) })
		return o.clusterName != "" && b.ClusterName() != o.clusterName && !isCommon ||
			!slices.Contains(o.bundles, b.Name) && (len(o.bundles) > 0 || hasDeployed && !b.IsDeployed())
	}), nil
}

func (o *renderOptions) write(command *cobra.Command, writer export.Writer, runs []*rehearsal.Run) error {
	if o.dir == "" {
		return printWhole(command, func(w io.Writer) error {
			text, err := writer.Encode(runs...)
			if err == nil {
				_, err = w.Write(text)
			}
			return err
		})
	}
	files, err := writer.Files(runs)
	if err == nil {
		err = uninterrupted(command.Context(), func() error { return atomicfile.WriteFolder(o.dir, files) })
	}
	if err != nil {
		return err
	}
	return printLine(command, "Wrote %s to %s.", count(len(files), "file"), escape.Terminal(o.dir))
}
