package argocd

import (
	"testing"

	"github.com/slipway-lint/slipway/internal/manifest"
)

func TestARepositoryShowsItsArgoCD(t *testing.T) {
	workload := func(name string) string {
		return "{kind: Deployment, metadata: {name: " + name + "}, spec: {template: {spec: {containers: [{image: 'example.com/argoproj/argocd:v3.5.1'}]}}}}"
	}
	for text, want := range map[string]Versions{
		workload("argocd-repo-server"):                                                                {305, 305},
		workload("sync-by-hand"):                                                                      {},
		"{kind: ArgoCD, spec: {version: v2.14.3}}":                                                    {214, 214},
		"images: [{name: example.com/argoproj/argocd, newTag: v3.2.0}]":                               {302, 302},
		"resources: ['https://example.com/argoproj/argo-cd/v3.4.3/manifests/install.yaml']":           {304, 304},
		"resources: ['example.com/argoproj/argo-cd//manifests/crds?ref=v3.3.0']":                      {303, 303},
		"resources: ['https://example.com/argoproj/argo-cd/stable/manifests/install.yaml']":           {},
		"a: b # https://example.com/argoproj/argo-cd/v2.4.3/manifests/install.yaml":                   {},
		"dependencies: [{name: argo-cd, version: 9.4.2, repository: 'https://example.com'}]":          {303, 303},
		"{name: argo-cd, version: 1.0.0}":                                                             {},
		"sources: [{chart: argo-cd, targetRevision: 8.0.1}, {chart: argo-cd, targetRevision: 9.6.0}]": {300, 304},
		"source: {chart: argo-cd, targetRevision: '9.*'}":                                             {},
		"releases: [{chart: argo/argo-cd, version: 11.0.0}]":                                          {304, anyLater},
	} {
		documents, _ := manifest.Parse("", []byte(text), manifest.Helm)
		root := documents[0].Root
		if got := VersionOf(&manifest.Object{Content: root.Map()}).And(PinnedIn(root)).And(PinnedByURL([]byte(text))); got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}
