package declared

import (
	"fmt"
	"testing"

	"github.com/slipway-lint/slipway/internal/manifest"
)

func controller(name, tag, args string) string {
	return fmt.Sprintf("apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: %s}\n"+
		"spec: {template: {spec: {containers: [{image: 'mirror.example.com:5000/fluxcd/%[1]s:%s', args: [%s]}]}}}\n---\n", name, tag, args)
}

func viewOf(homes map[string]string) *View {
	index := NewIndex()
	for home, text := range homes {
		index.Add(manifest.Read(home, []byte(text), manifest.Kubectl).Objects, home, false)
	}
	return &View{Index: index, Home: "/clusters/prod/sync.yaml"}
}

func TestFluxVersionIsThatOfTheNearestInstall(t *testing.T) {
	const prod, dev, test = "/clusters/prod/flux.yaml", "/clusters/dev/flux.yaml", "/clusters/test/flux.yaml"
	object := func(kind, spec string) string {
		return "apiVersion: example.com/v1\nkind: " + kind + "\nmetadata: {name: flux}\nspec: " + spec
	}
	for name, test := range map[string]struct {
		homes map[string]string
		want  string
	}{
		"kustomize-controller": {map[string]string{prod: controller(KustomizeController, "v1.8.5@sha256:00", "")}, "2.8"},
		"helm-controller":      {map[string]string{prod: controller(HelmController, "v1.4.0", "")}, "2.7"},
		"an instance":          {map[string]string{prod: object("FluxInstance", "{distribution: {version: 2.6.x}}")}, "2.6"},
		"a range":              {map[string]string{prod: object("FluxInstance", "{distribution: {version: 2.x}}")}, ""},
		"the instance's chart": {map[string]string{prod: object("HelmRelease", "{values: {instance: {distribution: {version: 2.9.4}}}}")}, "2.9"},
		"the manifests":        {map[string]string{prod: object("OCIRepository", "{url: 'oci://example.com/fluxcd/flux-manifests', ref: {tag: v2.4.0}}")}, "2.4"},
		"another artifact":     {map[string]string{prod: object("OCIRepository", "{url: 'oci://example.com/shop', ref: {tag: v2.4.0}}")}, ""},
		"the nearer of two":    {map[string]string{prod: controller(KustomizeController, "v1.9.0", ""), dev: controller(KustomizeController, "v1.8.0", "")}, "2.9"},
		"two that disagree":    {map[string]string{test: controller(KustomizeController, "v1.9.0", ""), dev: controller(KustomizeController, "v1.8.0", "")}, ""},
	} {
		if got := viewOf(test.homes).FluxVersion(); got != ParseFluxVersion(test.want) {
			t.Errorf("%s: got %+v, want %q", name, got, test.want)
		}
	}
}

func TestFluxFlagsAreThoseOfOneController(t *testing.T) {
	view := viewOf(map[string]string{"/flux.yaml": controller(KustomizeController, "v1.9.0", "--no-remote-bases, '--feature-gates=A=true,B=false'") +
		controller(HelmController, "v1.6.0", "--default-service-account=tenant")})
	for name, want := range map[string]string{"--no-remote-bases": "true", "A": "true", "B": "false", "--default-service-account": ""} {
		if got := view.FluxFlag(KustomizeController, name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}
