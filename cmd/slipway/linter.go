package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/analyzers/all"
	"github.com/slipway-lint/slipway/internal/exceptions"
	"github.com/slipway-lint/slipway/internal/policy"
	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/workdir"
)

// linter returns the session that the flags and the PATHs ask for.
func (f *inputFlags) linter(command *cobra.Command, args []string) (*session.Session, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	if len(f.kubeVersions) > 1 {
		say(command, "--kube-version is given %d times, and only the last counts: %s. \"slipway versions\" judges by every release, and the settings take one for each cluster",
			len(f.kubeVersions), f.kubeVersion())
	}
	here, err := workdir.Current()
	if err != nil {
		return nil, err
	}
	reader := &pathReader{here: here, stdin: command.InOrStdin(), streams: map[string][]byte{}}
	config, err := f.sessionConfig(reader, args)
	if err != nil {
		return nil, err
	}
	disk := source.Disk().WithStreams(reader.streams)
	judged, base, err := f.snapshots(command.Context(), disk, config.Locations(disk))
	if err != nil {
		return nil, err
	}
	deployed, err := f.deployedSnapshot(command, disk, config.Locations(disk))
	if err != nil {
		return nil, err
	}
	opened, err := session.Open(config, judged)
	if err != nil {
		return nil, err
	}
	return opened.Since(base).Over(deployed, f.base), nil
}

func (f *inputFlags) sessionConfig(reader *pathReader, args []string) (session.Config, error) {
	config := session.Config{Paths: reader.inputs(args), NoSettings: f.noConfig, NoBaseline: f.noBaseline, LoadAnalyzers: loadAnalyzers, CacheDir: cacheDir()}
	config.NewRego = policy.NewTemplates
	levels, err := f.levels()
	config.Flags = settings.Scope{
		KubeVersion: f.kubeVersion(), Applier: settings.Applier(f.applier), LoadRestrictor: settings.LoadRestrictor(f.loadRestrictor),
		Namespace: f.namespace, ReleaseName: f.releaseName, Set: f.set, AllowRegistry: f.registries, Rules: levels,
		Cluster: reader.ofFlag("cluster", f.cluster, true),
		Values:  reader.ofFlag("values", f.values, true),
		Schemas: reader.ofFlag("schemas", f.schemas, false),
	}
	config.RunFlags = settings.Run{Policy: reader.ofFlag("policy", f.policies, false), FailOn: settings.Threshold(f.failOn), NoCache: f.noCache, FailUnchecked: f.failUnchecked}
	config.RunFlags.ExploreValues = f.exploreValues
	if f.baseline != "" {
		config.RunFlags.Baseline = settings.Path(reader.here.Name(f.baseline))
	}
	if f.config != "" {
		config.SettingsFile = reader.here.Name(f.config)
	}
	return config, firstError(err, reader.err)
}

// loadAnalyzers returns the built-in families of rules, and those of the policies.
func loadAnalyzers(files *source.Files, policies []string) ([]*analyzers.Analyzer, error) {
	rego, err := policy.Analyzer(files, policies)
	if err != nil {
		return nil, err
	}
	return append(all.Analyzers(), rego, exceptions.Family), nil
}

// cacheDir is empty for a user who has no cache folder.
func cacheDir() string {
	if dir := os.Getenv("SLIPWAY_CACHE_DIR"); dir != "" {
		return dir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "slipway")
}

// analyze runs a linter once, with progress on a terminal and the account that --verbose asks for.
func (f *inputFlags) analyze(command *cobra.Command, linter *session.Session) (*session.Result, error) {
	result, err := withProgress(command, linter, linter.Check)
	if nothing, ok := errors.AsType[*session.NoManifestError](err); ok {
		f.account(command, linter, nothing.Tree)
	}
	if err != nil {
		return nil, err
	}
	f.account(command, linter, result.Tree)
	result.Report.ToolVersion = buildVersion()
	return result, nil
}
