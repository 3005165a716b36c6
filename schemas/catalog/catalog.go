// Package catalog holds the schemas of popular custom kinds, for when their CRDs are not in the input.
// That it has a kind says nothing about whether a cluster serves it.
package catalog

import (
	_ "embed" // For the table.
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

//go:embed kinds.tsv
var kindsTable string

// Kind is a custom kind at one API version.
type Kind struct {
	schema.GroupVersionKind
	// Resource is the plural name in URLs and rules.
	Resource   string
	Namespaced bool
	// Project declares it. FirstRelease and LastRelease are the oldest and the newest known to have it.
	Project, FirstRelease, LastRelease string
	// HasDefaulter is true when a mutating webhook of the project may fill in a required field.
	HasDefaulter bool
	// IsBehind is true when clusters commonly run much later releases than LastRelease.
	IsBehind bool

	newest, widest string
}

type index struct {
	kinds   []*Kind
	byGroup map[string][]*Kind
}

var table = sync.OnceValue(func() index {
	all := index{byGroup: map[string][]*Kind{}}
	for line := range strings.Lines(kindsTable) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		cells := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		kind := &Kind{
			GroupVersionKind: schema.FromAPIVersionAndKind(cells[0], cells[1]), Resource: cells[2], Namespaced: cells[3] == "namespaced",
			Project: cells[4], FirstRelease: cells[5], LastRelease: cells[6],
			HasDefaulter: strings.Contains(cells[7], "defaulter"), IsBehind: strings.Contains(cells[7], "behind"),
			newest: cells[8], widest: cells[9],
		}
		all.kinds, all.byGroup[kind.Group] = append(all.kinds, kind), append(all.byGroup[kind.Group], kind)
	}
	return all
})

// Kinds returns every kind, sorted by apiVersion and kind. The caller must not change them.
func Kinds() []*Kind { return table().kinds }

// InGroup returns the kinds of an API group. The caller must not change them.
func InGroup(group string) []*Kind {
	if !strings.Contains(group, ".") {
		return nil
	}
	return table().byGroup[group]
}

// Find returns a kind at one API version, or nil.
func Find(gvk schema.GroupVersionKind) *Kind {
	return first(gvk.Group, func(kind *Kind) bool { return kind.GroupVersionKind == gvk })
}

// FindAnyVersion returns a kind at some API version, or nil. Its resource and scope are those of every version.
func FindAnyVersion(wanted schema.GroupKind) *Kind {
	return first(wanted.Group, func(kind *Kind) bool { return kind.Kind == wanted.Kind })
}

func first(group string, fits func(*Kind) bool) *Kind {
	kinds := InGroup(group)
	if at := slices.IndexFunc(kinds, fits); at >= 0 {
		return kinds[at]
	}
	return nil
}

// Source names the newest release that the schema is from.
func (k *Kind) Source() string { return k.Project + " " + k.LastRelease }
