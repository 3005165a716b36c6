package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/analyzers/all"
	"github.com/slipway-lint/slipway/internal/baseline"
	"github.com/slipway-lint/slipway/internal/exceptions"
	"github.com/slipway-lint/slipway/internal/policy"
	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/workdir"
)

// linter returns the linter that the flags, the PATHs and the settings file ask for.
func (f *inputFlags) linter(command *cobra.Command, args []string) (*session.Linter, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	here, err := workdir.Current()
	if err != nil {
		return nil, err
	}
	reader := &pathReader{here: here, stdin: command.InOrStdin(), overlay: map[string][]byte{}}
	request := session.Request{Paths: reader.inputs(args), Overlay: reader.overlay}
	if request.Settings, err = f.settings(reader, request.Paths); err != nil {
		return nil, err
	}
	if request.Analyzers, err = loadAnalyzers(request.Settings.Policy.Strings()); err != nil {
		return nil, err
	}
	if request.Changes, err = f.changes(command.Context(), request); err != nil {
		return nil, err
	}
	if name := baselineOf(request); name != "" && !f.noBaseline {
		if request.Baseline, err = baseline.Load(here, name); errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf("%w; slipway baseline writes it", err)
		} else if err != nil {
			return nil, err
		}
	}
	if !request.Settings.NoCache {
		request.CacheDir = cacheDir()
	}
	return session.New(request)
}

func (f *inputFlags) settings(reader *pathReader, paths []string) (*settings.Settings, error) {
	levels, err := f.levels()
	scope := settings.Scope{
		KubeVersion: settings.KubeVersion(f.kubeVersion), Applier: settings.Applier(f.applier), LoadRestrictor: settings.LoadRestrictor(f.loadRestrictor),
		Namespace: f.namespace, ReleaseName: f.releaseName, Set: f.set, AllowRegistry: f.registries, Rules: levels,
		Cluster: reader.ofFlag("cluster", f.cluster, true),
		Values:  reader.ofFlag("values", f.values, true),
		Schemas: reader.ofFlag("schemas", f.schemas, false),
	}
	run := settings.Run{Policy: reader.ofFlag("policy", f.policies, false), FailOn: settings.Threshold(f.failOn), NoCache: f.noCache}
	if f.baseline != "" {
		run.Baseline = settings.Path(reader.here.Name(f.baseline))
	}
	if err := firstError(err, reader.err); err != nil {
		return nil, err
	}
	files, err := f.settingsFiles(reader, paths)
	if err != nil {
		return nil, err
	}
	return settings.Combine(reader.here, files, scope, run)
}

func (f *inputFlags) settingsFiles(reader *pathReader, paths []string) ([]*settings.File, error) {
	switch {
	case f.noConfig:
		return nil, nil
	case f.config == "":
		return settings.Find(reader.here, placesOf(paths, reader.overlay))
	}
	file, err := settings.Load(reader.here, reader.here.Name(f.config))
	return []*settings.File{file}, err
}

// placesOf returns where each PATH lies. What is piped in counts as lying in the working directory.
func placesOf(paths []string, overlay map[string][]byte) []string {
	places := make([]string, len(paths))
	for i, path := range paths {
		if _, piped := overlay[path]; piped {
			path = "."
		}
		places[i] = path
	}
	return places
}

// baselineOf returns the name of the baseline that is asked for, or else of the nearest, or nothing.
func baselineOf(request session.Request) string {
	here, nearest := request.Settings.Here, ""
	if found, ok := workdir.FindUpward(here.Abs(placesOf(request.Paths, request.Overlay)[0]), baseline.FileName); ok {
		nearest = here.Rel(found)
	}
	return cmp.Or(string(request.Settings.Baseline), nearest)
}

// loadAnalyzers returns the built-in families of rules, and those of the policies.
func loadAnalyzers(policies []string) ([]*analyzers.Analyzer, error) {
	rego, err := policy.Analyzer(policies)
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
func (f *inputFlags) analyze(command *cobra.Command, linter *session.Linter) (*session.Result, error) {
	result, err := withProgress(command, linter, linter.Run)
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
