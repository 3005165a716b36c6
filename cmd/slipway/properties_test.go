package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/slipway-lint/slipway/internal/report"
)

var soundObjects = []string{
	`{apiVersion: apps/v1, kind: Deployment, spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {
	  metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "registry.example/web:1",
	  ports: [{name: http, containerPort: 80}], env: [{name: MODE, value: "on"}], envFrom: [{secretRef: {name: database}}]}]}}}}`,
	`{apiVersion: v1, kind: Service, spec: {type: ClusterIP, selector: {app: web}, ports: [{port: 80, targetPort: http}]}}`,
	`{apiVersion: v1, kind: ConfigMap, immutable: true, data: {mode: "1.0", notes: "one # two\nthree"}}`,
	`{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}}`,
	`{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}`,
}

// randomObjects returns sound objects, most of them with a field or two spoilt. A wrong type can
// fail a whole kustomize build, so objects that are to be built get none.
func randomObjects(t *testing.T, random *rand.Rand, count int, built bool) []map[string]any {
	t.Helper()
	objects := make([]map[string]any, count)
	for i := range objects {
		text := strings.ReplaceAll(soundObjects[random.IntN(len(soundObjects))], "\t", " ")
		must(t, yaml.Unmarshal([]byte(text), &objects[i]))
		for range random.IntN(4) {
			for _, key := range []string{"spec", "data", "rules"} {
				spoil(random, objects[i][key], built)
			}
		}
		objects[i]["metadata"] = map[string]any{"name": fmt.Sprintf("item-%d", i), "namespace": []string{"default", "shop"}[random.IntN(2)]}
	}
	return objects
}

func spoil(random *rand.Rand, data any, built bool) {
	if list, ok := data.([]any); ok && len(list) > 0 {
		spoil(random, list[random.IntN(len(list))], built)
	}
	mapping, _ := data.(map[string]any)
	if len(mapping) == 0 {
		return
	}
	switch key := slices.Sorted(maps.Keys(mapping))[random.IntN(len(mapping))]; random.IntN(7) {
	case 0:
		delete(mapping, key)
	case 1:
		mapping[key+"z"] = mapping[key]
		delete(mapping, key)
	case 2:
		if !built {
			mapping[key] = []any{-1, "Not Valid!", true, nil}[random.IntN(4)]
		}
	default:
		spoil(random, mapping[key], built)
	}
}

// style writes block YAML, with its keys in the order that it arranges, and an ending after each line.
type style struct {
	arrange func([]string)
	ending  func() string
}

func (s style) write(t *testing.T, data any, indent string) string {
	t.Helper()
	text := s.ending()
	if mapping, _ := data.(map[string]any); len(mapping) > 0 {
		keys := slices.Sorted(maps.Keys(mapping))
		s.arrange(keys)
		for _, key := range keys {
			text += indent + key + ":" + s.write(t, mapping[key], indent+"  ")
		}
		return text
	}
	if list, _ := data.([]any); len(list) > 0 {
		for _, item := range list {
			text += indent + "-" + s.write(t, item, indent+"  ")
		}
		return text
	}
	return " " + asJSON(t, data) + text
}

func asJSON(t *testing.T, data any) string {
	t.Helper()
	text, err := json.MarshalIndent(data, "", "  ")
	must(t, err)
	return string(text)
}

// verdicts lints the objects, a file each, and returns all of the findings but their lines.
func verdicts(t *testing.T, objects []map[string]any, extension string, built bool, write func(any) string) []string {
	t.Helper()
	enter(t, "")
	var names, found []string
	for i, object := range objects {
		names = append(names, fmt.Sprintf("%03d%s", i, extension))
		writeFile(t, names[i], write(object))
	}
	if built {
		writeFile(t, "kustomization.yaml", "namePrefix: a-\nresources: "+asJSON(t, names))
	}
	for _, f := range lintJSON(t, "--kube-version 1.24").Findings {
		found = append(found, fmt.Sprint(strings.TrimSuffix(f.File, extension), " ", f.Severity, " ", f.Rule, " ", f.Field))
	}
	slices.Sort(found)
	return found
}

func TestHowAFileIsWrittenChangesNoVerdict(t *testing.T) {
	for seed := range uint64(4) {
		random, built := rand.New(rand.NewPCG(seed, 1)), seed == 0
		objects := randomObjects(t, random, 40, built)
		keep, newline := func([]string) {}, func() string { return "\n" }
		inStyle := func(s style) []string {
			return verdicts(t, objects, ".yaml", built, func(object any) string { return s.write(t, object, "") })
		}
		want := inStyle(style{keep, newline})
		if len(want) < 10 {
			t.Fatalf("seed %d gives too few findings to tell anything: %q", seed, want)
		}
		for name, got := range map[string][]string{
			"comments": inStyle(style{keep, func() string { return []string{"\n", " # it's: [a\n", "\n\n# --- kind: Pod\n"}[random.IntN(3)] }}),
			"CRLF":     inStyle(style{keep, func() string { return "\r\n" }}),
			"key order": inStyle(style{func(keys []string) {
				random.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
			}, newline}),
			"JSON": verdicts(t, objects, ".json", built, func(object any) string { return asJSON(t, object) }),
		} {
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("seed %d, %s:\n%s", seed, name, diff)
			}
		}
	}
}

func TestOneCoreAndManyGiveTheSameBytes(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	enter(t, "")
	var documents []string
	for i, object := range randomObjects(t, rand.New(rand.NewPCG(1, 2)), 120, true) {
		if i%2 == 0 {
			documents = append(documents, asJSON(t, object))
		} else {
			writeFile(t, fmt.Sprintf("loose/%d.json", i), asJSON(t, object))
		}
	}
	writeFile(t, "base/app.yaml", "---\n"+strings.Join(documents, "\n---\n"))
	writeFile(t, "base/kustomization.yaml", "resources: [app.yaml]")
	for i := range 3 {
		writeFile(t, fmt.Sprintf("overlay-%d/kustomization.yaml", i), fmt.Sprintf("namePrefix: a%d-\nresources: [../base]", i))
	}
	outputsOn := func(cores int) (texts []string) {
		runtime.GOMAXPROCS(cores)
		dir, commandLine := t.TempDir(), "lint --no-cache --enable all"
		for _, format := range report.Formats() {
			commandLine += fmt.Sprintf(" --output %s=%s/%[1]s", format, dir)
		}
		slipway(t, commandLine).want(t, statusFindings, "base/app.yaml", "overlay-2", "loose/")
		for _, format := range report.Formats() {
			texts = append(texts, readFile(t, dir+"/"+format))
		}
		return texts
	}
	if diff := cmp.Diff(outputsOn(1), outputsOn(8)); diff != "" {
		t.Error(diff)
	}
}
