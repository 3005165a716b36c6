package discover

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/helm"
	"github.com/slipway-lint/slipway/internal/render/helmfile"
	"github.com/slipway-lint/slipway/internal/source"
)

// helmfileRelease is a release and its bundle. The one without a Release holds what is said of the environment.
type helmfileRelease struct {
	*helmfile.Release
	from   *helmfileRoot
	bundle *bundle.Bundle
}

// releasesOf returns the bundles of an environment, tied to each other and not yet rendered.
func (l *loader) releasesOf(h *helmfileRoot, environment *helmfile.Environment) (releases []*helmfileRelease) {
	settings, title := l.SettingsFor(h.name), h.name
	common := bundle.Bundle{
		Path: h.name, Stage: h.input.stage, Applier: bundle.Helm, IsSample: l.isSample(h.input, h.name),
		Evidence:  l.helmfileEvidence(h),
		Namespace: cmp.Or(settings.Namespace, defaultNamespace), NamespaceGuessed: settings.Namespace == "",
	}
	if environment.Name != helmfile.DefaultEnvironment {
		title += ", " + environment.Name
	}
	if environment.Name != helmfile.DefaultEnvironment || len(h.Environments) > 1 {
		common.Cluster.Environment, common.Cluster.Title = environment.Name, environment.Name
	}
	common.Cluster.Settings = l.settingsOf(&common).Cluster
	for _, release := range environment.Releases {
		b, declaration := common, release.Declaration()
		b.Name = fmt.Sprintf("release %s (%s)", path.Join(release.Namespace, declaration.Name()), title)
		b.Cluster.Context, b.CreatesNamespace = release.Context, release.CreatesNamespace
		if release.Namespace != "" {
			b.Namespace, b.NamespaceGuessed = release.Namespace, false
		}
		b.Sync = &bundle.Sync{Declaration: declaration, Helmfile: title, Waits: release.Waits}
		b.Release = &bundle.Release{Name: release.Name, Named: release.Name != ""}
		releases = append(releases, &helmfileRelease{release, h, &b})
	}
	for _, r := range releases {
		for _, need := range r.Needs {
			other := releases[need.Release]
			r.bundle.Sync.DependsOn = append(r.bundle.Sync.DependsOn,
				bundle.Dependency{Namespace: other.Namespace, Name: other.Name, Field: need.Field, Bundle: other.bundle})
		}
	}
	if len(releases) == 0 || len(environment.Findings) > 0 || environment.Incomplete {
		common.Name, common.Applier = title, bundle.Kubectl
		common.Findings, common.Incomplete = slices.Clone(environment.Findings), environment.Incomplete
		releases = append(releases, &helmfileRelease{from: h, bundle: &common})
	}
	return releases
}

// markSites makes alternatives of the helmfiles that install one release.
func markSites(releases []*helmfileRelease) {
	choices, holders := map[string]*bundle.Choice{}, map[string][]*bundle.Choice{}
	var order []string
	for _, r := range releases {
		site := r.from.name
		choices[site] = cmp.Or(choices[site], &bundle.Choice{})
		if r.bundle.Choice = choices[site]; r.Release == nil || r.Name == "" {
			continue
		}
		key := fmt.Sprint(r.bundle.Stage, "/", r.Namespace, "/", r.Name)
		if !slices.Contains(holders[key], choices[site]) {
			if holders[key] = append(holders[key], choices[site]); len(holders[key]) == 2 {
				order = append(order, key)
			}
		}
	}
	// The sets of undeclared bundles have the numbers above zero.
	for i, key := range order {
		for _, choice := range holders[key] {
			choice.Sets = append(choice.Sets, i-len(order))
		}
	}
}

func (l *loader) renderReleases(ctx context.Context, releases []*helmfileRelease, others []*root) []*root {
	index := declared.NewIndex()
	for _, u := range others {
		index.Add(u.Objects, u.real, false)
	}
	apiVersions := index.APIVersions()
	var roots []*root
	var jobs []job
	for _, r := range releases {
		u := &root{input: r.from.input, name: r.from.name, real: l.names.Real(r.from.name), bundle: r.bundle, Result: r.bundle.Result}
		u.cluster = r.bundle.Cluster.Title
		if roots = append(roots, u); r.Release == nil {
			continue
		}
		if chart := l.chartOf(r, &u.Result); chart != "" {
			l.chooseHelm(ctx, r)
			jobs = append(jobs, job{
				at: func() source.Position { return r.Declaration().Locate(nil).Key }, result: &u.Result,
				run: func() { u.Add(l.renderRelease(ctx, r, chart, apiVersions)) },
			})
		}
	}
	l.progress.add(0, len(jobs))
	l.runJobs(ctx, jobs)
	for i, r := range releases {
		roots[i].Add(r.from.read)
		if !r.from.isUsual && r.from.input.isDir() {
			for j := range roots[i].Findings {
				found := &roots[i].Findings[j]
				if slices.Contains(r.from.Parts, found.At.File) && found.Object == nil {
					found.Doubts = found.Doubts.With(finding.GuessedRole, "it may be a part of another helmfile")
				}
			}
		}
	}
	return roots
}

// releaseBundles returns the bundles of the releases, once their declarations have been followed.
func (l *loader) releaseBundles() (bundles []*bundle.Bundle) {
	for _, u := range l.releases {
		u.bundle.Result, bundles = u.Result, append(bundles, u.bundle)
	}
	return bundles
}

// chartOf returns the folder or archive to render, or "". It adds what is settled before that to result.
func (l *loader) chartOf(r *helmfileRelease, result *render.Result) (chart string) {
	at := r.Declaration().Locate(helmfile.ChartField).Key
	result.Findings = append(result.Findings, r.ChartFindings...)
	switch {
	case r.Remote != nil:
		result.Remotes = append(result.Remotes, *r.Remote)
		if stored, isVendored := l.vendored.Find(*r.Remote); isVendored {
			chart = l.names.Of(stored)
		} else if damage := l.vendored.Damage(*r.Remote); damage != "" {
			warning := helmfile.Skipped(at, damage)
			warning.Effect, warning.Remedy = finding.Obstructed, "Run slipway vendor to fetch it again."
			result.Findings = append(result.Findings, warning)
		}
	case r.Chart == "" || l.excludesAny(l.names.Of(r.Chart), r.from.input.top()):
	case l.files.IsFolder(r.Chart) && l.catalog.chart(l.names.Of(r.Chart)) == nil:
		result.Findings = append(result.Findings, helmfile.Skipped(at, "helmfile makes a chart of this folder, which slipway judges only by itself"))
	default:
		chart = l.names.Of(r.Chart)
		r.bundle.IsSample = r.bundle.IsSample && l.isSample(r.from.input, chart)
	}
	for _, found := range r.Findings {
		// That the values of a chart are not all known is no news while the chart is not rendered.
		if chart != "" || found.Effect != finding.Unchecked {
			result.Findings = append(result.Findings, found)
		}
	}
	result.Incomplete = chart == "" || r.IsGuess || r.HasHooks
	return chart
}

var majorOfBinary = regexp.MustCompile(`helm[-_@/]?v?([34])(\D|$)`)

// pinsHelm is a version of Helm that a script, a workflow or a version manager asks for.
func pinsHelm(major string) hint {
	const sets = `["']?\s*[?:]?[=:]\s*["']?v?`
	return hint{word: "helm", inScripts: true, pattern: uncommented + `((?i:\bhelm[-_]?version)` + sets + `|helm/helm@v|setup-helm@.*\s+with:\s+version` + sets + `)` +
		major + `\.|^\s*"?(aqua:helm/)?helm"?\s*=\s*"v?` + major + `\b`}
}

// chooseHelm goes by the settings, then by helmBinary, then by what the repository pins.
func (l *loader) chooseHelm(ctx context.Context, r *helmfileRelease) {
	major := map[bundle.Applier]string{bundle.Helm3: "3", bundle.Helm: "4"}[l.SettingsFor(r.from.name).Applier]
	if match := majorOfBinary.FindStringSubmatch(r.HelmBinary); match != nil {
		major = cmp.Or(major, match[1])
	}
	if major == "" {
		major = l.pinnedHelm(ctx, r.from)
	}
	if r.bundle.Release.MayBeHelm3 = major == ""; major == "3" {
		r.bundle.Applier = bundle.Helm3
	}
}

func (l *loader) pinnedHelm(ctx context.Context, h *helmfileRoot) string {
	if file, isThere := l.files.FindUpward(path.Dir(h.name), ".tool-versions"); isThere {
		data, _ := l.files.Read(file)
		for line := range strings.Lines(string(data)) {
			if match := majorOfBinary.FindStringSubmatch(strings.Join(strings.Fields(line), "@")); match != nil && strings.HasPrefix(line, "helm") {
				return match[1]
			}
		}
	}
	switch three, four := l.shows(ctx, h.input, pinsHelm("3")), l.shows(ctx, h.input, pinsHelm("4")); {
	case three == four:
		return ""
	case three:
		return "3"
	}
	return "4"
}

func (l *loader) renderRelease(ctx context.Context, r *helmfileRelease, chart string, apiVersions []string) render.Result {
	defer l.progress.add(1, 0)
	b, declaration := r.bundle, r.Declaration()
	result, release := l.renderer.Chart(ctx, helm.Request{
		Chart: chart, ReleaseName: r.Name, Namespace: b.Namespace, Version: l.settingsOf(b).Version, Helm3: b.Applier == bundle.Helm3,
		APIVersions: slices.Concat(r.APIVersions, apiVersions), SkipsSchema: r.SkipsSchema || r.ValuesUnknown,
		Values: declaration.Root().At(helmfile.ValuesField).Map(), SetValues: r.SetValues, SetStrings: r.SetStrings,
		ValuesUnknown: r.ValuesUnknown, UnknownKeys: r.UnknownKeys,
		Declaration: declaration, ValuesField: helmfile.ValuesField, ReleaseNameField: helmfile.NameField,
	})
	action := bundle.HelmAction{ClientSide: r.ClientSide, TakesOwnership: r.TakesOwnership, SkipsCRDs: r.SkipsCRDs}
	release.ReleaseOptions = bundle.ReleaseOptions{Install: action, Upgrade: action, MayBeHelm3: b.Release.MayBeHelm3}
	if b.Release = release; !r.ValuesUnknown {
		return result
	}
	result.Edit(func(object *manifest.Object) *manifest.Object {
		if slices.Contains(release.CRDs, object) {
			return object
		}
		doubted := *helmfile.WithUnknown(object)
		doubted.Provisional = doubted.Provisional || r.IsGuess
		return &doubted
	})
	if r.IsGuess {
		for i := range result.Findings {
			result.Findings[i].Doubts = result.Findings[i].Doubts.And(finding.ProvisionalDoubts)
		}
	}
	return result
}
