package main

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
)

// kindID is a kind at one API version.
type kindID struct{ apiVersion, kind string }

func (id kindID) compare(other kindID) int {
	return cmp.Or(cmp.Compare(id.apiVersion, other.apiVersion), cmp.Compare(id.kind, other.kind))
}

func (id kindID) group() string {
	group, _ := path.Split(id.apiVersion)
	return strings.TrimSuffix(group, "/")
}

// state is what a release does with a kind.
type state string

const (
	absent state = "absent"
	off    state = "off"
	served state = "served"
)

// serving is what a server's discovery says of a kind.
type serving struct {
	resource, scope string
	state           state
}

// lifecycle holds the releases that a type's tags announce; zero stands for none.
type lifecycle struct {
	introduced, deprecated, removed int
	successorGroup                  string
}

// kind is a kind as the source of one release declares it.
type kind struct {
	serving
	lifecycle
	declared   *goType
	definition string
}

// declaredKinds returns the types that have an endpoint of their own, whether or not it is still served.
func declaredKinds(s *source) (map[kindID]*kind, error) {
	packages, err := s.apiPackages()
	if err != nil {
		return nil, err
	}
	kinds := map[kindID]*kind{}
	for _, pkg := range packages {
		apiVersion := path.Join(firstString(pkg.constants["GroupName"].value), path.Base(pkg.path))
		for name, t := range pkg.types {
			id := kindID{apiVersion, name}
			if !hasEndpoint(id, t.kindTags) {
				continue
			}
			scope := scopeOf(!t.kindTags.has("genclient:nonNamespaced"))
			kinds[id] = &kind{serving: serving{resource: plural(name), scope: scope}, lifecycle: lifecycleOf(id, t.kindTags), declared: t}
		}
	}
	return kinds, nil
}

// hasEndpoint goes by whether the type asks for a client. Bindings and, in older releases, reviews
// have clients that are not generated.
func hasEndpoint(id kindID, typeTags tags) bool {
	if typeTags.has("genclient:noVerbs") {
		return strings.HasSuffix(id.kind, "Review")
	}
	return typeTags.has("genclient") || id == kindID{"v1", "Binding"}
}

func scopeOf(namespaced bool) string {
	if namespaced {
		return "namespaced"
	}
	return "cluster"
}

func plural(kind string) string {
	name := strings.ToLower(kind)
	switch {
	case strings.HasSuffix(name, "endpoints"), strings.HasSuffix(name, "parameters"):
		return name
	case strings.HasSuffix(name, "s"):
		return name + "es"
	case strings.HasSuffix(name, "y"):
		return strings.TrimSuffix(name, "y") + "ies"
	}
	return name + "s"
}

func isStable(id kindID) bool { return !isAlpha(id) && !strings.Contains(id.apiVersion, "beta") }

func isAlpha(id kindID) bool { return strings.Contains(id.apiVersion, "alpha") }

// lifecycleOf reads the tags as prerelease-lifecycle-gen does: each stage lasts three releases unless it is given.
func lifecycleOf(id kindID, typeTags tags) lifecycle {
	const prefix, stage = "k8s:prerelease-lifecycle-gen:", 3
	minor := func(name string) int {
		number, _ := strconv.Atoi(strings.TrimPrefix(typeTags.first(prefix+name), "1.")) // Zero where there is no tag.
		return number
	}
	life := lifecycle{introduced: minor("introduced")}
	if life.introduced == 0 || isStable(id) {
		life.deprecated = deprecatedStable[id]
		return life
	}
	life.deprecated = cmp.Or(minor("deprecated"), life.introduced+stage)
	life.removed = cmp.Or(minor("removed"), life.deprecated+stage)
	life.successorGroup, _, _ = strings.Cut(typeTags.first(prefix+"replacement"), ",")
	return life
}

// deriveStates works out what each release does with each kind that its source declares.
func deriveStates(apis []*api) {
	firstDeclared, firstAnnounced := map[kindID]int{}, map[kindID]lifecycle{}
	for _, release := range slices.Backward(apis) {
		for id, k := range release.kinds {
			firstDeclared[id] = release.minor
			if k.removed != 0 {
				firstAnnounced[id] = k.lifecycle
			}
		}
	}
	for _, release := range apis {
		for id, k := range release.kinds {
			if k.removed == 0 && !isStable(id) {
				// Types have had lifecycle tags since 1.19.
				k.lifecycle = firstAnnounced[id]
			}
			k.state = deriveState(id, release.minor, firstDeclared[id], k.removed)
		}
	}
}

func deriveState(id kindID, minor, firstDeclared, removed int) state {
	const newBetasOffSince = 24
	for _, e := range exceptions {
		if e.covers(id, minor) {
			return e.state
		}
	}
	switch {
	case removed != 0 && minor >= removed:
		return absent
	case isAlpha(id), !isStable(id) && firstDeclared >= newBetasOffSince:
		return off
	}
	return served
}
