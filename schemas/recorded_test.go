package schemas_test

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/slipway-lint/slipway/schemas"
)

// eachRecording runs check for each recorded server, with the path of its files less their ending.
func eachRecording(t *testing.T, check func(t *testing.T, version schemas.Version, base string)) {
	names, err := filepath.Glob("recorded/*.tsv")
	if err != nil || len(names) < 16 {
		t.Fatalf("found %d recordings: %v", len(names), err)
	}
	for _, name := range names {
		base := strings.TrimSuffix(name, ".tsv")
		version, err := schemas.ParseVersion(filepath.Base(base))
		if err != nil {
			t.Fatal(err)
		}
		t.Run(version.String(), func(t *testing.T) { check(t, version, base) })
	}
}

func TestKindsAreThoseOfRealServers(t *testing.T) {
	eachRecording(t, func(t *testing.T, version schemas.Version, base string) {
		table, err := os.ReadFile(base + ".tsv")
		if err != nil {
			t.Fatal(err)
		}
		var want []schemas.Kind
		for line := range strings.Lines(string(table)) {
			if cells := strings.Fields(line); cells[0] != "#" {
				want = append(want, schemas.Kind{
					GroupVersionKind: schema.FromAPIVersionAndKind(cells[0], cells[1]),
					Resource:         cells[2], Namespaced: cells[3] == "namespaced", Served: cells[4] == "served",
				})
			}
		}
		set := schemas.For(version)
		if diff := cmp.Diff(want, set.Kinds()); diff != "" {
			t.Errorf("kinds (-server +embedded):\n%s", diff)
		}
		for _, kind := range want {
			standing := set.Standing(kind.GroupVersionKind)
			if kind.Served != (standing == schemas.Served || standing == schemas.Deprecated) {
				t.Errorf("%v has standing %d, but served is %t", kind.GroupVersionKind, standing, kind.Served)
			}
		}
	})
}

// laterPatches are the facts that changed between a recorded server and the patch that is built in.
var laterPatches = map[string][]schemas.Version{
	"io.k8s.api.apps.v1.StatefulSetStatus requires":                    {23},
	"io.k8s.api.batch.v1.PodFailurePolicyRule requires":                {25},
	"io.k8s.api.core.v1.HostIP requires":                               {30},
	"io.k8s.api.core.v1.PodIP requires":                                {30},
	"io.k8s.api.policy.v1beta1.PodDisruptionBudgetSpec.selector marks": {21, 22},
}

func TestDefinitionsAreThoseOfRealServers(t *testing.T) {
	eachRecording(t, func(t *testing.T, version schemas.Version, base string) {
		published := readDefinitions(t, base+".json.gz")
		for name, embedded := range reachable(t, schemas.For(version)) {
			theirs, ok := published[name]
			if !ok {
				t.Errorf("the server does not publish %s", name)
				continue
			}
			got, want := map[string]string{}, map[string]string{}
			addFacts(got, name, embedded)
			addFacts(want, name, &theirs)
			for fact := range got {
				// Servers leave out many enums, and all before 1.24.
				if slices.Contains(laterPatches[fact], version) || strings.HasSuffix(fact, " allows") && want[fact] == "[]" {
					want[fact] = got[fact]
				}
			}
			if !maps.Equal(want, got) {
				t.Errorf("(-server +embedded):\n%s", cmp.Diff(want, got))
			}
		}
	})
}

func readDefinitions(t *testing.T, name string) map[string]spec.Schema {
	packed, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	text, err := gzip.NewReader(strings.NewReader(string(packed)))
	if err != nil {
		t.Fatal(err)
	}
	var definitions map[string]spec.Schema
	if err := json.NewDecoder(text).Decode(&definitions); err != nil {
		t.Fatal(err)
	}
	return definitions
}

// addFacts flattens a schema, less the two marks that the generator adds to what a server says.
func addFacts(facts map[string]string, path string, s *spec.Schema) {
	marks, values := maps.Clone(s.Extensions), map[string]bool{}
	delete(marks, "x-kubernetes-preserve-unknown-fields")
	for _, value := range s.Enum {
		values[fmt.Sprint(value)] = true
	}
	facts[path+" is"] = fmt.Sprint(s.Type, strings.TrimPrefix(s.Format, "quantity"), s.Ref.String())
	facts[path+" requires"] = fmt.Sprint(s.Required)
	facts[path+" marks"] = fmt.Sprint(marks)
	facts[path+" allows"] = fmt.Sprint(slices.Sorted(maps.Keys(values)))
	for step, child := range children(s) {
		addFacts(facts, path+step, child)
	}
}

func children(s *spec.Schema) map[string]*spec.Schema {
	found := map[string]*spec.Schema{}
	for name, property := range s.Properties {
		found["."+name] = &property
	}
	if s.Items != nil {
		found["[]"] = s.Items.Schema
	}
	if s.AdditionalProperties != nil {
		found["{}"] = s.AdditionalProperties.Schema
	}
	return found
}

// reachable returns every definition that a release's kinds lead to, by name.
func reachable(t *testing.T, set *schemas.Set) map[string]*spec.Schema {
	found := map[string]*spec.Schema{}
	var visit func(path string, s *spec.Schema)
	visit = func(path string, s *spec.Schema) {
		if s = set.Resolve(s); s == nil {
			t.Fatalf("%s has no definition", path)
		}
		if s.ID != "" {
			if found[s.ID] != nil {
				return
			}
			found[s.ID] = s
		}
		for step, child := range children(s) {
			visit(path+step, child)
		}
	}
	for _, kind := range set.Kinds() {
		visit(kind.Kind, set.Schema(kind.GroupVersionKind))
	}
	return found
}
