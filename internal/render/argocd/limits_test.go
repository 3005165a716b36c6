package argocd

import (
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
)

func TestLimitsAreThoseOfTheManual(t *testing.T) {
	got := [...]int{maxGenerated, maxParameter, declared.MaxAlternatives}
	if want := [...]int{1000, 256, 1000}; got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}

// oneFile is a repository whose only file sets the parameter a.
type oneFile string

func (f oneFile) Files(declared.Repository) []string { return []string{string(f)} }

func (oneFile) Data(declared.Repository, string) manifest.Value {
	return manifest.NewValue(map[string]any{"a": "shop"})
}

func TestLimitOfAGeneratorsGlob(t *testing.T) {
	for braces, want := range map[int]bool{9: false, 10: true} {
		text := "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: set}\n" +
			"spec: {template: {metadata: {name: '{{a}}'}, spec: {}}, generators: [{git: {files: [{path: '" + strings.Repeat("{a,b}", braces) + "'}]}}]}\n"
		got := generate(manifest.Read("set.yaml", []byte(text), manifest.Kubectl).Objects[0], oneFile(strings.Repeat("a", braces)))
		if len(got) != 1 || isNameUnknown(got[0]) != want {
			t.Errorf("%d patterns give %d Applications, want one whose name is unknown: %t", 1<<braces, len(got), want)
		}
	}
}
