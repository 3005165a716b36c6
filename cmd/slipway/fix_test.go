package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/slipway-lint/slipway/internal/fix"
	"github.com/slipway-lint/slipway/internal/workdir"
)

const (
	onTarget = "lint --kube-version 1.34 "
	oldRole  = "apiVersion: rbac.authorization.k8s.io/v1beta1\nkind: ClusterRole\nmetadata: {name: reader}\n"
	newRole  = "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {name: reader}\n"
)

func readFiles(t *testing.T, archive *txtar.Archive) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = readFile(t, file.Name)
	}
	return files
}

func wantFile(t *testing.T, name, want string) {
	t.Helper()
	if diff := cmp.Diff(want, readFile(t, name)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", name, diff)
	}
}

// The last file of each case holds what --diff prints. git must make of it what --fix writes.
func TestFixCases(t *testing.T) {
	names, err := filepath.Glob("testdata/fix/*.txtar")
	must(t, err)
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			text := strings.ReplaceAll(readFile(t, name), "\r\n", "\n")
			archive := txtar.Parse([]byte(text))
			enter(t, text)
			before := readFiles(t, archive)
			preview := slipway(t, onTarget+"--diff app")
			wantFile(t, "want", preview.out+preview.err)
			if !maps.Equal(before, readFiles(t, archive)) {
				t.Fatal("--diff wrote to a file")
			}
			fixed := slipway(t, onTarget+"--fix app")
			after := readFiles(t, archive)
			if again := slipway(t, onTarget+"--fix app").want(t, fixed.status, "fixed 0 findings"); again.out != fixed.out {
				t.Errorf("a second run reports otherwise:\n%s", cmp.Diff(fixed.out, again.out))
			}
			if enter(t, text); preview.out != "" {
				writeFile(t, "fix.patch", preview.out)
				runGit(t, "-c core.autocrlf=false apply fix.patch")
			}
			if diff := cmp.Diff(after, readFiles(t, archive)); diff != "" {
				t.Errorf("(-fixed +patched):\n%s", diff)
			}
		})
	}
}

// slipping holds documents in which «old→new» marks all that a fix changes.
var slipping = []string{
	"apiVersion: «rbac.authorization.k8s.io/v1beta1→rbac.authorization.k8s.io/v1»\nkind: ClusterRole\nmetadata: {name: NAME}\n",
	"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: NAME\n  «lables→labels»:\n    a: b\ndata: {e: é, port: «8080→\"8080\"»}\n",
	`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "NAME"}, "«dta→data»": {"on": «true→"true"»}}` + "\n",
	"apiVersion: v1\nkind: Service\nmetadata:\n  name: NAME\nspec:\n  type: '«nodeport→NodePort»'\n  ports:\n  - port: 80\n",
	"apiVersion: v1\nkind: ConfigMap\nmetadata:\n    name:   NAME\ndata:\n    script: |+\n        port: 8080\n",
	"kind: Ingress\napiVersion: «extensions/v1beta1→networking.k8s.io/v1»\nmetadata:\n  name: NAME\nspec:\n  rules:\n  - http:\n      paths:\n" +
		"      - «→pathType: ImplementationSpecific¶        »backend:\n" +
		"          «serviceName→service:¶            name»: web\n          «servicePort→  port:¶              number»: 80\n",
}

// slippingFile returns a file with random documents, comments and line ends, before and after its fix.
func slippingFile(random *rand.Rand, name string) (before, after string) {
	marked := "# made up\n"
	for i := range 1 + random.IntN(5) {
		document := strings.ReplaceAll(slipping[random.IntN(len(slipping))], "NAME", fmt.Sprint(name, "-", i))
		for line := range strings.Lines("---\n" + document) {
			marked += strings.TrimSuffix(line, "\n") + []string{"", "", "  ", " # naïve: 1 🚢"}[random.IntN(4)] + "\n"
		}
		marked += []string{"", "\n", "# type: nodeport\n"}[random.IntN(3)]
	}
	if random.IntN(3) == 0 {
		marked = strings.TrimRight(marked, "\n")
	}
	return bothTexts(marked, []string{"\n", "\r\n"}[random.IntN(2)])
}

func bothTexts(marked, lineBreak string) (before, after string) {
	for part := range strings.SplitSeq(strings.NewReplacer("\n", lineBreak, "¶", lineBreak).Replace(marked), "»") {
		same, slip, _ := strings.Cut(part, "«")
		old, mended, _ := strings.Cut(slip, "→")
		before, after = before+same+old, after+same+mended
	}
	return before, after
}

func TestFixChangesNoOtherByte(t *testing.T) {
	enter(t, "")
	random, want := rand.New(rand.NewPCG(9, 1)), map[string]string{}
	utf16 := func(order unicode.Endianness) func(string) (string, error) {
		return unicode.UTF16(order, unicode.UseBOM).NewEncoder().String
	}
	encoders := []func(string) (string, error){
		unicode.UTF8.NewEncoder().String, unicode.UTF8BOM.NewEncoder().String, utf16(unicode.LittleEndian), utf16(unicode.BigEndian),
	}
	for i := range 200 {
		name, encode := fmt.Sprintf("app/%d.yaml", i), encoders[i%len(encoders)]
		before, after := slippingFile(random, fmt.Sprint("file", i))
		before, err := encode(before)
		must(t, err)
		want[name], err = encode(after)
		must(t, err)
		writeFile(t, name, before)
	}
	patch := slipway(t, onTarget+"--diff app").want(t, statusFindings, "a patch cannot hold UTF-16").out
	slipway(t, onTarget+"--fix app").want(t, 0, "; declined 0")
	for name, text := range want {
		wantFile(t, name, text)
	}
	writeFile(t, "fix.patch", patch)
	runGit(t, "-c core.autocrlf=false apply --check --reverse fix.patch")
}

func TestSARIFCarriesTheEdits(t *testing.T) {
	enter(t, "")
	text, _ := bothTexts(strings.ReplaceAll(slipping[len(slipping)-1], "NAME", "web"), "\n")
	writeFile(t, "app.yaml", text)
	type replacement struct {
		DeletedRegion   struct{ StartLine, StartColumn, EndLine, EndColumn int }
		InsertedContent struct{ Text string }
	}
	type change struct{ Replacements []replacement }
	type result struct {
		Fixes []struct{ ArtifactChanges []change }
	}
	var log struct{ Runs []struct{ Results []result } }
	must(t, json.Unmarshal([]byte(slipway(t, onTarget+"--format sarif app.yaml").out), &log))
	wantFile(t, "app.yaml", text)
	lines := strings.SplitAfter(text, "\n")
	offset := func(line, column int) int { return len(strings.Join(lines[:line-1], "")) + column - 1 }
	for _, r := range slices.Backward(log.Runs[0].Results[0].Fixes[0].ArtifactChanges[0].Replacements) {
		at := r.DeletedRegion
		text = text[:offset(at.StartLine, at.StartColumn)] + r.InsertedContent.Text + text[offset(at.EndLine, at.EndColumn):]
	}
	slipway(t, onTarget+"--fix app.yaml").want(t, 0)
	wantFile(t, "app.yaml", text)
}

func TestDiffShowsNoSecret(t *testing.T) {
	enter(t, `-- app/all.yaml --
apiVersion: v1
kind: Secret
metadata:
  name: a
stringData:
  pin: 271828
  # was: tiger
  name: tiger
---
`+oldRole+`-- app/kustomization.yaml --
resources: [all.yaml]
secretGenerator:
- name: b
  literals: [key=tiger]
patches:
- target: {version: v1beta1, kind: ClusterRole}
  patch: '[{"op": "add", "path": "/rules", "value": []}]'
`)
	got := slipway(t, onTarget+"--diff app").want(t, statusFindings, "app/all.yaml:6: a change is not shown", "+- target: {version: v1,")
	if all := got.out + got.err; strings.Contains(all, "tiger") || strings.Contains(all, "271828") {
		t.Errorf("a secret is shown:\n%s", all)
	}
	writeFile(t, "fix.patch", got.out)
	runGit(t, "-c core.autocrlf=false apply fix.patch")
	slipway(t, onTarget+"--fix app").want(t, 0, "fixed 1 finding in 1 file")
}

func TestFixHeedsEachBundlesTarget(t *testing.T) {
	const job = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: a}\nspec:\n  schedule: '@daily'\n" +
		"  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: 'a:1'}]}}}}\n"
	enter(t, `-- .slipway.yaml --
version: 1
kube-version: "1.21"
overrides:
- paths: [old]
  kube-version: "1.20"
-- base/kustomization.yaml --
resources: [job.yaml]
-- new/kustomization.yaml --
resources: [../base]
-- old/kustomization.yaml --
resources: [../base]
-- base/job.yaml --
`+job)
	slipway(t, "lint --fix").want(t, 0, "Not fixed: with the edit, old would gain an error", "declined 1")
	wantFile(t, "base/job.yaml", job)
	slipway(t, "lint --fix new").want(t, 0, "old would gain an error")
	wantFile(t, "base/job.yaml", job)
}

// Each of these fixes gives its object another identity, so the error that it uncovers could be any one's.
func TestFixStopsAtItsLimitOfTrials(t *testing.T) {
	var all strings.Builder
	for i := range 60 {
		fmt.Fprintf(&all, "---\n{apiVersion: v1, kind: ConfigMapp, metadata: {name: c%d}, colour: blue}\n", i)
	}
	enter(t, "-- all.yaml --\n"+all.String())
	slipway(t, onTarget+"--fix").want(t, statusFindings, "at most 100 sets of edits", "declined 60")
	wantFile(t, "all.yaml", all.String())
}

func TestFixKeepsToChangedBundles(t *testing.T) {
	enter(t, "-- a/kustomization.yaml --\nresources: [role.yaml]\n-- a/role.yaml --\n"+oldRole+
		"-- b/kustomization.yaml --\nresources: [role.yaml]\n-- b/role.yaml --\n"+oldRole)
	runGit(t, "init -q", "add .", "commit -qm first")
	writeFile(t, "b/role.yaml", oldRole+"rules: []\n")
	slipway(t, onTarget+"--fix --changed-since HEAD").want(t, 0, "fixed 1 finding")
	wantFile(t, "a/role.yaml", oldRole)
	wantFile(t, "b/role.yaml", newRole+"rules: []\n")
}

func TestFixLeavesTheBaselineAndStandardInput(t *testing.T) {
	enter(t, "-- role.yaml --\n"+oldRole)
	slipwayWithInput(t, oldRole, onTarget+"--fix -").want(t, statusFindings, "it was not read from a file")
	slipway(t, "baseline --kube-version 1.34").want(t, 0)
	slipway(t, onTarget+"--fix").want(t, 0, "fixed 0 findings")
	wantFile(t, "role.yaml", oldRole)
}

func TestFixKeepsLinksAndModes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs links and modes")
	}
	enter(t, "-- .git/HEAD --\n-- app/README --\n-- common/role.txt --\n"+oldRole)
	must(t, os.Chmod("common/role.txt", 0o600))
	must(t, os.Symlink("../common/role.txt", "app/role.yaml"))
	slipway(t, onTarget+"--fix app").want(t, 0, "fixed 1 finding")
	wantFile(t, "common/role.txt", newRole)
	if _, err := os.Readlink("app/role.yaml"); err != nil {
		t.Error("the link was replaced:", err)
	}
	if info, err := os.Stat("common/role.txt"); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the mode was not kept: %v, %v", info, err)
	}
}

func TestFixWritesNothingIfAFileChanged(t *testing.T) {
	enter(t, "-- a.yaml --\n"+oldRole+"-- b.yaml --\nedited meanwhile\n")
	here, err := workdir.Current()
	must(t, err)
	var files []fix.File
	for _, name := range []string{"a.yaml", "b.yaml"} {
		files = append(files, fix.File{Path: here.Abs(name), Before: []byte(oldRole), After: []byte(newRole)})
	}
	if err := fix.Write(files, here); err == nil || !strings.Contains(err.Error(), "b.yaml changed during the run") {
		t.Errorf("got %v", err)
	}
	wantFile(t, "a.yaml", oldRole)
	wantFile(t, "b.yaml", "edited meanwhile\n")
}

func TestFixLeavesVendoredSources(t *testing.T) {
	const name = ".slipway/vendor/example/role.yaml"
	enter(t, "-- "+name+" --\n"+oldRole)
	slipway(t, onTarget+"--fix "+name).want(t, statusFindings, "the file is vendored")
	wantFile(t, name, oldRole)
}
