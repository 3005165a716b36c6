package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/slipway-lint/slipway/internal/report/escape"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/suggest"
	"github.com/slipway-lint/slipway/internal/workdir"
)

const (
	statusClean       = 0
	statusFindings    = 1
	statusFailed      = 2
	statusInterrupted = 130
)

// errFindings ends a command whose output already says why it fails.
var errFindings = errors.New("there are findings")

type streams struct {
	in       io.Reader
	out, err io.Writer
}

// run carries out one command line and returns its exit status.
func run(ctx context.Context, args []string, std streams) int {
	root := newRootCommand()
	root.SetArgs(append([]string{}, args...))
	root.SetIn(std.in)
	root.SetOut(std.out)
	root.SetErr(std.err)
	switch err := execute(ctx, root); {
	case ctx.Err() != nil:
		return statusInterrupted
	case err == nil:
		return statusClean
	case errors.Is(err, errFindings):
		return statusFindings
	default:
		say(root, "%v", err)
		return statusFailed
	}
}

func execute(ctx context.Context, root *cobra.Command) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the run crashed, which is a bug in slipway: %v", cause)
		}
	}()
	return root.ExecuteContext(ctx)
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use: "slipway",
		Long: `slipway tells, offline, whether Kubernetes manifests will apply, and which line to edit if not.
It builds overlays and charts, and rehearses the apply against the release that you name.

Exit status: 0 nothing at or above --fail-on; 1 findings; 2 the run itself failed.`,
		Example: `  slipway lint --kube-version 1.34 overlays/prod
  slipway plan --cluster empty install.yaml
  slipway explain webhook-cycle`,
		Version:       buildVersion(),
		Args:          refuseUnknownCommand,
		RunE:          func(command *cobra.Command, _ []string) error { return command.Help() },
		SilenceErrors: true, SilenceUsage: true,
	}
	root.Flags().Bool("version", false, "print the version")
	root.SetVersionTemplate("slipway {{.Version}}\n")
	root.SetFlagErrorFunc(explainFlagError)
	root.SetUsageFunc(withPlainSwitches(root.UsageFunc()))
	root.AddCommand(
		newLintCommand(),
		newPlanCommand(),
		newDiffCommand(),
		newRenderCommand(),
		newLSPCommand(),
		newVersionsCommand(),
		newInitCommand(),
		newBaselineCommand(),
		newVendorCommand(),
		newRulesCommand(),
		newExplainCommand(),
		newCatalogCommand(),
		newTestCommand(),
		newVersionCommand(),
		newCompletionCommand(),
	)
	return root
}

// withPlainSwitches blanks the values that pflag prints after every switch.
func withPlainSwitches(usage func(*cobra.Command) error) func(*cobra.Command) error {
	const values = "[=true|false]"
	return func(command *cobra.Command) error {
		var text strings.Builder
		out := command.OutOrStderr()
		command.SetOut(&text)
		err := usage(command)
		command.SetOut(out)
		command.Print(strings.ReplaceAll(text.String(), values, strings.Repeat(" ", len(values))))
		return err
	}
}

func refuseUnknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, command := range root.Commands() {
		names = append(names, command.Name())
	}
	hint := settings.Hint(args[0], names)
	if hint == "" && workdir.Exists(args[0]) {
		hint = fmt.Sprintf("; did you mean \"slipway lint %s\"?", args[0])
	} else if hint == "" {
		hint = "; slipway --help lists the commands"
	}
	return fmt.Errorf("unknown command %q%s", args[0], hint)
}

func explainFlagError(command *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		if nearest := suggest.Nearest(unknown.GetSpecifiedName(), names); len(nearest) > 0 {
			return fmt.Errorf("%w; did you mean --%s?", err, nearest[0])
		}
	}
	return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
}

// say writes one line to standard error, where a failure to write has nowhere to be told.
func say(command *cobra.Command, format string, args ...any) {
	line := strings.ReplaceAll(strings.TrimSpace(fmt.Sprintf(format, args...)), "\n", " ")
	command.PrintErrln("slipway:", escape.Terminal(line))
}
