package session

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/baseline"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/source"
)

// Setup is what a snapshot's settings, policies and baseline make of a session.
type Setup struct {
	Settings  *settings.Settings
	Analyzers []*analyzers.Analyzer
	// Baseline holds the findings to leave out. It may be nil.
	Baseline *baseline.Baseline
	// BaselineName is that of the baseline which is asked for, or else of the nearest, or empty.
	BaselineName string

	rules *catalog
}

// ReadSettings returns the settings files under the flags.
func (c *Config) ReadSettings(files *source.Files) (*settings.Settings, error) {
	found, err := c.settingsFiles(files)
	if err != nil {
		return nil, err
	}
	return settings.Combine(files.Here(), found, c.Flags, c.RunFlags)
}

func (c *Config) readSetup(files *source.Files) (_ *Setup, err error) {
	setup := &Setup{}
	if setup.Settings, err = c.ReadSettings(files); err != nil {
		return nil, err
	}
	if setup.Analyzers, err = c.LoadAnalyzers(files, setup.Settings.Policy.Strings()); err != nil {
		return nil, err
	}
	if setup.BaselineName = string(setup.Settings.Baseline); setup.BaselineName == "" {
		setup.BaselineName, _ = files.FindUpward(c.Locations(files.Snapshot)[0], baseline.FileName)
	}
	if setup.BaselineName != "" && !c.NoBaseline {
		if setup.Baseline, err = baseline.Load(files, setup.BaselineName); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%w; slipway baseline writes it", err)
		} else if err != nil {
			return nil, err
		}
	}
	if setup.rules, err = newCatalog(setup.Analyzers); err != nil {
		return nil, err
	}
	return setup, setup.Settings.CheckNames(slices.Collect(maps.Values(setup.rules.byName)))
}

func (c *Config) settingsFiles(files *source.Files) ([]*settings.File, error) {
	switch {
	case c.NoSettings:
		return nil, nil
	case c.SettingsFile == "":
		return settings.Find(files, c.Locations(files.Snapshot))
	}
	file, err := settings.Load(files, c.SettingsFile)
	return []*settings.File{file}, err
}

// Locations returns where each PATH lies. What is piped in counts as lying in the working directory.
func (c *Config) Locations(snapshot *source.Snapshot) []string {
	locations := slices.Clone(c.Paths)
	for i, path := range locations {
		if snapshot.IsStream(path) {
			locations[i] = "."
		}
	}
	return locations
}

func (c *Config) namedByFlags() []string {
	names := slices.Concat(c.Flags.ClusterPaths(), c.Flags.Values.Strings(), c.Flags.Schemas.Strings(), c.RunFlags.Policy.Strings(),
		[]string{c.SettingsFile, string(c.RunFlags.Baseline)})
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// untrackedSetup returns the settings, the baseline and the files that they or the flags name, where
// git has no version of them. They say how to check, so they count though they are not committed.
func (c *Config) untrackedSetup(snapshot *source.Snapshot) []string {
	if !snapshot.IsRevision() {
		return nil
	}
	names, files := c.namedByFlags(), snapshot.Files()
	for _, location := range c.Locations(snapshot) {
		names = append(append(names, files.Above(location, settings.FileName)...), files.Above(location, baseline.FileName)...)
	}
	slices.Sort(names)
	untracked := snapshot.Untracked(slices.Compact(names)...)
	// Settings that cannot be read are reported when the setup is.
	if found, err := c.settingsFiles(snapshot.FromDisk(untracked...).Files()); err == nil {
		for _, file := range found {
			untracked = append(untracked, snapshot.Untracked(file.Paths()...)...)
		}
	}
	return untracked
}
