package declared

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// FluxVersion is a minor release of Flux 2. Its zero value is one that is not known.
type FluxVersion struct {
	Minor   int
	IsKnown bool
}

var fluxRelease = regexp.MustCompile(`^[v~=]?(\d+)\.(\d+)(\.|$)`)

// ParseFluxVersion reads 2.7, v2.7.3 or 2.7.x. A range such as 2.x is not known.
func ParseFluxVersion(text string) FluxVersion { return releaseOf(text, 2, 0) }

// releaseOf reads the version of a component whose major.0 came with Flux 2.since.
func releaseOf(text string, major, since int) FluxVersion {
	match := fluxRelease.FindStringSubmatch(text)
	if match == nil || match[1] != strconv.Itoa(major) {
		return FluxVersion{}
	}
	minor, err := strconv.Atoi(match[2])
	return FluxVersion{Minor: minor + since, IsKnown: err == nil}
}

// AtLeast reports whether Flux is known to be 2.minor or later.
func (v FluxVersion) AtLeast(minor int) bool { return v.IsKnown && v.Minor >= minor }

// Before reports whether Flux is known to be older than 2.minor.
func (v FluxVersion) Before(minor int) bool { return v.IsKnown && v.Minor < minor }

func (v FluxVersion) String() string { return fmt.Sprintf("2.%d", v.Minor) }

// The controllers whose flags are read.
const (
	KustomizeController = "kustomize-controller"
	HelmController      = "helm-controller"
)

// fluxInstall is what one object shows of the Flux that runs.
type fluxInstall struct {
	indexEntry
	version FluxVersion
	// controller has the flags in args. Where it is empty, args are patches that may be for any.
	controller, args string
}

// fluxInstallOf reads the objects that install Flux or pin it.
func fluxInstallOf(object *manifest.Object) (install fluxInstall, ok bool) {
	spec := object.Get("spec")
	switch name := object.Name(); object.Kind() {
	case "Deployment":
		containers := spec.Get("template", "spec", "containers").Items()
		if name != KustomizeController && name != HelmController || len(containers) == 0 {
			return install, false
		}
		image, _, _ := strings.Cut(containers[0].Get("image").Text(), "@")
		repository, tag, _ := strings.Cut(path.Base(image), ":")
		since := map[string]int{KustomizeController: 0, HelmController: 3}[name]
		install.controller, install.args = name, strings.Join(containers[0].Get("args").Texts(), "\n")
		install.version = cmp.Or(releaseOf(tag, 1, since), ParseFluxVersion(object.Labels()["app.kubernetes.io/version"]))
		return install, strings.HasSuffix(repository, name)
	case "FluxInstance":
		return instanceInstall(spec), true
	case "HelmRelease":
		instance := spec.Get("values", "instance")
		return instanceInstall(instance), instance.Get("distribution").Exists() || instance.Get("sync").Exists()
	case "OCIRepository":
		install.version = ParseFluxVersion(cmp.Or(spec.Get("ref", "semver").Text(), spec.Get("ref", "tag").Text()))
		return install, strings.HasSuffix(spec.Get("url").Text(), "/fluxcd/flux-manifests")
	case "GitRepository":
		install.version = ParseFluxVersion(cmp.Or(spec.Get("ref", "semver").Text(), spec.Get("ref", "tag").Text()))
		return install, Address(spec.Get("url").Text()) == "github.com/fluxcd/flux2"
	}
	return install, false
}

// instanceInstall reads the spec of the Flux Operator's FluxInstance.
func instanceInstall(spec manifest.Value) fluxInstall {
	install := fluxInstall{version: ParseFluxVersion(spec.Get("distribution", "version").Text())}
	for _, patch := range spec.Get("kustomize", "patches").Items() {
		install.args += patch.Get("patch").Text() + "\n"
	}
	if cluster := spec.Get("cluster"); cluster.Get("multitenant").Bool() {
		install.args += "--no-cross-namespace-refs=true\n--default-service-account=" + cmp.Or(cluster.Get("tenantDefaultServiceAccount").Text(), "default")
	}
	return install
}

// fluxInstalls returns the installs that are nearest to the declaration.
func (s *View) fluxInstalls() []fluxInstall {
	var nearest []fluxInstall
	bestRank := -1
	for _, install := range s.Index.fluxInstalls {
		switch rank := install.rankFrom(s.Home); {
		case rank > bestRank:
			nearest, bestRank = []fluxInstall{install}, rank
		case rank == bestRank:
			nearest = append(nearest, install)
		}
	}
	return nearest
}

// FluxVersion returns the release that carries the declaration out: that of the settings, or else
// the one that the nearest installs agree on.
func (s *View) FluxVersion() FluxVersion {
	if s.FluxSetting.IsKnown {
		return s.FluxSetting
	}
	var version FluxVersion
	var shownBy *manifest.Object
	for _, install := range s.fluxInstalls() {
		switch {
		case !install.version.IsKnown:
		case version.IsKnown && version != install.version:
			return FluxVersion{}
		default:
			version, shownBy = install.version, install.object
		}
	}
	if shownBy != nil {
		s.Consulted = append(s.Consulted, shownBy)
	}
	return version
}

// FluxFlag returns the value that the nearest installs agree to give a controller's flag, such as
// --default-service-account, or one of its feature gates. It is empty if none is shown.
func (s *View) FluxFlag(controller, name string) string {
	var value string
	var shownBy *manifest.Object
	for _, install := range s.fluxInstalls() {
		if install.controller != controller && (install.controller != "" || install.args == "") {
			continue
		}
		given := flagIn(install.args, name)
		if shownBy != nil && given != value {
			return ""
		}
		value, shownBy = given, install.object
	}
	if value != "" {
		s.Consulted = append(s.Consulted, shownBy)
	}
	return value
}

// flagIn returns the last value of a flag in arguments, or in the text of a patch that adds them.
func flagIn(args, name string) (value string) {
	for line := range strings.Lines(args) {
		line, _, _ = strings.Cut(line, "#")
		for _, word := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n,\"'{}[]", r) }) {
			if given, ok := strings.CutPrefix(strings.TrimPrefix(word, "--feature-gates="), name+"="); ok {
				value = given
			} else if word == name {
				value = "true"
			}
		}
	}
	return value
}
