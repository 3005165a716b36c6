package main

import (
	"encoding/base64"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	canary      = "Zq7canaryXk"
	secretTop   = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\n"
	configTop   = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\n"
	secretChart = "-- Chart.yaml --\napiVersion: v2\nname: c\nversion: 1.0.0\n"
	generator   = "-- kustomization.yaml --\nsecretGenerator:\n- name: s\n"
	// copied moves a Secret's value to the field of a ConfigMap that is written after it.
	copied = "-- s.yaml --\n" + secretTop + "stringData:\n  a: VALUE\n-- c.yaml --\n" + configTop +
		"-- kustomization.yaml --\nresources: [s.yaml, c.yaml]\nreplacements:\n- source: {kind: Secret, fieldPath: stringData.a}\n" +
		"  targets:\n  - select: {kind: ConfigMap}\n    options: {create: true}\n    fieldPaths:\n    - "
)

// hidingPlaces each have a secret VALUE. Only their first file is broken.
var hidingPlaces = map[string]string{
	"Secret":         "-- s.yaml --\n" + secretTop + "type: Opaque\nstringData:\n  a: VALUE\n  b: x\n",
	"built Secret":   "-- s.yaml --\n" + secretTop + "data:\n  a: VALUE\n-- kustomization.yaml --\nresources: [s.yaml]\n",
	"Secret in JSON": "-- s.json --\n{\n\"apiVersion\": \"v1\",\n\"kind\": \"Secret\",\n\"metadata\": {\"name\": \"s\"},\n\"stringData\": {\n\"a\": \"VALUE\"\n}\n}\n",
	"literal":        generator + "  literals:\n  - a=VALUE\n",
	"literal file":   generator + "  files:\n  - a=VALUE\n",
	"env file":       "-- s.env --\nA=x\nB=VALUE\n" + generator + "  envs: [s.env]\n",
	"env colon":      "-- s.env --\nB: VALUE\n" + generator + "  envs: [s.env]\n",
	"patch": "-- kustomization.yaml --\nresources: [s.yaml]\npatches:\n- patch: |\n    apiVersion: v1\n    kind: Secret\n    metadata: {name: s}\n" +
		"    stringData:\n      a: VALUE\n-- s.yaml --\n" + secretTop,
	"JSON patch": "-- p.yaml --\n- op: add\n  path: /data\n  value:\n    a: VALUE\n-- s.yaml --\n" + secretTop +
		"-- kustomization.yaml --\nresources: [s.yaml]\npatches:\n- {path: p.yaml, target: {kind: Secret}}\n",
	"copied label":     copied + "metadata.labels.x\n",
	"copied name":      copied + "metadata.name\n",
	"copied namespace": copied + "metadata.namespace\n",
	"chart lines":      "-- templates/s.yaml --\n" + secretTop + "stringData:\n  a: {{ .Values.a }}\n-- values.yaml --\na: |\n  one\n  VALUE: x\n" + secretChart,
	"chart fail":       "-- templates/s.yaml --\n" + secretTop + "stringData:\n  a: {{ fail (upper (trim .Values.a)) }}\n-- values.yaml --\na: |\n  VALUE\n" + secretChart,
	"password":         "-- c.yaml --\n" + configTop + "  labels:\n    password: VALUE\n    n: 1\n-- kustomization.yaml --\nresources: [c.yaml]\n",
	"URL":              "-- c.yaml --\n" + configTop + "  labels:\n    u: https://u:VALUE@h/x\n    n: 1\n-- kustomization.yaml --\nresources: [c.yaml]\n",
}

var (
	// awkwardValues are passwords that YAML takes for something else.
	awkwardValues = []string{"%s", "%s!", "%s==", "*%s", "!%s", "@%s", "a %s", "[%s", "{%s}", "x: %s", "%s: x", "'%s", `"\q%s"`, "a,%s"}
	// slips each break one line.
	slips = []func(line string) string{
		func(line string) string { return line },
		func(line string) string { return "  " + line },
		func(line string) string { return " " + line },
		func(line string) string { return "\t" + line },
		func(line string) string { return strings.TrimPrefix(line, "  ") },
		func(line string) string { return line + "\n" + line },
		func(line string) string { return strings.Replace(line, ": ", ":", 1) },
		func(line string) string { return strings.Replace(line, ": ", "=", 1) },
		func(line string) string { return strings.Replace(line, "=", ": ", 1) },
		func(line string) string { return strings.Replace(line, "Secret", "Secert", 1) },
		func(line string) string { return strings.Replace(line, "Data", "data", 1) },
		func(line string) string { return strings.Replace(line, "literals", "files", 1) },
		func(line string) string { return strings.Replace(line, "patch:", "path:", 1) },
	}
)

// brokenAround returns an archive with an awkward canary, and one slip in its first file.
func brokenAround(archive string, random *rand.Rand) string {
	value := strings.Replace(awkwardValues[random.IntN(len(awkwardValues))], "%s", canary, 1)
	// Such a password would end the URL.
	if strings.Contains(archive, "VALUE@") && strings.ContainsAny(value, ` "`) {
		value = canary
	}
	lines := strings.Split(strings.ReplaceAll(archive, "VALUE", value), "\n")
	length := slices.IndexFunc(lines[1:], func(line string) bool { return line == "" || strings.HasPrefix(line, "-- ") })
	at := 1 + random.IntN(length)
	lines[at] = slips[random.IntN(len(slips))](lines[at])
	return strings.Join(lines, "\n")
}

// textUnder joins all files under a folder.
func textUnder(t *testing.T, dir string) (text string) {
	t.Helper()
	must(t, filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			text += readFile(t, name)
		}
		return err
	}))
	return text
}

func wantNoCanary(t *testing.T, archive string, commands ...string) {
	t.Helper()
	enter(t, archive)
	kept := t.TempDir()
	t.Setenv("SLIPWAY_CACHE_DIR", filepath.Join(kept, "cache"))
	check := func(where, text string) {
		for _, form := range []string{canary, base64.StdEncoding.EncodeToString([]byte(canary))[:12]} {
			if strings.Contains(strings.ToLower(text), strings.ToLower(form)) {
				t.Errorf("%s shows the value:\n%.1000q\nof:\n%s", where, text, archive)
			}
		}
	}
	for _, command := range commands {
		said := slipway(t, strings.ReplaceAll(command, "KEPT", kept))
		check(command, said.out+said.err)
	}
	check("a report, the baseline or the cache", textUnder(t, kept))
}

func TestSecretsStayInWhateverIsBroken(t *testing.T) {
	const roundsEach = 4
	for name, archive := range hidingPlaces {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(13, uint64(len(archive))))
			for range roundsEach {
				wantNoCanary(t, brokenAround(archive, random),
					"lint --output json=KEPT/json --output sarif=KEPT/sarif", "lint --diff", "plan", "baseline --baseline KEPT/baseline")
			}
		})
	}
}

func TestSecretsStayOutOfEveryCommand(t *testing.T) {
	for _, place := range []string{"env colon", "copied name", "copied namespace"} {
		wantNoCanary(t, strings.ReplaceAll(hidingPlaces[place], "VALUE", canary),
			"lint --format github --output junit=KEPT/junit --output gitlab=KEPT/gitlab --output markdown=KEPT/markdown --verbose",
			"plan --format json", "plan --format dot", "plan --format mermaid", "plan --write KEPT/stages", "versions --format json")
	}
	wantNoCanary(t, "-- c.yaml --\n"+configTop+"-- cluster/s.yaml --\n"+secretTop+"stringData:\n  a: *"+canary+"\n", "lint --cluster cluster c.yaml")
}

func TestInitLeavesOutSecretValues(t *testing.T) {
	enter(t, "-- templates/s.yaml --\n"+secretTop+"stringData:\n  a: {{ .Values.a }}\n"+secretChart)
	slipway(t, "init --set a="+canary+" --set db.password=hunter2 --set replicas=3").want(t, 0, "left out 2 values of --set")
	if written := readFile(t, ".slipway.yaml"); !strings.Contains(written, `set: ["replicas=3"]`) {
		t.Errorf("init wrote:\n%s", written)
	}
}

func TestBaselineMatchesWithAndWithoutSecretValues(t *testing.T) {
	const name = ".slipway-baseline.json"
	enter(t, strings.ReplaceAll(hidingPlaces["env colon"], "VALUE", canary))
	slipway(t, "baseline").want(t, 0)
	recorded := readFile(t, name)
	if !strings.Contains(recorded, "B: [hidden]") {
		t.Fatalf("the baseline is:\n%s", recorded)
	}
	for _, text := range []string{recorded, strings.ReplaceAll(recorded, "[hidden]", canary)} {
		writeFile(t, name, text)
		slipway(t, "lint").want(t, 0, "1 finding in the baseline")
	}
	must(t, os.Remove(name))
	slipway(t, "lint").want(t, 1, `"B: [hidden]"`)
}

func TestOrdinaryValuesOfSecretsLeaveFindingsReadable(t *testing.T) {
	enter(t, "-- all.yaml --\n"+secretTop+"stringData: {a: 'true', b: admin, c: shop-2, d: namespace, e: default, f: must}\n---\n"+
		"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop-2, namespace: admin, labels: {x: true, shop-2: a b}}\n")
	if said := slipway(t, "lint --cluster empty").want(t, 1, "shop-2", `"admin"`); strings.Contains(said.out, "[hidden]") {
		t.Errorf("lint said:\n%s", said.out)
	}
}
