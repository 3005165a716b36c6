package discover

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/helmfile"
	"github.com/slipway-lint/slipway/internal/source"
)

const (
	roleHelmfile   = "helmfile"
	helmfileFolder = "helmfile.d"
)

var (
	listsReleases    = regexp.MustCompile(`(?m)^(releases|helmfiles):`)
	hasStateField    = regexp.MustCompile(`(?m)^(releases|helmfiles|bases|environments):|^\{\{`)
	hasHelmfileField = regexp.MustCompile(`(?m)^(helmDefaults|repositories):`)
	hasKind          = regexp.MustCompile(`(?m)^kind:`)
)

// helmfileRoot is a helmfile that is run by itself, or a folder of them.
type helmfileRoot struct {
	input *inputPath
	name  string
	// isUsual is true when helmfile finds it without being told its name.
	isUsual bool
	helmfile.Result
	read render.Result
}

// findHelmfiles returns what may be one, the likeliest to include the others first.
func (l *loader) findHelmfiles() (found []*helmfileRoot) {
	seen := map[string]bool{}
	for _, p := range l.inputs {
		charts := chartFolders(p.entries)
		for _, entry := range p.entries {
			if entry.IsDir || entry.Skipped != "" || p.isStream || !helmfile.IsStateName(entry.Name) {
				continue
			}
			dir, base := path.Dir(entry.Name), path.Base(entry.Name)
			h := &helmfileRoot{input: p, name: entry.Name, isUsual: strings.HasPrefix(base, "helmfile.y")}
			if p.isDir() && path.Base(l.names.Absolute(dir)) == helmfileFolder {
				h.name, h.isUsual = dir, true
			}
			// A whole path may have the word in it for other reasons, so only the folder above counts.
			isLikely := !p.isDir() || strings.Contains(strings.ToLower(path.Base(l.names.Absolute(dir))+"/"+base), roleHelmfile)
			if !isLikely && l.roles[entry.Name].Role == roleOther {
				data, _ := l.files.Read(entry.Name)
				isLikely = bytes.Contains(data, []byte("releases:")) && hasHelmfileField.Match(data)
			}
			if seen[h.name] || !isLikely || !h.isUsual && p.isDir() && isInsideChart(dir, charts) {
				continue
			}
			data, _ := l.files.Read(entry.Name)
			if (listsReleases.Match(data) || h.isUsual && hasStateField.Match(data)) && !hasKind.Match(data) {
				seen[h.name], found = true, append(found, h)
			}
		}
	}
	rank := func(h *helmfileRoot) int {
		if h.isUsual {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(found, func(a, b *helmfileRoot) int {
		return cmp.Or(rank(a)-rank(b), strings.Count(a.name, "/")-strings.Count(b.name, "/"))
	})
	return found
}

// loadHelmfiles returns those that no other includes.
func (l *loader) loadHelmfiles(ctx context.Context) (loaded []*helmfileRoot) {
	included := map[string]bool{}
	for _, h := range l.findHelmfiles() {
		if included[l.names.Real(h.name)] || ctx.Err() != nil {
			continue
		}
		h.Result, h.read = l.renderer.Helmfile(ctx, h.name)
		if h.Failure != nil && l.failure == nil {
			l.failure = fmt.Errorf("cannot render %s: %w", h.name, h.Failure)
		}
		for _, name := range h.Parts {
			if dir := path.Dir(name); name != h.name && dir != h.name && path.Base(dir) == helmfileFolder {
				included[l.names.Real(dir)] = true
			}
		}
		for _, name := range slices.Concat(h.Parts, h.read.Inputs) {
			if file := l.names.Real(name); file != l.names.Real(h.name) {
				included[file] = true
			}
		}
		loaded = append(loaded, h)
	}
	return slices.DeleteFunc(loaded, func(h *helmfileRoot) bool { return included[l.names.Real(h.name)] })
}

// followHelmfiles makes a bundle of each release in each environment, and marks the roots that
// they stand for. It returns them as roots, since a release may declare more.
func (l *loader) followHelmfiles(ctx context.Context, roots []*root) []*root {
	helmfiles := l.loadHelmfiles(ctx)
	if len(helmfiles) == 0 {
		return nil
	}
	byReal := l.rootsByFile(roots)
	var releases []*helmfileRelease
	for _, h := range helmfiles {
		l.claimForHelmfile(h, byReal)
		for _, environment := range h.Environments {
			if len(releases)+len(environment.Releases) > l.limits.declared {
				message := fmt.Sprintf("the environment %s is past the limit of %d declared bundles, so it is not checked", environment.Name, l.limits.declared)
				refusal := limitExceeded(message, source.Position{File: h.name, Line: 1, Column: 1})
				environment = &helmfile.Environment{Name: environment.Name, Incomplete: true, Findings: []finding.Finding{refusal}}
			}
			releases = append(releases, l.releasesOf(h, environment)...)
		}
	}
	markSites(releases)
	return l.renderReleases(ctx, releases, roots)
}

// claimForHelmfile keeps its values from being taken for manifests, and its charts from being judged with bare defaults.
func (l *loader) claimForHelmfile(h *helmfileRoot, byReal map[string][]*root) {
	for _, name := range h.Parts {
		name = l.names.Of(name)
		if name == h.name || path.Dir(name) == h.name {
			l.noteRole(name, roleHelmfile, "each of its releases is a bundle, once for each environment")
		} else {
			l.noteRole(name, rolePart, h.name+" names it, so it is no object by itself")
		}
		for _, u := range byReal[l.names.Real(name)] {
			u.claimed = u.claimed || u.recipe == nil
		}
	}
	deployed := map[string]bool{}
	for _, environment := range h.Environments {
		for _, release := range environment.Releases {
			deployed[release.Chart] = true
		}
	}
	for _, dir := range h.Charts {
		chart := l.catalog.chart(l.names.Of(dir))
		// An example of how to install a chart does not speak for all who do.
		if chart == nil || l.isSample(h.input, h.name) && !l.isSample(h.input, chart.dir) {
			continue
		}
		for _, u := range byReal[l.names.Real(chart.file)] {
			settings := l.SettingsFor(u.name)
			isAskedFor := u.name == u.input.name && (!deployed[dir] || len(settings.ValueFiles)+len(settings.SetValues) > 0)
			switch {
			case isAskedFor || l.isNamedRoot(u.name):
			case deployed[dir]:
				u.claimed = true
				l.noteRole(chart.file, roleChart, h.name+" deploys it")
			case !u.claimed:
				u.claimed = true
				l.noteRole(chart.file, roleChart, h.name+" names it, and is not known to install it anywhere")
			}
		}
	}
}
