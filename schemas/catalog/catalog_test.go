package catalog

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/suggest"
)

func TestKindsHaveTheirScopeAndResource(t *testing.T) {
	for _, want := range []Kind{
		{GroupVersionKind: schema.FromAPIVersionAndKind("helm.toolkit.fluxcd.io/v2", "HelmRelease"), Resource: "helmreleases", Namespaced: true},
		{GroupVersionKind: schema.FromAPIVersionAndKind("gateway.networking.k8s.io/v1", "Gateway"), Resource: "gateways", Namespaced: true},
		{GroupVersionKind: schema.FromAPIVersionAndKind("monitoring.coreos.com/v1", "Prometheus"), Resource: "prometheuses", Namespaced: true},
		{GroupVersionKind: schema.FromAPIVersionAndKind("cert-manager.io/v1", "ClusterIssuer"), Resource: "clusterissuers"},
		{GroupVersionKind: schema.FromAPIVersionAndKind("kyverno.io/v1", "ClusterPolicy"), Resource: "clusterpolicies"},
	} {
		if got := Find(want.GroupVersionKind); got == nil || got.Resource != want.Resource || got.Namespaced != want.Namespaced {
			t.Errorf("%s is %+v", want.GroupVersionKind, got)
		}
	}
	for _, kind := range Kinds() {
		if other := FindAnyVersion(kind.GroupKind()); other.Resource != kind.Resource || other.Namespaced != kind.Namespaced {
			t.Errorf("%s differs from version %s in its resource or scope", kind.GroupVersionKind, other.Version)
		}
	}
}

func TestTablesAreSmallAndHoldOnlyFacts(t *testing.T) {
	if size := len(kindsTable) + len(schemasTable); size > 3<<20 {
		t.Errorf("the tables take %d bytes", size)
	}
	if strings.Contains(schemasTable, `"description":"`) || strings.Contains(schemasTable, "x-kubernetes-validations") {
		t.Error("the schemas hold a project's text or CEL")
	}
}

// Each field was new once. If it passes for a slip of one beside it, the release that added it met a false error.
func TestFewFieldsPassForSlipsOfTheirSiblings(t *testing.T) {
	fields, mistaken := map[string]bool{}, map[string]bool{}
	for line := range strings.Lines(schemasTable) {
		name, _, _ := strings.Cut(line, "\t")
		siblings, _ := part(name)["properties"].(map[string]any)
		for field, written := range siblings {
			fields[field] = true
			for other, known := range siblings {
				if written.(map[string]any)["type"] == known.(map[string]any)["type"] && suggest.IsSlip(field, other) {
					mistaken[min(field, other)+" "+max(field, other)] = true
				}
			}
		}
	}
	if t.Logf("%d pairs among %d names", len(mistaken), len(fields)); len(mistaken)*250 > len(fields) {
		t.Errorf("too many: %q", slices.Sorted(maps.Keys(mistaken)))
	}
}
