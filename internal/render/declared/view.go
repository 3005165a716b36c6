package declared

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// Index holds the objects that declarations refer to. One tree may describe several clusters, so
// it records where each object comes from. It is safe for concurrent reading.
type Index struct {
	entries      map[indexKey][]indexEntry
	apiVersions  map[string]bool
	fluxInstalls []fluxInstall
}

type indexKey struct{ kind, name string }

type indexEntry struct {
	object *manifest.Object
	home   string
	// isRendered is true when the object is as its own declaration builds it.
	isRendered bool
}

// rankFrom is higher for an entry that is more likely in the cluster of home.
func (e indexEntry) rankFrom(home string) int {
	rank := 2 * Nearness(e.home, home)
	if e.isRendered {
		rank++
	}
	return rank
}

// NewIndex returns an empty index.
func NewIndex() *Index {
	return &Index{entries: map[indexKey][]indexEntry{}, apiVersions: map[string]bool{}}
}

// Add records objects. home is the absolute path of the file that leads to them.
func (x *Index) Add(objects []*manifest.Object, home string, isRendered bool) {
	for _, object := range objects {
		var names []string
		switch object.Kind() {
		case "ConfigMap", "Secret", "GitRepository", "OCIRepository", "Bucket", "HelmRepository", "HelmChart", "ResourceSetInputProvider":
			names = []string{object.Name()}
		case "ArtifactGenerator":
			for _, artifact := range object.Get("spec", "artifacts").Items() {
				names = append(names, artifact.Get("name").Text())
			}
		case "CustomResourceDefinition":
			spec := object.Get("spec")
			for _, version := range spec.Get("versions").Items() {
				x.serve(spec.Get("group").Text()+"/"+version.Get("name").Text(), spec.Get("names", "kind").Text())
			}
		}
		if group := object.GVK().Group; strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io") || group == "gateway.networking.k8s.io" {
			x.serve(object.APIVersion(), object.Kind())
		}
		if strings.HasSuffix(object.GVK().Group, ".openshift.io") {
			// Charts tell that they are on OpenShift by these.
			x.serve("security.openshift.io/v1", "SecurityContextConstraints")
			x.serve("route.openshift.io/v1", "Route")
			x.serve("apps.openshift.io/v1", "DeploymentConfig")
		}
		if install, ok := fluxInstallOf(object); ok {
			install.indexEntry = indexEntry{object, home, isRendered}
			x.fluxInstalls = append(x.fluxInstalls, install)
		}
		for _, name := range names {
			key := indexKey{object.Kind(), name}
			x.entries[key] = append(x.entries[key], indexEntry{object, home, isRendered})
		}
	}
}

func (x *Index) serve(apiVersion, kind string) {
	x.apiVersions[apiVersion], x.apiVersions[apiVersion+"/"+kind] = true, true
}

// APIVersions returns the custom APIs that the tree defines or uses, as a chart asks for them.
func (x *Index) APIVersions() []string { return slices.Sorted(maps.Keys(x.apiVersions)) }

// View is the index as one declaration sees it.
type View struct {
	Index *Index
	// Home is the absolute path of the file that leads to the declaration.
	Home string
	// FluxSetting is the version of Flux that the settings give.
	FluxSetting FluxVersion
	// Consulted are the objects that were found.
	Consulted []*manifest.Object
}

// Find returns the nearest object of that name, or nil if there is none or the nearest disagree.
// An ArtifactGenerator goes by the names of its artifacts.
func (s *View) Find(kind, namespace, name string) *manifest.Object {
	var best *manifest.Object
	bestRank, disputed := -1, false
	for _, entry := range s.Index.entries[indexKey{kind, name}] {
		if written := entry.object.Namespace(); written != "" && namespace != "" && written != namespace {
			continue
		}
		switch rank := entry.rankFrom(s.Home); {
		case rank > bestRank, rank == bestRank && entry.home == s.Home:
			best, bestRank, disputed = entry.object, rank, false
		case rank == bestRank:
			disputed = disputed || !sameBody(best, entry.object)
		}
	}
	if best == nil || disputed {
		return nil
	}
	s.Consulted = append(s.Consulted, best)
	return best
}

func sameBody(a, b *manifest.Object) bool {
	return !slices.ContainsFunc([]string{"spec", "data", "stringData"}, func(field string) bool {
		return !reflect.DeepEqual(a.Content[field], b.Content[field])
	})
}

// Nearness counts the leading folders that two paths share.
func Nearness(a, b string) int {
	a, b = a+"/", b+"/"
	shared := 0
	for i := 0; i < len(a) && i < len(b) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			shared++
		}
	}
	return shared
}
