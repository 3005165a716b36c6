package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/apply"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/lint"
	"github.com/slipway-lint/slipway/internal/report"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/schemas"
)

func newLintCommand() *cobra.Command {
	var version, applier, format, failOn string
	var clusters, schemaPaths []string
	var noCache bool
	var render bundle.Settings
	var target apply.Target
	command := &cobra.Command{Use: "lint [flags] [PATH...]", Short: "Report findings"}
	flags := command.Flags()
	flags.StringVar(&version, "kube-version", schemas.Newest().String(), "the target")
	flags.StringArrayVar(&clusters, "cluster", nil, "what the cluster holds")
	flags.StringVar(&applier, "applier", "", "who applies")
	flags.StringVarP(&render.Namespace, "namespace", "n", "", "the namespace of objects that name none")
	flags.StringArrayVar(&render.ValueFiles, "values", nil, "values for charts")
	flags.StringArrayVar(&render.SetValues, "set", nil, "a value for charts")
	flags.StringVar(&render.ReleaseName, "release-name", "", "the release of a chart")
	flags.StringArrayVar(&schemaPaths, "schemas", nil, "more schemas")
	flags.StringArrayVar(&target.AllowedRegistries, "allow-registry", nil, "a registry that the cluster can pull from")
	flags.BoolVar(&noCache, "no-cache", false, "neither read nor write the cache")
	flags.StringVar(&format, "format", "text", "the format")
	flags.StringVar(&failOn, "fail-on", "error", "the least severity that fails")
	command.RunE = func(command *cobra.Command, paths []string) (err error) {
		ctx := command.Context()
		if target.Version, err = schemas.ParseVersion(version); err != nil {
			return err
		}
		render.Version, render.Applier, target.Known = target.Version, bundle.Applier(applier), len(clusters) > 0
		if clusters = slices.DeleteFunc(clusters, func(s string) bool { return s == "empty" }); len(clusters) > 0 {
			if target.Existing, err = bundle.ReadObjects(ctx, clusters); err != nil {
				return err
			}
		}
		if target.Schemas, err = apiserver.LoadSchemas(schemaPaths); err != nil {
			return err
		}
		request := bundle.Request{Paths: paths, SettingsFor: func(string) bundle.Settings { return render }}
		if len(paths) == 0 {
			request.Paths = []string{"."}
		}
		if at := slices.Index(paths, "-"); at >= 0 {
			data, err := io.ReadAll(command.InOrStdin())
			if err != nil {
				return err
			}
			paths[at], request.Overlay = source.Stdin, map[string][]byte{source.Stdin: data}
		}
		if !noCache {
			request.CacheDir = os.Getenv("SLIPWAY_CACHE_DIR")
		}
		result, err := lint.Run(ctx, request, &target)
		if err != nil {
			return err
		}
		result.RepositoryRoot, _ = filepath.Abs(".")
		if err := report.Write(command.OutOrStdout(), format, result, report.Options{}); err != nil {
			return err
		}
		if failOn != "none" && slices.ContainsFunc(result.Findings, func(f finding.Finding) bool {
			return f.Severity.Rank() >= finding.Severity(failOn).Rank()
		}) {
			return errFindings
		}
		return nil
	}
	return command
}
