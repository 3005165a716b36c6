package report

import (
	"cmp"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
)

// Coverage says how much of some bundles was checked.
type Coverage struct {
	Bundles, Objects int
	// Unchecked counts the objects that had no schema, and Partly the others that have an unknown value.
	Unchecked, Partly int
	// Incomplete counts the bundles of which a part could not be rendered, and Remote those of them that have a remote source.
	Incomplete, Remote int
}

// And returns the sum.
func (c Coverage) And(more Coverage) Coverage {
	return Coverage{
		c.Bundles + more.Bundles, c.Objects + more.Objects, c.Unchecked + more.Unchecked,
		c.Partly + more.Partly, c.Incomplete + more.Incomplete, c.Remote + more.Remote,
	}
}

// InFull counts the objects of which every field was checked.
func (c Coverage) InFull() int { return c.Objects - c.Unchecked - c.Partly }

// LeavesUnchecked reports whether an object had no schema, or a part was not rendered or stopped at a limit.
func (s Summary) LeavesUnchecked() bool { return s.Unchecked+s.Incomplete+len(s.Stopped) > 0 }

// Cluster is the coverage of one cluster. The bundles that may go to any have no name.
type Cluster struct {
	Name, Version string
	Coverage
}

// Compare orders by name, with the nameless last.
func (c Cluster) Compare(other Cluster) int {
	if (c.Name == "") != (other.Name == "") {
		return cmp.Compare(other.Name, c.Name)
	}
	return cmp.Or(cmp.Compare(c.Name, other.Name), cmp.Compare(c.Version, other.Version))
}

// Root says why a bundle is taken to be deployed, or not.
type Root struct {
	Bundle   string              `json:"bundle"`
	Cluster  string              `json:"cluster"`
	Evidence bundle.EvidenceKind `json:"evidence"`
	Reason   string              `json:"reason"`
}

// maskedRoots is for the format that prints them, since the first use of the mask reads all the input.
func (r *Report) maskedRoots() []Root {
	roots := slices.Clone(r.Roots)
	for i := range roots {
		root := &roots[i]
		root.Bundle, root.Cluster, root.Reason = r.Secrets.Name(root.Bundle), r.Secrets.Name(root.Cluster), r.Secrets.Text(root.Reason)
	}
	return roots
}

func (r *Report) maskedClusters() []Cluster {
	clusters := slices.Clone(r.Summary.Clusters)
	for i := range clusters {
		clusters[i].Name = r.Secrets.Name(clusters[i].Name)
	}
	return clusters
}
