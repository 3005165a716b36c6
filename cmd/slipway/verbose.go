package main

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/settings"
)

// account says on standard error how the input was understood.
func (f *inputFlags) account(command *cobra.Command, linter *session.Session, tree *bundle.Tree) {
	for _, file := range tree.Files {
		isRead := func(read *settings.File) bool { return read.Name == file.Name }
		if path.Base(file.Name) == settings.FileName && !f.noConfig && f.config == "" && !slices.ContainsFunc(linter.Settings.Files, isRead) {
			say(command, "%s was not read: settings are looked for upward from a PATH; name its folder as one", file.Name)
		}
	}
	if tellOfUnknownClusters(command, linter, tree); !f.verbose {
		return
	}
	for _, file := range linter.Settings.Files {
		say(command, "settings: %s", file.Name)
	}
	if linter.Baseline != nil {
		say(command, "baseline: %s", linter.Baseline.Name)
	}
	for _, b := range tree.Bundles {
		say(command, "bundle %s: %s, by %s, for Kubernetes %s; %s: %s",
			b.Name, count(len(b.Objects), "object"), b.Applier, linter.Settings.Of(b.Place()).Version(), b.Evidence.Kind, b.Evidence.Reason)
	}
	for _, file := range tree.Files {
		verb := "skipped"
		if file.Used {
			verb = "read"
		}
		words := slices.DeleteFunc([]string{file.Role, file.Reason}, func(word string) bool { return word == "" || word == verb })
		say(command, "%s %s: %s", verb, file.Name, strings.Join(words, ": "))
	}
}

// tellOfUnknownClusters keeps a misspelt name from leaving a cluster on the wrong version.
func tellOfUnknownClusters(command *cobra.Command, linter *session.Session, tree *bundle.Tree) {
	for _, file := range linter.Settings.Files {
		if len(file.Clusters) == 0 || !linter.Settings.Here.AnyHolds(linter.Paths, string(file.Dir())) {
			continue
		}
		found := tree.Clusters()
		for _, name := range slices.Sorted(maps.Keys(file.Clusters)) {
			if !slices.Contains(found, name) {
				say(command, "%s has settings for the cluster %q, to which nothing is deployed%s", file.Name, name, settings.Hint(name, found))
			}
		}
	}
}
