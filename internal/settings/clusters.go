package settings

import (
	"strconv"

	"github.com/slipway-lint/slipway/internal/bundle"
)

// Cluster is the part of a Scope that describes a cluster.
type Cluster struct {
	KubeVersion   KubeVersion   `yaml:"kube-version" doc:"The Kubernetes release that it runs, such as 1.34."`
	Platform      Platform      `yaml:"platform" doc:"Its distribution of Kubernetes."`
	Cluster       List[Path]    `yaml:"cluster" doc:"What it holds: empty, or files and folders of its objects."`
	Schemas       List[Path]    `yaml:"schemas" doc:"More schemas: CRDs, saved OpenAPI documents or folders of JSON schemas."`
	CRDs          List[Address] `yaml:"crds" doc:"URLs of its CRDs, which slipway vendor fetches and pins."`
	AllowRegistry List[string]  `yaml:"allow-registry" doc:"The only registries that it can pull from."`
	Assume        Assume        `yaml:"assume" doc:"What it has, though the manifests do not show it."`
}

func (c Cluster) scope() *Scope {
	return &Scope{KubeVersion: c.KubeVersion, Platform: c.Platform, Cluster: c.Cluster, Schemas: c.Schemas, CRDs: c.CRDs, AllowRegistry: c.AllowRegistry, Assume: c.Assume}
}

func (s *Scope) cluster() Cluster {
	return Cluster{KubeVersion: s.KubeVersion, Platform: s.Platform, Cluster: s.Cluster, Schemas: s.Schemas, CRDs: s.CRDs, AllowRegistry: s.AllowRegistry, Assume: s.Assume}
}

// Of returns what holds for a bundle. What an override says of the cluster at a declaration holds for all that this deploys.
func (s *Settings) Of(place bundle.Place) *Profile {
	file := s.FileOf(place.Path)
	if file == nil {
		return s.For(place.Path)
	}
	id, scopes := file.Name, []*Scope{&file.Scope}
	for i := range file.Overrides {
		switch override := &file.Overrides[i]; {
		case file.Matches(override.Paths, s.Here.Abs(place.Path)):
			id, scopes = id+"\x00"+strconv.Itoa(i), append(scopes, &override.Scope)
		case place.DeclaredIn != "" && file.Matches(override.Paths, s.Here.Abs(place.DeclaredIn)):
			id, scopes = id+"\x01"+strconv.Itoa(i), append(scopes, override.cluster().scope())
		}
	}
	if cluster, ok := file.Clusters[place.Cluster]; ok && place.Cluster != "" {
		id, scopes = id+"\x02"+place.Cluster, append(scopes, cluster.scope())
	}
	return s.profile(id, scopes)
}
