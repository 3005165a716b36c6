package discover

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/slipway-lint/slipway/internal/bundle"
)

func declaredIn(t *testing.T, files string) []*bundle.Bundle {
	t.Helper()
	tree := load(t, unpack(t, txtar.Parse([]byte("paths: .\n"+files))).request())
	return slices.DeleteFunc(tree.Bundles, func(b *bundle.Bundle) bool { return b.Sync == nil })
}

func TestLimitOfFoldersThatFit(t *testing.T) {
	for folders, want := range map[int]int{100: 100, 101: 1} {
		files := "-- web.yaml --\napiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: web}\nspec: {source: {path: 'envs/${SITE}'}}\n"
		for i := range folders {
			files += fmt.Sprintf("-- envs/%d/a.yaml --\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n", i)
		}
		if got := len(declaredIn(t, files)); got != want {
			t.Errorf("%d folders give %d bundles, want %d", folders, got, want)
		}
	}
}

func resourceSet(spec string) string {
	return "-- set.yaml --\napiVersion: fluxcd.controlplane.io/v1\nkind: ResourceSet\nmetadata: {name: my-set}\nspec:\n  " + spec + "\n"
}

func configMapNamed(name string) string {
	return "\n  resources: [{apiVersion: v1, kind: ConfigMap, metadata: {name: '" + name + "'}}]"
}

func TestLimitOfAResourceSetsInputs(t *testing.T) {
	for inputs, isCut := range map[int]bool{1000: false, 1001: true} {
		var list strings.Builder
		for i := range inputs {
			fmt.Fprintf(&list, "{a: x%d},", i)
		}
		b := declaredIn(t, resourceSet("inputs: ["+list.String()+"]"+configMapNamed("<< inputs.a >>")))[0]
		if len(b.Objects) != 1000 || b.Incomplete != isCut {
			t.Errorf("%d inputs give %d objects, and incomplete is %t", inputs, len(b.Objects), b.Incomplete)
		}
	}
}

func TestInputsOfAResourceSet(t *testing.T) {
	const static = "---\napiVersion: fluxcd.controlplane.io/v1\nkind: ResourceSetInputProvider\nmetadata: {name: site}\nspec: {type: Static, defaultValues: {a: east}}\n"
	const both = "inputs: [{a: web}, {a: web}, {a: db}]\n  inputsFrom: [{name: site}]"
	for spec, want := range map[string]string{
		both + configMapNamed("<< inputs.a >>"): "web db east",
		both + "\n  inputStrategy: {name: Permute}" + configMapNamed("<< inputs.my_set.a >>-<< inputs.site.a >>"): "web-east db-east",
		"inputsFrom: [{name: pulls}]" + configMapNamed("pr-<< inputs.id >>"):                                      "pr-${inputs_id}",
	} {
		var names []string
		for _, object := range declaredIn(t, resourceSet(spec)+static)[0].Objects {
			names = append(names, object.Name())
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}
