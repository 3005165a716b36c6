package helmfile

import (
	"cmp"
	"path"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/vendored"
)

// findChart looks for a release's chart in the tree, and then in the helmfile's repositories.
func (d *definition) findChart(release *Release, field node, chart, version string) {
	outcome := &report{isGuess: d.isGuess}
	defer func() { release.ChartFindings = outcome.findings }()
	if isUnknown(chart) {
		outcome.skip(field.at(), "the name of this chart cannot be worked out")
		return
	}
	var local answer
	if name := join(d.dir, chart); !isRemote(chart) {
		if local = d.stat(name); local.Kind != source.Absent {
			release.Chart, d.charts = name, append(d.charts, name)
			return
		}
	}
	alias, rest, _ := strings.Cut(chart, "/")
	url := d.repositoryURL(alias)
	switch {
	case strings.HasPrefix(chart, "oci://"):
		url, rest = "oci:/", strings.TrimPrefix(chart, "oci://")
	case isRemote(chart):
		outcome.skip(field.at(), "this chart is fetched from an address that is no chart repository")
		return
	case url != "":
	case !local.IsKnown:
		outcome.skip(field.at(), "this chart is outside the repository")
		return
	case strings.HasPrefix(chart, "."):
		outcome.fail(missing(field, chart, "Correct the path, which starts at the helmfile's folder."))
		return
	default:
		outcome.skip(field.at(), "this chart is neither in the tree nor in one of the helmfile's repositories")
		return
	}
	scheme, _, _ := strings.Cut(url, ":")
	if scheme == "oci" {
		dir, base := path.Split(rest)
		name, digest, _ := strings.Cut(base, "@")
		name, tag, _ := strings.Cut(name, ":")
		url, rest, version = strings.TrimSuffix(url+"/"+dir, "/"), name, strings.Trim(cmp.Or(tag, version)+"@"+digest, "@")
	}
	if isUnknown(url+version) || scheme != "oci" && scheme != "https" && scheme != "http" {
		outcome.skip(field.at(), "the repository or the version of this chart cannot be worked out")
		return
	}
	release.Remote = &vendored.Remote{Kind: vendored.Chart, URL: url, Name: rest, Ref: d.lockedVersion(url, rest, version)}
}

func (s *state) repositoryURL(alias string) (url string) {
	for _, repository := range s.all().list("repositories") {
		if repository.get("name").scalar() == alias {
			if url = strings.TrimSuffix(repository.get("url").scalar(), "/"); repository.get("oci").Bool() {
				url = "oci://" + strings.TrimPrefix(url, "oci://")
			}
		}
	}
	return url
}

// lockedVersion returns the version that the lock file gives for a range, or else the version as written.
func (s *state) lockedVersion(url, name, version string) string {
	wanted, err := semver.NewConstraint(cmp.Or(version, "*"))
	if err != nil {
		return version
	}
	stem := strings.TrimSuffix(path.Base(s.file), ".gotmpl")
	file := join(s.dir, cmp.Or(s.all().last("lockFilePath").scalar(), strings.TrimSuffix(stem, path.Ext(stem))+".lock"))
	lock := layers(text{body: s.open(file).Text, start: topOf(file)}.parse(&report{}))
	for _, entry := range lock.list("dependencies") {
		locked, err := semver.NewVersion(entry.get("version").scalar())
		if err == nil && wanted.Check(locked) && entry.get("name").scalar() == name && strings.TrimSuffix(entry.get("repository").scalar(), "/") == url {
			return locked.Original()
		}
	}
	return version
}
