package discover

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/renderer"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/worker"
)

var update = flag.Bool("update", false, "write what is found into the want file of each tree")

func TestMain(m *testing.M) {
	worker.ServeIfAsked()
	os.Exit(m.Run())
}

// sample is a tree in a txtar archive, whose header holds lines of "key: words".
type sample struct {
	archive *txtar.Archive
	header  map[string][]string
}

// unpack writes a tree to a new working directory. A file called "a -> b" is a link.
func unpack(t testing.TB, archive *txtar.Archive) sample {
	t.Helper()
	s := sample{archive, map[string][]string{}}
	for line := range strings.Lines(string(archive.Comment)) {
		key, words, _ := strings.Cut(line, ":")
		s.header[key] = append(s.header[key], strings.Fields(words)...)
	}
	t.Chdir(t.TempDir())
	for _, file := range archive.Files {
		name, target, isLink := strings.Cut(file.Name, " -> ")
		err := os.MkdirAll(path.Dir(name), 0o755)
		if isLink && os.Symlink(target, name) != nil {
			t.Skip("links cannot be made here")
		} else if !isLink && name != "want" {
			err = cmp.Or(err, os.WriteFile(name, file.Data, 0o644))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if dir := s.word("in"); dir != "" {
		t.Chdir(dir)
	}
	return s
}

func (s sample) word(key string) string { return strings.Join(s.header[key], " ") }

func (s sample) request() Request {
	return Request{
		Files: source.Disk().Files(), Memory: &renderer.Memory{}, Paths: s.header["paths"], Roots: s.header["roots"],
		Excluded: func(name string) bool { return slices.Contains(s.header["excluded"], name) },
		SettingsAt: func(place bundle.Place) Settings {
			settings := Settings{Version: 34, Applier: bundle.Applier(s.word("applier")), Namespace: s.word("namespace")}
			for _, dir := range s.header["profiles"] {
				if strings.HasPrefix(place.Path+"/", dir+"/") {
					settings.Profile = dir
				}
			}
			return settings
		},
	}
}

func load(t testing.TB, request Request) *bundle.Tree {
	t.Helper()
	tree, err := Load(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestTrees(t *testing.T) {
	dir, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*.txtar"))
	if len(files) == 0 {
		t.Fatal("no trees")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			s := unpack(t, archive)
			got, want := s.describe(load(t, s.request())), &archive.Files[0]
			if *update {
				want.Data = []byte(got)
				if err := os.WriteFile(file, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if diff := gocmp.Diff(string(want.Data), got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

// describe lists the bundles, and the files that were passed over.
func (s sample) describe(tree *bundle.Tree) string {
	var lines []string
	for _, b := range tree.Bundles {
		lines = append(lines, b.Name+": "+strings.Join(traits(b), ", "))
		for _, object := range b.Objects {
			lines = append(lines, "  "+s.describeObject(object))
		}
		for _, found := range b.Findings {
			lines = append(lines, fmt.Sprintf("  %s %s %s", found.Severity(), found.Rule, found.At))
		}
		for _, remote := range b.Remotes {
			lines = append(lines, fmt.Sprintf("  remote %s %s %s", remote.URL, remote.Name, remote.Ref))
		}
	}
	for _, file := range tree.Files {
		if !file.Used && path.Base(file.Name) != ".git" {
			lines = append(lines, "unused "+file.Name+": "+file.Role)
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func traits(b *bundle.Bundle) []string {
	flags := map[string]bool{
		"guessed": b.ApplierGuessed, "sample": b.IsSample, "enforced": b.NamespaceEnforced, "creates namespace": b.CreatesNamespace, "incomplete": b.Incomplete,
		"namespace " + b.Namespace: !b.NamespaceGuessed, fmt.Sprint("stage ", b.Stage): b.Stage > 0,
	}
	if b.Release != nil {
		flags["release "+b.Release.Name] = true
	}
	if sync := b.Sync; sync != nil {
		maps.Copy(flags, map[string]bool{
			"waits": sync.Waits, "force": sync.Force, "server-side": sync.ServerSide, "skips dry run": sync.SkipDryRun,
			"replace": sync.Replace, "declared as " + sync.Declaration.Name(): true,
		})
		if sync.Parent != nil {
			flags["held by "+sync.Parent.Name] = true
		}
		for _, dependency := range sync.DependsOn {
			flags["after "+cmp.Or(dependency.Bundle, &bundle.Bundle{Name: "unknown " + dependency.Name}).Name] = true
		}
	}
	maps.DeleteFunc(flags, func(_ string, isSet bool) bool { return !isSet })
	return append([]string{string(b.Applier)}, slices.Sorted(maps.Keys(flags))...)
}

func (s sample) describeObject(object *manifest.Object) string {
	text := object.Kind() + " " + path.Join(object.Namespace(), object.Name())
	for _, field := range s.header["show"] {
		if value := object.Get(strings.Split(field, ".")...); value.Exists() {
			data, _ := json.Marshal(value.Data())
			text += fmt.Sprintf(" %s=%s", field, data)
		}
	}
	if len(object.Unknown) > 0 {
		text += fmt.Sprint(" unknown ", object.Unknown)
	}
	return text
}

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}

func fluxKustomization(name, dir string) string {
	return "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata:\n  name: " + name +
		"\nspec:\n  path: " + dir + "\n  sourceRef:\n    kind: GitRepository\n    name: flux-system\n"
}

// treeOf unpacks files, given as names and texts in turn, and returns the request for all of them.
func treeOf(t testing.TB, files ...string) Request {
	archive := &txtar.Archive{Comment: []byte("paths: .")}
	for pair := range slices.Chunk(files, 2) {
		archive.Files = append(archive.Files, txtar.File{Name: pair[0], Data: []byte(pair[1])})
	}
	return unpack(t, archive).request()
}

func TestMissingPathIsAnError(t *testing.T) {
	request := treeOf(t)
	request.Paths = []string{"nowhere"}
	if _, err := Load(t.Context(), request); err == nil || !strings.Contains(err.Error(), "cannot read nowhere") {
		t.Errorf("got %v", err)
	}
}

func TestAbsolutePathGivesRelativeNames(t *testing.T) {
	request := treeOf(t, "app/a.yaml", configMap("a"))
	request.Paths[0], _ = filepath.Abs("app")
	if got := load(t, request).Bundles[0].Objects[0].Locate(nil).Key.File; got != "app/a.yaml" {
		t.Errorf("got %s", got)
	}
}

func TestStandardInput(t *testing.T) {
	request := treeOf(t, "kustomization.yaml", "resources: []\n")
	request.Paths, request.Files = []string{source.Stdin}, source.Disk().WithStreams(map[string][]byte{source.Stdin: []byte(configMap("a"))}).Files()
	if got, want := (sample{}).describe(load(t, request)), "<stdin>: kubectl\n  ConfigMap a\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLimits(t *testing.T) {
	chain := []string{
		"a/ks.yaml", fluxKustomization("b", "b"), "b/ks.yaml", fluxKustomization("c", "c"),
		"c/ks.yaml", fluxKustomization("d", "d"), "d/x.yaml", configMap("x"),
	}
	for _, test := range []struct {
		name   string
		limits limits
		files  []string
		want   string
	}{
		{"objects", limits{objects: 1}, []string{"a.yaml", configMap("a"), "b.yaml", configMap("b"), "c.yaml", configMap("c")}, "b.yaml limit of 1 objects"},
		{"one large file", limits{objects: 1}, []string{"a.yaml", configMap("a") + "---\n" + configMap("b"), "c.yaml", configMap("c")}, "a.yaml so this is not"},
		{"declared", limits{objects: 99, declared: 1, nesting: 9}, chain, "c/ks.yaml limit of 1 declared bundles"},
		{"nesting", limits{objects: 99, declared: 9, nesting: 2}, chain, "c/ks.yaml limit of 2 levels"},
	} {
		t.Run(test.name, func(t *testing.T) {
			tree, err := (&loader{Request: treeOf(t, test.files...), limits: test.limits}).load(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			file, words, _ := strings.Cut(test.want, " ")
			found := 0
			for _, b := range tree.Bundles {
				for _, f := range b.Findings {
					if f.Rule == ruleid.LimitExceeded && f.At.File == file && strings.Contains(f.Message, words) {
						found++
					}
				}
			}
			if found != 1 || len(tree.Bundles[0].Objects) == 0 {
				t.Errorf("want one finding, %s, and the first file judged; got\n%s", test.want, sample{}.describe(tree))
			}
		})
	}
}

func TestReadObjects(t *testing.T) {
	treeOf(t, "live/.gitignore", "*.yaml\n", "live/a.yaml", configMap("a"), "live/ks.yaml", fluxKustomization("b", "b"),
		"b/b.yaml", configMap("b"), "broken.yaml", configMap("["))
	objects, err := ReadObjects(t.Context(), source.Disk().Files(), []string{"live"})
	if err != nil || len(objects) != 2 {
		t.Errorf("got %d objects and %v, want the two that are saved, and no declaration followed", len(objects), err)
	}
	if _, err := ReadObjects(t.Context(), source.Disk().Files(), []string{"broken.yaml"}); err == nil || !strings.HasPrefix(err.Error(), "broken.yaml:") {
		t.Errorf("a broken file gave %v", err)
	}
}

func BenchmarkLooseFiles(b *testing.B) {
	var files []string
	for i := range 2000 {
		var documents []string
		for j := range 5 {
			documents = append(documents, configMap(fmt.Sprintf("c-%d-%d", i, j)))
		}
		files = append(files, fmt.Sprintf("d%d/f%d.yaml", i%50, i), strings.Join(documents, "---\n"))
	}
	request := treeOf(b, files...)
	for b.Loop() {
		request.Files, request.Memory = source.Disk().Files(), &renderer.Memory{}
		load(b, request)
	}
}
