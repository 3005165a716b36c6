package policy

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/source"
)

var everyRule = settings.Scope{Rules: settings.Levels{settings.AllRules: settings.On}}

func TestTheRulesPassTheirRegoTests(t *testing.T) {
	results, err := Test(t.Context(), source.Disk().Files(), []string{"../../rules"})
	must(t, err)
	tested := map[string]bool{}
	for _, result := range results {
		if result.Failure != "" || result.Skipped {
			t.Errorf("%v: %s: %s", result.At, result.Name, result.Failure)
		}
		tested[result.Name[:strings.LastIndexByte(result.Name, '.')]] = true
	}
	all, err := builtInRules()
	must(t, err)
	for _, r := range all {
		if !tested[r.packageName+"_test"] {
			t.Errorf("%s has no test", r.Name)
		}
		if _, err := r.query(); err != nil {
			t.Errorf("%s does not compile by itself: %v", r.Name, err)
		}
	}
}

// A manifest that the server would refuse must not make a built-in rule fail the run.
func TestTheRulesBearMistypedFields(t *testing.T) {
	all, err := builtInRules()
	must(t, err)
	var examples strings.Builder
	for _, r := range all {
		examples.WriteString(r.Example.Failing + "---\n")
	}
	documents, _ := manifest.Parse("examples", []byte(examples.String()), manifest.Kubectl)
	distinct := map[string]bool{}
	for _, document := range documents {
		for _, spec := range mistyped(document.Root.Data()) {
			distinct[termOf(spec).String()] = true
		}
	}
	var text strings.Builder
	for _, object := range slices.Sorted(maps.Keys(distinct)) {
		if strings.Contains(object, `"apiVersion": "`) {
			fmt.Fprintf(&text, "---\n%s\n", object)
		}
	}
	if found := findingsOf(t, "-- app/all.yaml --\n"+text.String(), everyRule); len(found) < 100 {
		t.Errorf("only %d findings, so the rules saw little", len(found))
	}
}

// mistyped returns copies of data, each with one value replaced by one of another type.
func mistyped(data any) []any {
	var copies []any
	odd := []any{nil, false, "text", int64(7), []any{nil}, map[string]any{"key": nil}}
	switch data := data.(type) {
	case map[string]any:
		for key, value := range data {
			for _, other := range append(mistyped(value), odd...) {
				changed := maps.Clone(data)
				changed[key], copies = other, append(copies, changed)
			}
		}
	case []any:
		for i, value := range data {
			for _, other := range append(mistyped(value), odd...) {
				changed := slices.Clone(data)
				changed[i], copies = other, append(copies, changed)
			}
		}
	}
	return copies
}

func TestImageNamesAreSpeltOut(t *testing.T) {
	for image, want := range map[string]string{
		"nginx:1.27":                 "docker.io/library/nginx:1.27",
		"prom/exporter":              "docker.io/prom/exporter",
		"index.docker.io/nginx":      "docker.io/library/nginx",
		"localhost/web":              "localhost/web",
		"registry:5000/web":          "registry:5000/web",
		"Example.COM:443/team/web:1": "example.com/team/web:1",
	} {
		if host, rest := splitImage(image); host+"/"+rest != want {
			t.Errorf("%s is taken for %s/%s, want %s", image, host, rest, want)
		}
	}
	for registry, want := range map[string]string{"https://Example.com/": "example.com", "index.docker.io/team/*": "docker.io/team"} {
		if got := plainRegistry(registry); got != want {
			t.Errorf("%s is taken for %s, want %s", registry, got, want)
		}
	}
}

func TestImagesMergeOnlyWhereTheyCannotBeRepaired(t *testing.T) {
	found := findingsOf(t, `
-- app/pod.yaml --
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  initContainers:
  - {name: a, image: "k8s.gcr.io/pause:3.9"}
  containers:
  - {name: b, image: "k8s.gcr.io/pause:3.9"}
  - {name: c, image: "quay.io/one:1"}
  - {name: d, image: "quay.io/two:1"}
  - {name: e, image: "quay.io/local:1", imagePullPolicy: Never}
  - {name: f, image: "ko://example.com/cmd/web"}
  - {name: g, image: "${REGISTRY}/web"}
  - {name: h, image: IMAGE}
  - {name: i, image: auto}
`, settings.Scope{AllowRegistry: []string{"registry.k8s.io"}})
	var got []string
	for _, f := range found {
		got = append(got, fmt.Sprint(f.At.Line, " ", f.Severity(), " ", f.Field, " ", f.Repair, " ", len(f.Related)))
	}
	repair := &finding.Repair{Kind: finding.ReplaceValue, Text: "registry.k8s.io/pause:3.9"}
	want := []string{
		fmt.Sprint("6 error spec.initContainers[0].image ", repair, " 0"),
		fmt.Sprint("8 error spec.containers[0].image ", repair, " 0"),
		"9 error spec.containers[1].image <nil> 1",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestWhatCountsAsAControllersRight(t *testing.T) {
	const rbac = "---\napiVersion: rbac.authorization.k8s.io/v1\n"
	role := func(name, rest string) string {
		return rbac + "kind: ClusterRole\nmetadata: {name: " + name + "}\n" + rest + "\n"
	}
	bind := func(name, subject string) string {
		return rbac + "kind: ClusterRoleBinding\nmetadata: {name: b}\nroleRef: {kind: ClusterRole, name: " + name + "}\nsubjects: [{" + subject + "}]\n"
	}
	const (
		account = "kind: ServiceAccount, name: default, namespace: default"
		backups = "rules: [{apiGroups: [example.com], resources: [backups/status], verbs: [get]}]"
	)
	for name, c := range map[string]struct {
		more  string
		fires bool
	}{
		"nothing":                         {"", true},
		"a role that is not bound":        {role("r", backups), true},
		"another namespace's account":     {role("r", backups) + bind("r", "kind: ServiceAccount, name: default, namespace: other"), true},
		"a role for other kinds":          {bind("view", account), true},
		"its own role":                    {role("r", backups) + bind("r", account), false},
		"through a group":                 {role("r", backups) + bind("r", `kind: Group, name: "system:serviceaccounts"`), false},
		"a built-in role":                 {bind("cluster-admin", account), false},
		"a role that is not in the input": {bind("elsewhere", account), false},
		"an aggregated role": {
			role(`r, labels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}`, backups) + bind("view", account), false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			found := findingsOf(t, "-- app/all.yaml --\n"+exampleOf(t, "rbac-unbound").Failing+c.more, settings.Scope{})
			if (len(found) == 1) != c.fires {
				t.Errorf("got %v", found)
			}
		})
	}
}

func exampleOf(t testing.TB, name string) analyzers.Example {
	all, err := builtInRules()
	must(t, err)
	return all[slices.IndexFunc(all, func(r *rule) bool { return r.Name == name })].Example
}

// BenchmarkStart is what a run on one small file spends on reading the rules and compiling the one that it needs.
func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		all, err := readBuiltInRules()
		must(b, err)
		_, err = all[0].query()
		must(b, err)
	}
}

func BenchmarkThousandWorkloads(b *testing.B) {
	var text strings.Builder
	for i := range 1000 {
		text.WriteString(strings.ReplaceAll(exampleOf(b, "pdb-missing").Failing, "web", fmt.Sprint("web", i)) + "---\n")
	}
	enter(b, "-- app/all.yaml --\n"+text.String())
	result, err := lintApp(b, settings.Scope{}, defaultLimits)
	must(b, err)
	all, err := builtInRules()
	must(b, err)
	packs := map[string]string{}
	for _, r := range all {
		packs[r.Name] = r.Pack
	}
	for _, name := range []string{"default", "all"} {
		b.Run(name, func(b *testing.B) {
			pass := &analyzers.Pass{
				Context: b.Context(), Rehearsal: result.Rehearsal, Report: func(*rehearsal.Run, finding.Finding) {},
				Enabled: func(_ *rehearsal.Run, rule string) bool { return name == "all" || packs[rule] == "" },
			}
			for b.Loop() {
				must(b, run(pass, all, defaultLimits))
			}
		})
	}
}
