package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/workdir"
)

func runGit(t *testing.T, commandLines ...string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	for _, commandLine := range commandLines {
		args := strings.Fields("-c user.name=test -c user.email=test@example.com " + commandLine)
		if output, err := exec.CommandContext(t.Context(), "git", args...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", commandLine, err, output)
		}
	}
}

// enterRepository makes one with three bundles, each with a finding by which it shows in a report.
func enterRepository(t *testing.T) {
	t.Helper()
	enter(t, overlays(faulty("a"))+`-- prod/kustomization.yaml --
resources: [../base]
configMapGenerator: [{name: prices, files: [prices.txt]}]
-- prod/prices.txt --
-- readme.txt --
kustomize build --load-restrictor LoadRestrictionsNone prod
-- Makefile --
build:
	kustomize build --load-restrictor LoadRestrictionsNone prod
-- loose/a.yaml --
`+faulty("b")+"-- loose/b.yaml --\n"+configMap("c"))
	runGit(t, "init -q")
}

func wantBundles(t *testing.T, args string, want ...string) {
	t.Helper()
	var got []string
	report := lintJSON(t, args)
	for _, f := range report.Findings {
		got = append(got, f.Bundles...)
	}
	slices.Sort(got)
	if got = slices.Compact(got); !slices.Equal(got, want) || report.Summary.Bundles != len(want) {
		t.Errorf("lint %s reports on %q and counts %d, want %q", args, got, report.Summary.Bundles, want)
	}
}

func TestOnlyAffectedBundlesAreReported(t *testing.T) {
	for _, test := range []struct {
		name, write, text, git string
		want                   []string
	}{
		{name: "unrelated", write: "readme.txt", text: "new"},
		{name: "base", write: "base/app.yaml", text: faulty("z"), want: []string{"dev", "prod"}},
		{name: "generator input", write: "prod/prices.txt", text: "new", want: []string{"prod"}},
		{name: "new file", write: "loose/c d.yaml", text: configMap("d"), want: []string{"."}},
		{name: "settings", write: ".slipway.yaml", text: "version: 1", want: []string{".", "dev", "prod"}},
		{name: "a hint that nothing hangs on", write: "Makefile", text: "build:\n\tkustomize build prod\n"},
		{name: "deleted manifest", git: "rm -q loose/b.yaml", want: []string{"."}},
		{name: "renamed input", git: "mv prod/prices.txt prices.txt", want: []string{"prod"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			enterRepository(t)
			runGit(t, "add .", "commit -qm first")
			if test.git != "" {
				runGit(t, test.git)
			} else {
				writeFile(t, test.write, test.text)
			}
			wantBundles(t, "--changed-since HEAD", test.want...)
			runGit(t, "add .")
			wantBundles(t, "--staged", test.want...)
			runGit(t, "commit -qm second")
			wantBundles(t, "--changed-since HEAD~1", test.want...)
			t.Setenv("PRE_COMMIT_FROM_REF", "HEAD~1")
			wantBundles(t, "--staged", test.want...)
		})
	}
}

func TestChangesBeforeTheFirstCommit(t *testing.T) {
	enterRepository(t)
	wantBundles(t, "--staged", ".", "dev", "prod")
	runGit(t, "add loose")
	wantBundles(t, "--staged", ".")
	wantBundles(t, "--changed-since HEAD", ".", "dev", "prod")
}

func TestChangesCountFromWhereTheBranchesParted(t *testing.T) {
	enterRepository(t)
	runGit(t, "add .", "commit -qm first", "checkout -qb other", "rm -q loose/b.yaml", "commit -qm second", "checkout -q -")
	wantBundles(t, "--changed-since other")
	writeFile(t, "base/app.yaml", faulty("z"))
	t.Chdir("dev")
	wantBundles(t, "--changed-since other", ".")
}

func TestChangeBehindALinkCounts(t *testing.T) {
	enterRepository(t)
	writeFile(t, "common.txt", configMap("d"))
	if os.Symlink("../common.txt", "loose/link.yaml") != nil {
		t.Skip("links cannot be made here")
	}
	runGit(t, "add .", "commit -qm first")
	writeFile(t, "common.txt", configMap("e"))
	wantBundles(t, "--changed-since HEAD", ".")
}

func TestChangedSinceRefusesWhatIsNoRevision(t *testing.T) {
	enterRepository(t)
	runGit(t, "add .", "commit -qm first")
	slipway(t, "lint --changed-since absent").want(t, statusFailed, `no revision "absent"`)
	if slipway(t, "lint --changed-since=--output=written").want(t, statusFailed, "no revision"); workdir.Exists("written") {
		t.Error("git took the revision for an option")
	}
}

func TestChangeToAHintReportsWhatItBreaks(t *testing.T) {
	enterRepository(t)
	writeFile(t, "wide/kustomization.yaml", "resources: [../loose/b.yaml]\n")
	runGit(t, "add .", "commit -qm first", "rm -q Makefile")
	lintJSON(t, "--staged").want(t, "error render-failed wide/kustomization.yaml:1")
}

func TestStagedJudgesTheIndex(t *testing.T) {
	enterRepository(t)
	runGit(t, "add .", "commit -qm first")
	writeFile(t, "loose/a.yaml", configMap("b"))
	runGit(t, "add .")
	writeFile(t, "loose/a.yaml", faulty("b"))
	writeFile(t, "loose/untracked.yaml", faulty("u"))
	lintJSON(t, "--staged").want(t)

	writeFile(t, "loose/a.yaml", faulty("staged"))
	runGit(t, "add loose/a.yaml")
	must(t, os.RemoveAll("loose"))
	slipway(t, "lint --staged").want(t, statusFindings, "loose/a.yaml", "staged")
}

func TestStagedMissesAFileThatWasNotAdded(t *testing.T) {
	enterRepository(t)
	runGit(t, "add .", "commit -qm first")
	writeFile(t, "dev/new.yaml", configMap("new"))
	writeFile(t, "dev/kustomization.yaml", "resources: [new.yaml]\n")
	runGit(t, "add dev/kustomization.yaml")
	lintJSON(t, "--staged").want(t, "error render-failed dev/kustomization.yaml:1")
}

func TestStagedReadsFromDiskWhatGitDoesNotHold(t *testing.T) {
	enter(t, "-- .gitignore --\nignored/\n-- app/kustomization.yaml --\nresources: [ignored/a.yaml]\n-- app/ignored/a.yaml --\n"+configMap("a")+
		"-- old/a.yaml --\n"+faulty("old"))
	runGit(t, "init -q", "add .", "commit -qm first")
	writeFile(t, "app/kustomization.yaml", "resources: [ignored/a.yaml]\nnamespace: shop\n")
	runGit(t, "add app")
	writeFile(t, "live.yaml", "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n")
	lintJSON(t, "--staged --cluster empty").want(t, "error namespace-missing app/kustomization.yaml:2")
	lintJSON(t, "--staged --cluster live.yaml").want(t)
	writeFile(t, ".slipway.yaml", "version: 1\ncluster: live.yaml\n")
	lintJSON(t, "--staged").want(t)
}

func TestStagedFixEditsTheWorkTree(t *testing.T) {
	enter(t, "-- a.yaml --\n"+configMap("a"))
	runGit(t, "init -q", "add .")
	writeFile(t, "a.yaml", configMap("a")+"data: {size: 1}\n")
	if slipway(t, "lint --staged --fix").want(t, statusClean); !strings.Contains(readFile(t, "a.yaml"), `"1"`) {
		t.Error("the file on disk was not fixed")
	}
}

func TestDeclaredBundlesReadTheirDeclarations(t *testing.T) {
	for name, want := range map[string]int{"clusters/west/sync.yaml": 2, "infra/vars.yaml": 2, "apps/shop.yaml": 2} {
		enterFleet(t)
		writeFile(t, name, readFile(t, name)+"# edited\n")
		if got := lintJSON(t, "--changed-since HEAD").Summary.Bundles; got != want {
			t.Errorf("an edit of %s touches %d bundles, want %d", name, got, want)
		}
	}
}
