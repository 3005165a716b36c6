package schemas_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/schemas"
)

func gvk(text string) schema.GroupVersionKind {
	apiVersion, kind, _ := strings.Cut(text, " ")
	return schema.FromAPIVersionAndKind(apiVersion, kind)
}

func TestParseVersion(t *testing.T) {
	for text, want := range map[string]schemas.Version{
		"1.15": 15, "v1.16.2": 16, "v1.29.4-eks-036c24b": 29, "v1.30.2+k3s1": 30, "1.31+": 31, "1.37": 37,
		"1.14": 0, "1.99": 0, "2.20": 0, "1": 0, "latest": 0, "": 0, "1.99999999999999999999": 0,
	} {
		if got, err := schemas.ParseVersion(text); got != want || (err == nil) != (want != 0) {
			t.Errorf("ParseVersion(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestEveryReleaseIsWhole(t *testing.T) {
	for version := schemas.Oldest(); version <= schemas.Newest(); version++ {
		if definitions := reachable(t, schemas.For(version)); len(definitions) < 300 {
			t.Errorf("%s has only %d definitions", version, len(definitions))
		}
	}
}

func TestFieldsFollowTheRelease(t *testing.T) {
	for version, want := range map[schemas.Version]bool{27: false, 28: true} {
		set := schemas.For(version)
		podSpec := set.Schema(gvk("v1 Pod")).Properties["spec"]
		container := set.Resolve(set.Resolve(&podSpec).Properties["initContainers"].Items.Schema)
		if _, got := container.Properties["restartPolicy"]; got != want {
			t.Errorf("%s: a container has restartPolicy: %t, want %t", version, got, want)
		}
	}
	if schemas.For(25).Schema(gvk("batch/v1beta1 CronJob")) != nil {
		t.Error("a removed kind has a schema")
	}
}

func TestHistory(t *testing.T) {
	for kind, want := range map[string]schemas.History{
		"apps/v1 Deployment":                              {Introduced: 15, FirstServed: 15},
		"apps/v1beta2 Deployment":                         {Introduced: 15, FirstServed: 15, Deprecated: 9, Removed: 16},
		"autoscaling/v2beta2 HorizontalPodAutoscaler":     {Introduced: 15, FirstServed: 15, Deprecated: 23, Removed: 26},
		"flowcontrol.apiserver.k8s.io/v1beta2 FlowSchema": {Introduced: 23, FirstServed: 23, Deprecated: 26, Removed: 29},
		"networking.k8s.io/v1 Ingress":                    {Introduced: 19, FirstServed: 19},
		"settings.k8s.io/v1alpha1 PodPreset":              {Introduced: 15, Removed: 20},
		"storage.k8s.io/v1beta1 CSIStorageCapacity":       {Introduced: 21, FirstServed: 21, Deprecated: 24, Removed: 27},
		"v1 Endpoints":                                    {Introduced: 15, FirstServed: 15, Deprecated: 33},
	} {
		if got, _ := schemas.HistoryOf(gvk(kind)); got != want {
			t.Errorf("%s: got %+v, want %+v", kind, got, want)
		}
	}
}

func TestStandingAndReplacement(t *testing.T) {
	for _, c := range []struct {
		version     schemas.Version
		kind        string
		standing    schemas.Standing
		replacement string
	}{
		{34, "apps/v1 Deployment", schemas.Served, ""},
		{34, "apps/v1 Job", schemas.Unknown, ""},
		{34, "v1 Event", schemas.Served, ""},
		{15, "extensions/v1beta1 Deployment", schemas.Deprecated, "apps/v1"},
		{16, "extensions/v1beta1 NetworkPolicy", schemas.Removed, "networking.k8s.io/v1"},
		{16, "extensions/v1beta1 PodSecurityPolicy", schemas.Removed, "policy/v1beta1"},
		{25, "extensions/v1beta1 PodSecurityPolicy", schemas.Removed, ""},
		{18, "extensions/v1beta1 Ingress", schemas.Deprecated, "networking.k8s.io/v1beta1"},
		{22, "extensions/v1beta1 Ingress", schemas.Removed, "networking.k8s.io/v1"},
		{18, "networking.k8s.io/v1 Ingress", schemas.NotYet, "networking.k8s.io/v1beta1"},
		{22, "autoscaling/v2beta1 HorizontalPodAutoscaler", schemas.Deprecated, "autoscaling/v2beta2"},
		{26, "autoscaling/v2beta1 HorizontalPodAutoscaler", schemas.Removed, "autoscaling/v2"},
		{25, "events.k8s.io/v1beta1 Event", schemas.Removed, "events.k8s.io/v1"},
		{21, "batch/v2alpha1 CronJob", schemas.Removed, "batch/v1"},
		{19, "settings.k8s.io/v1alpha1 PodPreset", schemas.Off, ""},
		{30, "admissionregistration.k8s.io/v1beta1 ValidatingAdmissionPolicy", schemas.Off, "admissionregistration.k8s.io/v1"},
	} {
		set := schemas.For(c.version)
		replacement, _ := set.Replacement(gvk(c.kind))
		if standing := set.Standing(gvk(c.kind)); standing != c.standing || replacement.GroupVersion().String() != c.replacement {
			t.Errorf("%s on %s: got standing %d and %v, want %d and %q", c.kind, c.version, standing, replacement, c.standing, c.replacement)
		}
	}
}

func TestCouldBeCustom(t *testing.T) {
	for want, kinds := range map[bool][]string{
		true: {
			"gateway.networking.k8s.io/v1 Gateway", "snapshot.storage.k8s.io/v1 VolumeSnapshot",
			"autoscaling.k8s.io/v1 VerticalPodAutoscaler", "metrics.k8s.io/v1beta1 PodMetrics",
			"serving.knative.dev/v1 Service", "scheduling.x-k8s.io/v1alpha1 PodGroup", "networking.x-k8s.io/v1 Ingress",
			"migration.k8s.io/v1alpha1 StorageVersionMigration", "projectcalico.org/v3 NetworkPolicy",
			"rbac.istio.io/v1alpha1 ServiceRole", "apps.kruise.io/v1beta1 StatefulSet", "resource.k8s.io/v1alpha9 Widget",
		},
		false: {
			"apps/v1 Deployment", "networking.k8s.io/v1beta1 Ingress", "apps/v1 Deploymnet", "v1 Route", "app/v1 Deployment",
			"rbac/v1 Role", "networking.k8s.io/v2 Ingress", "networking.k8s.io/v1 Gateway", "networking.k8s.io Ingress",
			"rbac.authorisation.k8s.io/v1 Role", "networking.k8.io/v1 Ingress", "rbac.k8s.io/v1 Role", "rbac.authorization/v1 Role",
			"apps.k8s.io/v1 Deployment", "Example.com/v1 Widget", "example.com/v1/x Widget",
		},
	} {
		for _, kind := range kinds {
			if schemas.CouldBeCustom(gvk(kind)) != want {
				t.Errorf("CouldBeCustom(%s) is not %t", kind, want)
			}
		}
	}
}
