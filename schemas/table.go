package schemas

import (
	_ "embed" // For the table.
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

//go:embed data/kinds.tsv
var kindsTable string

// row is all that is known of a kind at one API version, across releases.
type row struct {
	Kind
	definition  string
	served, off releases
	// deprecated and removed are as the last release that had the kind announced them.
	deprecated, removed Version
	// home is the group that the kind ends up in: apps for a Deployment of extensions.
	home string
}

func (r *row) present() releases { return r.served | r.off }

type index struct {
	rows   []*row
	byGVK  map[schema.GroupVersionKind]*row
	byKind map[string][]*row
	groups map[string]bool
	// stable holds the API versions that are there to stay.
	stable map[schema.GroupVersion]bool
	all    releases
}

var table = sync.OnceValue(func() *index {
	kinds := &index{
		byGVK: map[schema.GroupVersionKind]*row{}, byKind: map[string][]*row{},
		groups: map[string]bool{}, stable: map[schema.GroupVersion]bool{},
	}
	for line := range strings.Lines(kindsTable) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		r := parseRow(strings.Fields(line))
		kinds.rows = append(kinds.rows, r)
		kinds.byGVK[r.GroupVersionKind], kinds.groups[r.Group] = r, true
		kinds.byKind[r.Kind.Kind] = append(kinds.byKind[r.Kind.Kind], r)
		if major(r.Version) == r.Version {
			kinds.stable[r.GroupVersion()] = true
		}
		kinds.all |= r.served
	}
	return kinds
})

func parseRow(cells []string) *row {
	return &row{
		Kind: Kind{
			GroupVersionKind: schema.FromAPIVersionAndKind(cells[0], cells[1]),
			Resource:         cells[2],
			Namespaced:       cells[3] == "namespaced",
		},
		definition: cells[4],
		served:     parseReleases(cells[5]),
		off:        parseReleases(cells[6]),
		deprecated: parseMinor(cells[7]),
		removed:    parseMinor(cells[8]),
		home:       strings.TrimPrefix(cells[9], "-"),
	}
}
