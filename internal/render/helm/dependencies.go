package helm

import (
	"fmt"
	"path"
	"slices"
	"strings"

	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/helm/expand"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/vendored"
)

// dependency is an entry of Chart.yaml or Chart.lock.
type dependency struct {
	name, version, repository string
	at                        source.Position
}

// addDependencies does what `helm dependency build` would, as far as the disk allows. What is in
// the charts folder already is used as it is, as Helm does.
func (c *chartReader) addDependencies(chart *expand.Chart) {
	locked := dependenciesIn(*chart, "Chart.lock", "requirements.lock")
	inFolder := len(chart.Subcharts)
	var added []dependency
	for _, wanted := range dependenciesIn(*chart, chartFile, "requirements.yaml") {
		if c.failed || markPresent(chart.Subcharts[:inFolder], wanted) {
			continue
		}
		wanted.version = lockedVersion(wanted, locked)
		if slices.ContainsFunc(added, func(other dependency) bool { return other.name == wanted.name && other.version == wanted.version }) {
			continue
		}
		added = append(added, wanted)
		if dir, ok := c.find(chart.Path, wanted); ok {
			chart.Subcharts = append(chart.Subcharts, c.readChart(dir, wanted.at))
		}
	}
}

func (c *chartReader) find(parent string, wanted dependency) (string, bool) {
	if local, ok := strings.CutPrefix(wanted.repository, "file://"); ok {
		if !path.IsAbs(local) {
			local = path.Join(parent, local)
		}
		return local, c.environment.Files.Exists(local) && c.environment.Files.Allows(local)
	}
	// A repository that is named by an alias is known only to the user's own Helm.
	if !strings.Contains(wanted.repository, "://") {
		return "", false
	}
	remote := vendored.Remote{Kind: vendored.Chart, URL: wanted.repository, Name: wanted.name, Ref: wanted.version}
	c.result.Remotes = append(c.result.Remotes, remote)
	if damage := c.environment.Vendored.Damage(remote); damage != "" {
		damaged := expand.Skipped(wanted.at, damage, "Run `slipway vendor` to restore it.")
		damaged.Effect = finding.Obstructed
		c.result.Findings = append(c.result.Findings, damaged)
	}
	return c.environment.Vendored.Find(remote)
}

// markPresent reports whether a subchart is the one wanted, and tells an archive where it is declared.
func markPresent(subcharts []expand.Chart, wanted dependency) bool {
	present := false
	for i, sub := range subcharts {
		if sub.Files != nil {
			metadata, ok := documentIn(sub, chartFile)
			present = present || ok && metadata.Root.Get("name").Text() == wanted.name
		} else if isArchiveOf(path.Base(sub.Path), wanted.name) {
			subcharts[i].Declared, present = wanted.at, true
		}
	}
	return present
}

// isArchiveOf goes by the name that `helm package` gives, as archives are opened only in a worker.
func isArchiveOf(file, chart string) bool {
	version, ok := strings.CutPrefix(strings.TrimSuffix(file, ".tgz"), chart)
	return ok && (version == "" || chartutil.IsCompatibleRange(">=0.0.0-0", strings.TrimPrefix(version, "-")))
}

func lockedVersion(wanted dependency, locked []dependency) string {
	for _, entry := range locked {
		if entry.name == wanted.name && entry.repository == wanted.repository && chartutil.IsCompatibleRange(wanted.version, entry.version) {
			return entry.version
		}
	}
	return wanted.version
}

func dependenciesIn(chart expand.Chart, files ...string) []dependency {
	var found []dependency
	for _, name := range files {
		document, ok := documentIn(chart, name)
		if !ok {
			continue
		}
		for _, entry := range document.Root.Get("dependencies").Items() {
			each := dependency{
				name: entry.Get("name").Text(), repository: entry.Get("repository").Text(),
				at: document.Origin.Locate(entry.Path()).Key,
			}
			if version := entry.Get("version"); version.Exists() {
				each.version = fmt.Sprint(version.Data())
			}
			found = append(found, each)
		}
	}
	return found
}

// documentIn parses a file of the chart. If that fails, Helm's loader will say so.
func documentIn(chart expand.Chart, name string) (manifest.Document, bool) {
	for _, file := range chart.Files {
		if file.Name != name {
			continue
		}
		if documents, _ := manifest.Parse(path.Join(chart.Path, name), file.Data, manifest.Helm); len(documents) > 0 {
			return documents[0], true
		}
	}
	return manifest.Document{}, false
}
