package argocd

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// Release is a minor release of Argo CD: 304 is 3.4.
type Release int

// The releases that brought what slipway models.
const (
	skipDryRunSince      Release = 301
	pruneOptionSince     Release = 304
	ValueGlobsSince      Release = 304
	Helm4Since           Release = 305
	ExtensionFilterSince Release = 306

	anyLater Release = math.MaxInt32
)

// Versions are the releases that may run. The zero value says nothing.
type Versions struct{ Oldest, Newest Release }

// Current are the releases that may run where nothing says which does.
var Current = Versions{303, anyLater}

// MayHave reports whether any of them has what a release brought.
func (v Versions) MayHave(since Release) bool { return v.Newest >= since }

// Have reports whether all of them have it.
func (v Versions) Have(since Release) bool { return v.Oldest >= since }

// And returns the releases from the oldest of both to the newest.
func (v Versions) And(other Versions) Versions {
	switch {
	case v == Versions{}:
		return other
	case other == Versions{}:
		return v
	}
	return Versions{min(v.Oldest, other.Oldest), max(v.Newest, other.Newest)}
}

var releaseText = regexp.MustCompile(`^v?([1-9])\.(\d\d?)(\.\d+([-+@].*)?)?$`)

// ParseVersion reads 3.4 or v3.4.3. Anything else gives the zero value.
func ParseVersion(text string) Versions {
	match := releaseText.FindStringSubmatch(text)
	if match == nil {
		return Versions{}
	}
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2])
	return Versions{Release(100*major + minor), Release(100*major + minor)}
}

// VersionOf returns the release that an object installs: that of the repo server, or of an operator's ArgoCD.
// Other workloads use the same image for its command line.
func VersionOf(object *manifest.Object) Versions {
	if object.Kind() == "ArgoCD" {
		return ParseVersion(object.Get("spec", "version").Text())
	}
	if object.Kind() == "Deployment" && strings.HasSuffix(object.Name(), "repo-server") {
		for _, container := range object.Get("spec", "template", "spec", "containers").Items() {
			if _, tag, found := strings.Cut(container.Get("image").Text(), "/argocd:"); found {
				return ParseVersion(tag)
			}
		}
	}
	return Versions{}
}

// chartReleases say which release the argo-cd chart installs, from each of its versions on.
var chartReleases = []struct {
	since    string
	versions Versions
}{
	{"0.0.0", Versions{100, 214}}, {"8.0.0", Versions{300, 300}}, {"8.3.0", Versions{301, 301}}, {"9.1.0", Versions{302, 302}},
	{"9.4.0", Versions{303, 303}}, {"9.5.12", Versions{304, 304}}, {"10.1.2", Versions{304, anyLater}},
}

var manifestsURL = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[^#\n]*argoproj/argo-cd(?:/(?:refs/tags/)?(v[\d.]+)/manifests/|\S*manifests\S*[?&]ref=(v[\d.]+))`)
})

// PinnedByURL returns the releases whose install manifests a text names.
func PinnedByURL(text []byte) (pinned Versions) {
	for _, match := range manifestsURL().FindAllSubmatch(text, -1) {
		pinned = pinned.And(ParseVersion(string(match[1]) + string(match[2])))
	}
	return pinned
}

// PinnedIn returns the releases that a document pins the argo-cd chart or Argo CD's image to. It knows the
// entries of a Chart.yaml, a kustomization, an Application, a HelmRelease and a helmfile by their shape.
func PinnedIn(value manifest.Value) (pinned Versions) {
	name := value.Get("name").Text()
	if strings.HasSuffix(name, "argoproj/argocd") {
		return ParseVersion(value.Get("newTag").Text())
	}
	// A chart of the user's own may have the same name, but comes from no repository.
	if strings.HasSuffix("/"+value.Get("chart").Text(), "/argo-cd") || name == "argo-cd" && (value.Get("repository").Exists() || value.Get("repo").Exists()) {
		return chartVersions(value.Get("version").Text() + value.Get("targetRevision").Text())
	}
	for _, key := range value.Keys() {
		pinned = pinned.And(PinnedIn(value.Get(key)))
	}
	for _, item := range value.Items() {
		pinned = pinned.And(PinnedIn(item))
	}
	return pinned
}

func chartVersions(text string) (pinned Versions) {
	version, err := semver.StrictNewVersion(text)
	if err != nil {
		return pinned
	}
	for _, entry := range chartReleases {
		if !version.LessThan(semver.MustParse(entry.since)) {
			pinned = entry.versions
		}
	}
	return pinned
}
