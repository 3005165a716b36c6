package schemas

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
)

// History is the life of a built-in kind at one API version. A zero Version stands for never.
type History struct {
	// Introduced is the first release that has it, and FirstServed the first that serves it by
	// default. Neither is earlier than Oldest.
	Introduced, FirstServed Version
	// Deprecated may be earlier than Oldest.
	Deprecated Version
	// Removed is the release from which it is gone. One later than Newest is only announced.
	Removed Version
}

// HistoryOf returns the history of a kind, and whether any release has it.
func HistoryOf(gvk schema.GroupVersionKind) (History, bool) {
	r := table().byGVK[gvk]
	if r == nil {
		return History{}, false
	}
	history := History{Introduced: r.present().first(), FirstServed: r.served.first(), Deprecated: r.deprecated, Removed: r.removed}
	if last := cmp.Or(r.served, r.off).last(); last < Newest() {
		history.Removed = last + 1
		if history.Deprecated > last {
			history.Deprecated = 0
		}
	}
	return history, true
}

// Standing is what a release does with a kind.
type Standing int

const (
	// Unknown is a kind that no release has.
	Unknown Standing = iota
	// NotYet is a kind that only later releases have.
	NotYet
	// Off is a kind that the release serves only when it is switched on.
	Off
	// Served is a kind that the release serves by default.
	Served
	// Deprecated is a kind that the release serves by default, but advises against.
	Deprecated
	// Removed is a kind that only earlier releases serve.
	Removed
)

// Standing returns what the release does with a kind.
func (s *Set) Standing(gvk schema.GroupVersionKind) Standing {
	history, known := HistoryOf(gvk)
	kind, _ := s.Kind(gvk)
	switch {
	case !known:
		return Unknown
	case s.version < history.Introduced:
		return NotYet
	case history.Removed != 0 && s.version >= history.Removed:
		return Removed
	case !kind.Served:
		return Off
	case history.Deprecated != 0 && s.version >= history.Deprecated:
		return Deprecated
	}
	return Served
}

// Replacement returns the latest other API version at which the release serves the kind by default.
// It may be an earlier one than gvk's, unless the release serves gvk too.
func (s *Set) Replacement(gvk schema.GroupVersionKind) (schema.GroupVersionKind, bool) {
	own := table().byGVK[gvk]
	if own == nil {
		return schema.GroupVersionKind{}, false
	}
	best := own
	for _, r := range table().byKind[gvk.Kind] {
		if r.home == own.home && r.served.has(s.version) && (!best.served.has(s.version) || r.follows(best)) {
			best = r
		}
	}
	if best == own {
		return schema.GroupVersionKind{}, false
	}
	return best.GroupVersionKind, true
}

// Follows reports whether a is a later API version of the built-in kind that b is.
func Follows(a, b schema.GroupVersionKind) bool {
	later, earlier := table().byGVK[a], table().byGVK[b]
	return later != nil && earlier != nil && a.Kind == b.Kind && later.home == earlier.home && later.follows(earlier)
}

// follows orders versions by age, where Kubernetes' own order is by stability: v2beta1 follows v1.
func (r *row) follows(other *row) bool {
	if r.Group != other.Group {
		return r.Group == r.home
	}
	if major(r.Version) != major(other.Version) && r.served != 0 && other.served != 0 {
		return major(r.Version) > major(other.Version)
	}
	return version.CompareKubeAwareVersionStrings(r.Version, other.Version) > 0
}

func major(apiVersion string) string {
	if end := strings.IndexAny(apiVersion, "ab"); end >= 0 {
		return apiVersion[:end]
	}
	return apiVersion
}
