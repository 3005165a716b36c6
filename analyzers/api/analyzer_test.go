package api

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/schemas"
)

func objectOf(typeName string) *manifest.Object {
	apiVersion, kind, _ := strings.Cut(typeName, " ")
	return &manifest.Object{Content: map[string]any{"apiVersion": apiVersion, "kind": kind}}
}

// analyze takes the cluster to serve every custom group, so that only the target's own kinds count.
func analyze(t *testing.T, version schemas.Version, objects ...*manifest.Object) (found []finding.Finding) {
	target := &rehearsal.Target{Contents: cluster.Contents{Version: version, Assumed: cluster.Assumed{APIGroups: []string{"*"}}}, Server: apiserver.New(version, nil)}
	err := Analyzer.Run(&analyzers.Pass{
		Rehearsal: rehearsal.Rehearse(t.Context(), rehearsal.Request{
			Bundles:  []*bundle.Bundle{{Result: render.Result{Objects: objects}}},
			TargetOf: func(*bundle.Bundle) *rehearsal.Target { return target },
		}),
		Report: func(_ *rehearsal.Run, f finding.Finding) { found = append(found, f) },
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestFindings(t *testing.T) {
	migrate := func(to string) *finding.Repair { return &finding.Repair{Kind: finding.MigrateAPI, Text: to} }
	replace := func(by string) *finding.Repair { return &finding.Repair{Kind: finding.ReplaceValue, Text: by} }
	for _, c := range []struct {
		version              schemas.Version
		typeName, head, says string
		repair               *finding.Repair
	}{
		{16, "apps/v1beta2 Deployment", "error api-removed apiVersion", "removed in Kubernetes 1.16", migrate("apps/v1")},
		{34, "extensions/v1beta1 Ingress", "error api-removed apiVersion", "pathType", migrate("networking.k8s.io/v1")},
		{25, "policy/v1beta1 PodSecurityPolicy", "error api-removed apiVersion", "pod-security.kubernetes.io/enforce", nil},
		{20, "settings.k8s.io/v1alpha1 PodPreset", "error api-removed apiVersion", "removed in Kubernetes 1.20", nil},
		{31, "resource.k8s.io/v1alpha2 ResourceClaim", "error api-removed apiVersion", "1.34 is the first", nil},
		{22, "batch/v1beta1 CronJob", "warning api-deprecated apiVersion", "refused from 1.25", migrate("batch/v1")},
		{34, "v1 Endpoints", "note api-deprecated apiVersion", "EndpointSlice", nil},
		{20, "batch/v1 CronJob", "error api-unavailable apiVersion", "arrives in Kubernetes 1.21, so 1.20 refuses it; use batch/v1beta1", nil},
		{33, "resource.k8s.io/v1beta1 DeviceClass", "error api-unavailable apiVersion",
			"--runtime-config=resource.k8s.io/v1beta1=true --feature-configurations=DynamicResourceAllocation=true", nil},
		{34, "resource.k8s.io/v1beta2 DeviceClass", "error api-unavailable apiVersion", "off by default", migrate("resource.k8s.io/v1")},
		{34, "apps/v1 Deploymnet", "error unknown-kind kind", `did you mean "Deployment"?`, replace("Deployment")},
		{34, "v1 service", "error unknown-kind kind", `did you mean "Service"?`, replace("Service")},
		{34, "v1 Deployment", "error unknown-kind apiVersion", `did you mean "apps/v1"?`, replace("apps/v1")},
		{15, "app/v1 Deployment", "error unknown-kind apiVersion", `did you mean "apps/v1"?`, replace("apps/v1")},
		{34, "apps/v2 Deployment", "error unknown-kind apiVersion", `did you mean "apps/v1"?`, replace("apps/v1")},
		{34, "apps/v1/ Deployment", "error unknown-kind apiVersion", `in "apps/v1/"`, replace("apps/v1")},
		{34, "core/v1 Pod", "error unknown-kind apiVersion", `did you mean "v1"?`, replace("v1")},
		{34, "rbac/v1 Role", "error unknown-kind apiVersion", "did you mean", replace("rbac.authorization.k8s.io/v1")},
		{34, "networking.k8.io/v1 Ingress", "error unknown-kind apiVersion", "did you mean", replace("networking.k8s.io/v1")},
		{34, "v1 HorizontalPodAutoscaler", "error unknown-kind apiVersion", `did you mean "autoscaling/v2"?`, nil},
		{34, "app/v1 Deploymnet", "error unknown-kind apiVersion", `did you mean "Deployment" in "apps/v1"?`, nil},
		{34, "policy/v1 PodSecurityPolicy", "error unknown-kind apiVersion", "does not serve that either", nil},
		{34, "v1 DeploymentConfig", "error unknown-kind apiVersion", "kubectl api-resources", nil},
	} {
		found := analyze(t, c.version, objectOf(c.typeName))
		if len(found) != 1 {
			t.Errorf("%s on %s: %d findings", c.typeName, c.version, len(found))
			continue
		}
		f := found[0]
		head, text := string(f.Severity())+" "+f.Rule.Name+" "+f.Field.String(), f.Message+"\n"+f.Remedy
		if head != c.head || !strings.Contains(text, c.says) || !cmp.Equal(f.Repair, c.repair) {
			t.Errorf("%s on %s: got %s, repair %v:\n%s\nwant %s, repair %v, and %q", c.typeName, c.version, head, f.Repair, text, c.head, c.repair, c.says)
		}
	}
}

func TestWhatIsNotItsToJudge(t *testing.T) {
	defined, unknown := objectOf("settings.k8s.io/v1alpha1 PodPreset"), objectOf("${API} Deployment")
	definition := objectOf("apiextensions.k8s.io/v1 CustomResourceDefinition")
	definition.Content["spec"] = map[string]any{"group": "settings.k8s.io", "version": "v1alpha1", "names": map[string]any{"kind": "PodPreset"}}
	unknown.Unknown = []manifest.Path{apiVersionField}
	if found := analyze(t, 34, definition, defined, unknown, objectOf("v1 "), objectOf("gateway.networking.k8s.io/v1 Gateway")); len(found) > 0 {
		t.Errorf("got %+v", found)
	}
}

func TestErrorsAreExactlyForWhatIsNotServed(t *testing.T) {
	for version := schemas.Oldest(); version <= schemas.Newest(); version++ {
		for _, gvk := range schemas.BuiltIn() {
			refused := false
			for _, f := range analyze(t, version, objectOf(describe(gvk))) {
				refused = f.Severity() == finding.Error
				if strings.TrimSpace(f.Remedy) == "" || refused != (f.Cure == finding.CureEdit) {
					t.Errorf("%s on %s: remedy %q, cure %q", gvk, version, f.Remedy, f.Cure)
				}
			}
			if kind, _ := schemas.For(version).Kind(gvk); kind.Served == refused {
				t.Errorf("%s on %s: served and refused are both %t", gvk, version, refused)
			}
		}
	}
}
