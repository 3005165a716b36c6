package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/internal/policy"
	"github.com/slipway-lint/slipway/internal/report/escape"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/workdir"
)

// usualPolicyDir is where conftest looks too.
const usualPolicyDir = "policy"

func newTestCommand() *cobra.Command {
	var flags inputFlags
	command := &cobra.Command{
		Use:   "test [flags] [PATH...]",
		Short: "Run the Rego tests of a policy",
		Long: "Run the test_ rules in the Rego files under each PATH. The default is the policies that the\n" +
			"settings name, or else the folder \"" + usualPolicyDir + "\". A test that fails gives status 1.",
		RunE: func(command *cobra.Command, args []string) error {
			paths, err := flags.policyPaths(args)
			if err != nil {
				return err
			}
			results, err := policy.Test(command.Context(), source.Disk().Files(), paths)
			if err != nil {
				return err
			}
			return printTestResults(command, results)
		},
	}
	flags.addSettings(command)
	return command
}

func (f *inputFlags) policyPaths(args []string) ([]string, error) {
	here, err := workdir.Current()
	if err != nil {
		return nil, err
	}
	reader := &pathReader{here: here}
	var paths []string
	for _, typed := range append(args, f.policies...) {
		paths = append(paths, reader.name("", typed, false))
	}
	if len(paths) > 0 {
		return paths, reader.err
	}
	config, err := f.sessionConfig(reader, nil)
	if err != nil {
		return nil, err
	}
	switch found, err := config.ReadSettings(source.Disk().Files()); {
	case err != nil:
		return nil, err
	case len(found.Policy) > 0:
		return found.Policy.Strings(), nil
	case !workdir.IsDir(usualPolicyDir):
		return nil, errors.New("name the folder of the policy to test; the settings name none")
	}
	return []string{usualPolicyDir}, nil
}

func printTestResults(command *cobra.Command, results []policy.TestResult) error {
	var failures strings.Builder
	var failed, skipped int
	for _, result := range results {
		if result.Failure != "" {
			failed++
			fmt.Fprintln(&failures, escape.Terminal(fmt.Sprintf("%s: %s: %s", result.At, result.Name, result.Failure)))
		} else if result.Skipped {
			skipped++
		}
	}
	err := printLine(command, "%s%d passed, %d failed, %d skipped", &failures, len(results)-failed-skipped, failed, skipped)
	if err == nil && failed > 0 {
		return errFindings
	}
	return err
}
