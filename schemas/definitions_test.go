package schemas

import "testing"

func TestDataStaysSmall(t *testing.T) {
	if size := len(kindsTable) + len(definitionsTable); size > 5_000_000 {
		t.Errorf("the embedded data has %d bytes", size)
	}
}

func TestDefinitionTextMatchesWholeNames(t *testing.T) {
	for _, name := range []string{"", "a", "io.k8s.api.core.v1.Po", "z"} {
		if text := definitionText(name, Newest()); text != "" {
			t.Errorf("%q is defined as %.60s", name, text)
		}
	}
}

// BenchmarkFirstLookUp decodes what a plain Deployment needs, with nothing decoded before.
func BenchmarkFirstLookUp(b *testing.B) {
	for b.Loop() {
		set := &Set{version: Newest()}
		for _, name := range []string{
			"api.apps.v1.Deployment", "api.apps.v1.DeploymentSpec", "api.core.v1.PodTemplateSpec", "api.core.v1.PodSpec",
			"api.core.v1.Container", "apimachinery.pkg.apis.meta.v1.ObjectMeta", "apimachinery.pkg.apis.meta.v1.LabelSelector",
		} {
			if set.definition("io.k8s."+name) == nil {
				b.Fatal(name)
			}
		}
	}
}
