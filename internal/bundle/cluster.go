package bundle

import (
	"slices"

	"github.com/slipway-lint/slipway/internal/source/walk"
)

// Cluster is what the input says of the cluster that a bundle goes to. What it leaves empty fits any cluster.
type Cluster struct {
	// Title is what reports and the settings call it: its folder, destination or environment.
	Title string
	// Settings names the version and the snapshot that the settings give it.
	Settings string
	// Folder is the absolute path of the cluster's folder in a Flux repository.
	Folder string
	// Name or Server is set for a declaration's destination. One cluster may be known by both.
	Name, Server string
	// Environment and Context are those of a helmfile's release.
	Environment, Context string
}

// Place is all that the settings of a bundle depend on.
type Place struct{ Path, DeclaredIn, Cluster string }

// Place returns the bundle's.
func (b *Bundle) Place() Place { return Place{b.Path, b.DeclaredIn, b.Cluster.Title} }

// Local is the name and the server of the cluster that the controller itself runs in.
const Local = "in-cluster"

// MayBe reports whether nothing tells two clusters apart.
func (c Cluster) MayBe(other Cluster) bool {
	fits := func(a, b string) bool { return a == b || a == "" || b == "" }
	return c.Settings == other.Settings && fits(c.Name, other.Name) && fits(c.Server, other.Server) &&
		fits(c.Environment, other.Environment) && fits(c.Context, other.Context) &&
		(fits(c.Folder, other.Folder) || walk.Within(c.Folder, other.Folder) || walk.Within(other.Folder, c.Folder))
}

// Choice is the place of an undeclared bundle among its alternatives. All that the bundle declares shares it.
type Choice struct {
	// Sets number, in rising order, the sets of bundles of which only one goes to any cluster.
	Sets []int
}

func (c *Choice) excludes(other *Choice) bool {
	if c == other || c == nil || other == nil {
		return false
	}
	for a, b := c.Sets, other.Sets; len(a) > 0 && len(b) > 0; {
		switch {
		case a[0] == b[0]:
			return true
		case a[0] < b[0]:
			a = a[1:]
		default:
			b = b[1:]
		}
	}
	return false
}

// SharesClusterWith reports whether two bundles may provide for each other. That is not transitive:
// a common part goes to the clusters of both dev and prod.
func (b *Bundle) SharesClusterWith(other *Bundle) bool {
	return b == other || !b.Choice.excludes(other.Choice) && b.Cluster.MayBe(other.Cluster)
}

// Clusters returns the titles of those that something is deployed to, sorted.
func (t *Tree) Clusters() []string {
	var titles []string
	for _, b := range t.Bundles {
		if b.Cluster.Title != "" && !b.IsIdle() {
			titles = append(titles, b.Cluster.Title)
		}
	}
	slices.Sort(titles)
	return slices.Compact(titles)
}
