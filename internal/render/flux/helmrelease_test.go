package flux

import (
	"os"
	"reflect"
	"strings"
	"testing"

	release "helm.sh/helm/v4/pkg/release/v1"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
)

func TestReleaseTablesHaveEveryField(t *testing.T) {
	for i, name := range []string{"helmrelease", "helmchart"} {
		list, err := os.ReadFile("testdata/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		if lacking := ReleaseTables()[i].Lacks(strings.Fields(string(list))); len(lacking) > 0 {
			t.Errorf("the table of %s lacks %v", name, lacking)
		}
	}
	annotations := []string{release.HookAnnotation, release.HookWeightAnnotation, release.HookDeleteAnnotation, release.HookOutputLogAnnotation, "helm.sh/resource-policy"}
	if lacking := HelmAnnotations().Lacks(annotations); len(lacking) > 0 {
		t.Errorf("the table of annotations lacks %v", lacking)
	}
}

// readRelease reads a HelmRelease with that spec, beside other objects.
func readRelease(t *testing.T, spec, others string) declared.Source {
	t.Helper()
	text := "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: web}\nspec: " + spec + "\n---\n" + others
	file := manifest.Read("all.yaml", []byte(text), manifest.Kubectl)
	if len(file.Problems) > 0 {
		t.Fatal(file.Problems)
	}
	index := declared.NewIndex()
	index.Add(file.Objects, "/all.yaml", false)
	return Read(file.Objects[0], "shop", &declared.View{Index: index, Home: "/all.yaml"}).Sources[0]
}

func TestTargetPath(t *testing.T) {
	const config = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {number: '7', quoted: '\"7\"', list: '{a,b}', commas: 'a,b'}}"
	for entry, want := range map[string]any{
		"valuesKey: number":                int64(7),
		"valuesKey: quoted":                "7",
		"valuesKey: list":                  []any{"a", "b"},
		"valuesKey: list, literal: true":   "{a,b}",
		"valuesKey: number, literal: true": "7",
	} {
		chart := readRelease(t, "{values: {a: {b: inline}}, valuesFrom: [{kind: ConfigMap, name: c, targetPath: a.b, "+entry+"}]}", config).Helm
		if got := manifest.NewValue(chart.Request.Values).Get("a", "b").Data(); !reflect.DeepEqual(got, want) || chart.Request.ValuesUnknown {
			t.Errorf("%s gives %#v, want %#v", entry, got, want)
		}
		if written := chart.Request.Declaration.Get("spec", "values", "a", "b").Text(); written != "inline" {
			t.Errorf("%s changed the HelmRelease to %q", entry, written)
		}
	}
	if chart := readRelease(t, "{valuesFrom: [{kind: ConfigMap, name: c, targetPath: a, valuesKey: commas}]}", config).Helm; len(chart.Release.Faults) != 1 {
		t.Errorf("a bare comma gives the faults %v", chart.Release.Faults)
	}
}

func TestOnlyTheKeysOfASecretAreRead(t *testing.T) {
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {values.yaml: 'db: {password: hunter2}'}}"
	for from, want := range map[string][]string{
		"{kind: Secret, name: s}":                          {"db", "password"},
		"{kind: Secret, name: other, targetPath: api.key}": {"api", "key"},
		"{kind: Secret, name: other}":                      nil,
	} {
		request := readRelease(t, "{valuesFrom: ["+from+"]}", secret).Helm.Request
		if len(request.Values) > 0 || !request.ValuesUnknown || !reflect.DeepEqual(request.UnknownKeys, want) {
			t.Errorf("%s gives the values %v and the unknown keys %v, want none and %v", from, request.Values, request.UnknownKeys, want)
		}
	}
}

func TestVersionOfAnOCIChart(t *testing.T) {
	for ref, want := range map[string][2]string{
		"{}":                             {"latest", ""},
		"{tag: 1.0.0, semverFilter: rc}": {"1.0.0", ""},
		"{tag: 1.0.0, semver: 1.x, semverFilter: rc}":          {"1.x", "rc"},
		"{semver: 1.x, semverFilter: rc, digest: 'sha256:ab'}": {"sha256:ab", ""},
	} {
		remote := readRelease(t, "{chartRef: {kind: OCIRepository, name: web}}",
			"{apiVersion: source.toolkit.fluxcd.io/v1, kind: OCIRepository, metadata: {name: web}, spec: {url: 'oci://registry.example/web', ref: "+ref+"}}").Remote
		if got := [2]string{remote.Ref, remote.TagFilter}; got != want {
			t.Errorf("%s gives %q, want %q", ref, got, want)
		}
	}
}
