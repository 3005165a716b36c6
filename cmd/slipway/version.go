package main

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/schemas"
)

// version is set by the linker in a release.
var version string

func buildVersion() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" && build.Main.Version != "(devel)" {
		return build.Main.Version
	}
	return "devel"
}

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the build, and the Kubernetes releases that it knows",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return printLine(command, "slipway %s (%s, %s/%s)\nKubernetes %s to %s",
				buildVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH, schemas.Oldest(), schemas.Newest())
		},
	}
}
