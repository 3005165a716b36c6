package argocd

import (
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// generated returns the Applications of a set whose template is named {{a}}.
func generated(generator string) []*manifest.Object {
	text := "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: set}\n" +
		"spec: {template: {metadata: {name: '{{a}}'}, spec: {}}, generators: [" + generator + "]}\n"
	return generate(manifest.Read("set.yaml", []byte(text), manifest.Kubectl).Objects[0], nil)
}

func list(value string, count int) string {
	return "{list: {elements: [" + strings.Repeat("{a: "+value+"},", count) + "]}}"
}

func isNameUnknown(application *manifest.Object) bool {
	return application.IsUnknown(manifest.NewPath("metadata", "name"))
}

func TestLimitOfMatrix(t *testing.T) {
	matrix := func(count int) []*manifest.Object {
		return generated("{matrix: {generators: [" + list("x", 1) + "," + list("x", count) + "]}}")
	}
	if within := matrix(maxGenerated); len(within) != maxGenerated || isNameUnknown(within[0]) {
		t.Errorf("got %d Applications at the limit", len(within))
	}
	if past := matrix(maxGenerated + 1); len(past) != 1 || !isNameUnknown(past[0]) {
		t.Errorf("got %d Applications past the limit, want one that is unknown", len(past))
	}
}

func TestLimitOfParameter(t *testing.T) {
	for length, want := range map[int]bool{maxParameter: false, maxParameter + 1: true} {
		if got := isNameUnknown(generated(list(strings.Repeat("x", length), 1))[0]); got != want {
			t.Errorf("a parameter of %d bytes: unknown is %t", length, got)
		}
	}
}
