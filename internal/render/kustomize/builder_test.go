package kustomize

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/vendored"
	"github.com/slipway-lint/slipway/internal/worker"
)

func enterCase(t *testing.T, name string) {
	t.Helper()
	archive, err := os.ReadFile("testdata/" + name + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	enter(t, string(archive))
}

func TestScan(t *testing.T) {
	enterCase(t, "builtin-plugins")
	got, _ := Scan(source.Disk().Files(), "app")
	want := References{
		File: "app/kustomization.yaml", Dirs: []string{"base", "common"},
		Files: []string{"app/generator.yaml", "app/settings.env", "app/patcher.yaml", "app/patch.yaml"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if _, found := Scan(source.Disk().Files(), "."); found {
		t.Error("found a kustomization where there is none")
	}
}

func TestParseRemote(t *testing.T) {
	for reference, want := range map[string]string{
		"github.com/o/r/a/b?ref=v1":                "git https://github.com/o/r v1 a/b",
		"git::https://example.com/g/s/r.git/a":     "git https://example.com/g/s/r.git  a",
		"https://example.com/g/s/r//a?version=v2":  "git https://example.com/g/s/r v2 a",
		"https://example.com/o/p/_git/r/a":         "git https://example.com/o/p/_git/r  a",
		"git@example.com:o/r/a":                    "git git@example.com:o/r  a",
		"ssh://git@example.com:22/o/r":             "git ssh://git@example.com:22/o/r  ",
		"file:///srv/r//a":                         "git file:///srv/r  a",
		"https://example.com/o/r/download/v1/all":  "file https://example.com/o/r/download/v1/all  ",
		"HTTPS://example.com/o/r/install.yaml?a=b": "file HTTPS://example.com/o/r/install.yaml?a=b  ",
		"../base":     "   ",
		"web@v2.yaml": "   ",
	} {
		remote, dir, _ := ParseRemote(reference)
		if got := fmt.Sprintf("%s %s %s %s", remote.Kind, remote.URL, remote.Ref, dir); got != want {
			t.Errorf("%s: got %q", reference, got)
		}
	}
}

func TestNoFieldIsFetched(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Error("fetched", r.URL) }))
	defer server.Close()
	enter(t, strings.ReplaceAll(`-- app/kustomization.yaml --
openapi: {path: "URL/0.yaml"}
resources: ["URL/1.yaml", "URL/o/r"]
components: ["URL/o/component"]
crds: ["URL/2.yaml"]
configurations: ["URL/3.yaml"]
configMapGenerator: [{name: a, envs: ["URL/4"], files: ["URL/5"]}]
patches: [{path: "URL/6"}]
patchesStrategicMerge: ["URL/7"]
replacements: [{path: "URL/8"}]
transformers: ["URL/9.yaml", '{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, PATH: "URL/10"}']
`, "URL", server.URL))
	result := buildApp(t, newTestBuilder(""))
	if len(result.Remotes) != 13 || len(result.Findings) != 13 || !result.Incomplete {
		t.Errorf("%v\n%s", result.Remotes, strings.Join(describe(result), "\n"))
	}
	if !slices.Contains(result.Remotes, vendored.Remote{Kind: vendored.Git, URL: server.URL + "/o/r"}) {
		t.Error(result.Remotes)
	}
}

func TestVendoredBaseIsBuilt(t *testing.T) {
	outer := vendored.Remote{Kind: vendored.Git, URL: "https://github.com/example/operator", Ref: "v1"}
	inner := vendored.Remote{Kind: vendored.File, URL: "https://example.invalid/crds.yaml"}
	dir := vendored.Dir + "/" + outer.ID()
	enter(t, `-- app/kustomization.yaml --
namePrefix: prod-
resources: ["github.com/example/operator/config?ref=v1"]
-- `+dir+`/config/kustomization.yaml --
resources: ["https://example.invalid/crds.yaml"]
configMapGenerator:
- {name: operator, options: {disableNameSuffixHash: true}}
`)
	digest, _ := vendored.Digest(source.Disk().Files(), dir)
	lock, _ := vendored.Lock{outer.ID(): {ID: outer.ID(), Remote: outer, Digest: digest}}.Encode()
	err := os.WriteFile(vendored.Dir+"/"+vendored.LockFile, lock, 0o600)
	builder := newTestBuilder("")
	if err == nil {
		builder.vendored, err = vendored.Open(source.Disk().Files(), ".", &vendored.Checks{})
	}
	if err != nil {
		t.Fatal(err)
	}
	result := buildApp(t, builder)
	checkFindings(t, []string{"note render-skipped " + dir + "/config/kustomization.yaml:1"}, result)
	checkObjects(t, "objects: ConfigMap/prod-operator", result)
	if !slices.Equal(result.Remotes, []vendored.Remote{outer, inner}) {
		t.Error(result.Remotes)
	}
}

func TestLinks(t *testing.T) {
	outside := t.TempDir() + "/outside"
	enter(t, `-- real/app/kustomization.yaml --
resources: [../base]
configMapGenerator:
- {name: leak, files: [link]}
-- real/base/kustomization.yaml --
configMapGenerator:
- {name: found, options: {disableNameSuffixHash: true}}
`)
	if os.WriteFile(outside, []byte("hunter2"), 0o600) != nil || os.Symlink("real/app", "app") != nil || os.Symlink(outside, "app/link") != nil {
		t.Skip("cannot make links")
	}
	result := newTestBuilder("").Build(t.Context(), Request{Dir: "app", Restricted: func() bool { return false }})
	checkFindings(t, []string{"warning render-skipped app/kustomization.yaml:3 outside"}, result)
	checkObjects(t, "objects: ConfigMap/found\nat: ConfigMap metadata/name real/base/kustomization.yaml:2 indirect", result)
}

func TestOverlayOfAFolderWithoutKustomization(t *testing.T) {
	enter(t, `-- sync.yaml --
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: app}
spec:
  targetNamespace: shop
  patches:
  - target: {kind: ConfigMap}
    patch: |
      - op: add
        path: /data
        value: {mode: fast}
-- app/settings.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
`)
	text, _ := os.ReadFile("sync.yaml")
	result := newTestBuilder("").Build(t.Context(), Request{Dir: "app", Resources: []string{"app/settings.yaml"}, Overlay: &Overlay{
		Declaration: manifest.Read("sync.yaml", text, manifest.Kubectl).Objects[0],
		Fields:      map[string]manifest.Path{"namespace": parsePath("spec/targetNamespace"), "patches": parsePath("spec/patches")},
	}})
	checkObjects(t, `objects: ConfigMap/settings
at: ConfigMap metadata/namespace sync.yaml:5 indirect
at: ConfigMap data/mode sync.yaml:11 literal`, result)
	if at := result.Objects[0].Locate(parsePath("data/mode")).Value; at.Column != 23 {
		t.Errorf("column %d", at.Column)
	}
}

func TestEmptyRootBuildsOnlyUnderFlux(t *testing.T) {
	enter(t, "-- app/kustomization.yaml --\nkind: Kustomization\nresources:\n")
	checkFindings(t, []string{"error render-failed app/kustomization.yaml:1 is empty"}, buildApp(t, newTestBuilder("")))
	checkFindings(t, nil, newTestBuilder("").Build(t.Context(), Request{Dir: "app", MayBeEmpty: true}))
}

func TestVersionMentions(t *testing.T) {
	for name, want := range map[string][]string{
		"merge-patch": {"apiVersion app/patch.yaml:1"},
		"json-patch":  {"group app/kustomization.yaml:18", "version app/kustomization.yaml:18"},
	} {
		t.Run(name, func(t *testing.T) {
			enterCase(t, name)
			var got []string
			for _, mention := range buildApp(t, newTestBuilder("")).Objects[0].Origin.(VersionMentioner).VersionMentions() {
				got = append(got, mention.Field+" "+mention.Place.Value.String())
			}
			if !slices.Equal(got, want) {
				t.Error(got)
			}
		})
	}
}

func TestPlainSchemasAreHeldAndShared(t *testing.T) {
	enterCase(t, "schemas-held")
	builder := newTestBuilder("")
	first, second := buildApp(t, builder), buildApp(t, builder)
	var shared []string
	for i, object := range first.Objects {
		path := parsePath("spec/versions/0/schema/" + schemaKey)
		one, other := object.Root().At(path).Map(), second.Objects[i].Root().At(path).Map()
		if one != nil && reflect.ValueOf(one).Pointer() == reflect.ValueOf(other).Pointer() {
			shared = append(shared, object.Name())
		}
	}
	if !slices.Equal(shared, []string{"a.example.com"}) {
		t.Error(shared)
	}
}

var crashingJob = worker.Define("crash", func(job) jobResult { panic("the library was run") })

func TestCache(t *testing.T) {
	enterCase(t, "generators")
	dir := t.TempDir()
	cold := buildApp(t, newTestBuilder(dir))
	fromCacheAlone := func() bool {
		builder := newTestBuilder(dir)
		builder.job = crashingJob
		return reflect.DeepEqual(contents(buildApp(t, builder).Objects), contents(cold.Objects))
	}
	if !fromCacheAlone() {
		t.Error("a root with Secrets is not cached")
	}
	for _, name := range cacheEntries(dir) {
		if err := os.Truncate(name, 40); err != nil {
			t.Fatal(err)
		}
	}
	if fromCacheAlone() || !reflect.DeepEqual(contents(buildApp(t, newTestBuilder(dir)).Objects), contents(cold.Objects)) {
		t.Error("a damaged entry was used")
	}
	if err := os.WriteFile("app/settings.env", []byte("LEVEL=error\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	checkObjects(t, "", buildApp(t, newTestBuilder(dir)))
}

// chain returns kustomizations that each include the next, as often as a list of resources says.
func chain(length int, resources string) string {
	text := "-- app/kustomization.yaml --\nresources: [../0]\n"
	for i := range length {
		text += fmt.Sprintf("-- %d/kustomization.yaml --\nresources: [%s]\n", i, strings.ReplaceAll(resources, "NEXT", fmt.Sprint("../", i+1)))
	}
	return text + fmt.Sprintf("-- %d/kustomization.yaml --\nresources: []\n", length)
}

func TestLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	const object = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
	for name, test := range map[string]struct{ archive, mentions string }{
		"depth":            {chain(maxDepth, "NEXT"), "overlay depth limit of 100"},
		"includes":         {chain(40, "NEXT, NEXT"), "more often than the limit of 5000"},
		"entries":          {"-- app/kustomization.yaml --\nimages: [" + strings.Repeat("{name: a},", maxEntries+1) + "]", "more entries"},
		"bytes":            {"-- app/kustomization.yaml --\nresources: [" + strings.Repeat("a,", 129) + "]\n-- app/a --\n" + strings.Repeat("#", 1<<20), "128 MiB"},
		"objects":          {"-- app/kustomization.yaml --\nresources: [" + strings.Repeat("a,", maxObjects/100+1) + "]\n-- app/a --\n" + strings.Repeat(object+"---\n", 100), "limit of 10000"},
		"objects at once":  {"-- app/kustomization.yaml --\nresources: [" + strings.Repeat("a,", maxObjectsAtOnce/100+1) + "]\n-- app/a --\n" + strings.Repeat(object+"---\n", 100), "built in parts"},
		"aliases":          {"-- app/kustomization.yaml --\nresources: [a]\n-- app/a --\n" + object + bomb, "alias"},
		"aliases in patch": {"-- app/kustomization.yaml --\npatches: [{path: a}]\n-- app/a --\n" + object + bomb, "alias"},
		"aliases in root":  {"-- app/kustomization.yaml --\n" + bomb, "alias"},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, test.archive)
			checkLimit(t, newTestBuilder(""), test.mentions)
		})
	}
}

func TestRunsAreLimited(t *testing.T) {
	enter(t, strings.ReplaceAll(chain(40, "NEXT, NEXT"), "resources", "transformers"))
	p := newTestBuilder("").newPlan(t.Context(), Request{Dir: "app"})
	p.usage.runs = maxRuns - 5
	if p.addRoot() != nil || !strings.Contains(strings.Join(describe(p.result), ""), "more runs of kustomize") {
		t.Error(describe(p.result))
	}
}

func TestSearchForFaultsIsLimited(t *testing.T) {
	enter(t, "-- app/kustomization.yaml --\nreplicas:\n"+strings.Repeat("- {name: a, count: 1}\n", maxFaults+5))
	if result := buildApp(t, newTestBuilder("")); len(result.Findings) != maxFaults {
		t.Error(describe(result))
	}
}

func TestWorkerLimits(t *testing.T) {
	// Each operation doubles the object.
	var operations string
	for i := range 40 {
		operations += fmt.Sprintf("- {op: copy, from: /data, path: /data/k%d}\n", i)
	}
	enter(t, `-- app/kustomization.yaml --
configMapGenerator: [{name: a, literals: [a=b]}]
patches: [{path: double.yaml, target: {name: a}}]
-- app/double.yaml --
`+operations)
	for mentions, limits := range map[string]worker.Limits{
		"time limit":   {Time: 100 * time.Millisecond, Memory: 1 << 30},
		"memory limit": {Time: time.Minute, Memory: 16 << 20},
	} {
		builder := newTestBuilder("")
		builder.limits = limits
		checkLimit(t, builder, mentions)
	}
}

func checkLimit(t *testing.T, builder *Builder, mentions string) {
	t.Helper()
	got := describe(buildApp(t, builder))
	if len(got) != 1 || !strings.HasPrefix(got[0], "error limit-exceeded") || !strings.Contains(got[0], mentions) {
		t.Errorf("got %q, want a limit that mentions %q", got, mentions)
	}
}

func FuzzMarks(f *testing.F) {
	f.Add("a: b\n---\n{\"kind\": List, items: [{é: 1}, {b: 2}]}\n--- # c\nkind: List\nitems:\n-   a: &x {b: c}\n- *x\n")
	f.Add("\r\ra: b\u2028c: d\n---")
	f.Add("\r-: \n-")
	f.Add("?\n 00")
	f.Fuzz(func(t *testing.T, text string) {
		before := newMarkable(text, nil)
		if after := newMarkable(before.text(1), nil); len(after.points) < len(before.points) {
			t.Errorf("marking broke %q: %q", text, before.text(1))
		}
	})
}
