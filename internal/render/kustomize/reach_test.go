package kustomize

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const editedCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: a.example.com
spec:
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: never edited
        required: [spec, "on"]
        properties:
          "0": {type: string, enum: ["yes", "1", ""]}
          a/b~c é: {type: integer, maximum: 4294967295, default: 1.5}
          spec:
            anyOf:
            - required: [spec]
            - properties: {}
            properties:
              spec: {nullable: true, enum: []}
`

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomSchemaEdit(random *rand.Rand) string {
	path := pick(random, "", "/required/0", "/required/-", "/properties", "/properties/0/enum/1", "/properties/0/type/below", "/properties/a~1b~0c é/default",
		"/properties/spec/anyOf/0", "/properties/spec/anyOf/0/required/0", "/properties/spec/anyOf/1/properties/new", "/properties/spec/properties/spec/enum/-")
	return jsonText(map[string]any{
		"op":    pick(random, "add", "add", "add", "replace", "remove"),
		"path":  "/spec/versions/0/schema/" + schemaKey + path,
		"value": pick[any](random, "no", 3, nil, []string{"a"}, map[string]any{"type": "object", "default": nil}),
	})
}

func TestEditedSchemasEqualThePlainBuild(t *testing.T) {
	random, built := rand.New(rand.NewPCG(1, 1)), 0
	for range 60 {
		archive := fmt.Sprintf(`-- base/kustomization.yaml --
resources: [crd.yaml]
patchesJson6902: [{path: edits.json, target: {name: a.example.com}}]
-- base/edits.json --
[%s, %s]
-- app/kustomization.yaml --
resources: [../base]
patches:
- {target: {name: a.example.com}, patch: '[%s]'}
- {target: {name: a.example.com}, patch: '{kind: Any, metadata: {name: any}, spec: {scope: Cluster}}'}
-- base/crd.yaml --
`, randomSchemaEdit(random), randomSchemaEdit(random), randomSchemaEdit(random)) + editedCRD
		enter(t, archive)
		want, err := tryPlainBuild()
		got := buildApp(t, newTestBuilder(""))
		if got.Incomplete != (err != nil) {
			t.Fatalf("the library gives %v, and slipway %q, for:\n%s", err, describe(got), archive)
		}
		if err != nil {
			continue
		}
		built++
		if diff := cmp.Diff(want, contents(got.Objects)); diff != "" {
			t.Fatalf("%s\nfor:\n%s", diff, archive)
		}
	}
	if built < 10 {
		t.Errorf("only %d roots built", built)
	}
}

func TestOnlyWhatIsReachedGoesToTheLibrary(t *testing.T) {
	const target = "target: {name: a.example.com}"
	const path = "/spec/versions/0/schema/" + schemaKey + "/required"
	const edit = "patches: [{" + target + ", patch: '[{op: remove, path: " + path + "}]'}]\n"
	for settings, whole := range map[string]bool{
		edit:                                     false,
		edit + "configurations: [fields.yaml]\n": true,
		"patches: [{" + target + ", patch: '[{op: copy, from: " + path + ", path: /spec/a}]'}]\n": true,
	} {
		enter(t, "-- app/kustomization.yaml --\nresources: [crd.yaml]\n"+settings+"-- app/crd.yaml --\n"+editedCRD+
			"-- app/fields.yaml --\nvarReference: [{path: spec/versions/schema/"+schemaKey+"/description}]\n")
		p := newTestBuilder("").newPlan(t.Context(), Request{Dir: "app"})
		root := p.addRoot()
		p.exposeSchemas()
		if given := jsonText(p.newJob(root, nil).Files); strings.Contains(given, "never edited") != whole {
			t.Errorf("%s gives the library %s", settings, given)
		}
	}
}
