package main

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/internal/collector"
	"github.com/slipway-lint/slipway/internal/lsp"
	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/workdir"
)

func newLSPCommand() *cobra.Command {
	var flags inputFlags
	command := &cobra.Command{
		Use:   "lsp [flags] [PATH...]",
		Short: "Serve an editor, over standard input and output",
		Long: "Give an editor the findings of lint as you type, with fixes, hovers, definitions and completion.\n\n" +
			"It checks the editor's folders, or the PATHs. These and the paths in flags start at the editor's first folder.",
		RunE: flags.serve,
	}
	flags.addVersion(command)
	flags.addInput(command)
	flags.addRules(command)
	command.Flags().BoolVar(&flags.noBaseline, "no-baseline", false, "report the baseline's findings too")
	command.Flags().Bool("stdio", false, "changes nothing; some editors pass it")
	command.Flags().Lookup("verbose").Hidden = true
	return command
}

func (f *inputFlags) serve(command *cobra.Command, args []string) error {
	if err := f.check(); err != nil {
		return err
	}
	collector.RunLong()
	err := lsp.Serve(command.Context(), command.InOrStdin(), command.OutOrStdout(), lsp.Options{
		Version:   buildVersion(),
		Configure: func(folder string) (session.Config, error) { return f.configureIn(folder, args) },
	})
	if errors.Is(err, lsp.ErrNotShutDown) {
		// The protocol asks for status 1.
		say(command, "%v", err)
		return errFindings
	}
	return err
}

// configureIn moves to the editor's folder, so that messages name files as lint does there.
func (f *inputFlags) configureIn(folder string, args []string) (session.Config, error) {
	if folder != "" {
		if err := os.Chdir(folder); err != nil {
			return session.Config{}, err
		}
	}
	here, err := workdir.Current()
	if err != nil {
		return session.Config{}, err
	}
	if slices.Contains(slices.Concat(args, f.cluster, f.values), "-") {
		return session.Config{}, errors.New("standard input is the editor's, so - names nothing")
	}
	config, err := f.sessionConfig(&pathReader{here: here, stdin: strings.NewReader(""), streams: map[string][]byte{}}, args)
	if len(args) == 0 {
		config.Paths = nil
	}
	return config, err
}
