package forecast

import (
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/schemas"
)

// Cluster is how the bundles of one cluster fare on each release.
type Cluster struct {
	Name string
	// Runs is the release that the settings give it, or zero.
	Runs     schemas.Version
	Releases []Release
}

// byCluster divides the findings of each release by the cluster that their bundles go to.
func byCluster(linter *session.Session, tree *bundle.Tree, findings [][]finding.Finding) []Cluster {
	var clusters []Cluster
	for _, name := range tree.Clusters() {
		cluster, own := Cluster{Name: name}, map[string]bool{}
		for _, b := range tree.Bundles {
			if own[b.Name] = b.Cluster.Title == name; !own[b.Name] {
				continue
			}
			if profile := linter.Settings.Of(b.Place()); cluster.Runs == 0 && profile.KubeVersion != "" {
				cluster.Runs = profile.Version()
			}
		}
		for i, found := range findings {
			cluster.Releases = append(cluster.Releases, releaseOf(schemas.Oldest()+schemas.Version(i), slices.DeleteFunc(slices.Clone(found), func(f finding.Finding) bool {
				return !slices.ContainsFunc(f.Bundles, func(name string) bool { return own[name] })
			})))
		}
		clusters = append(clusters, cluster)
	}
	return clusters
}

// gradesOf keeps no more of the findings than is counted, so that each release's objects can be freed.
func gradesOf(findings []finding.Finding) []finding.Finding {
	grades := make([]finding.Finding, len(findings))
	for i, f := range findings {
		grades[i] = finding.Finding{Level: f.Severity(), Bundles: f.Bundles}
	}
	return grades
}
