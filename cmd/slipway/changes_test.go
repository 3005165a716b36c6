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
-- cluster.sh --
start --runtime-config admissionregistration.k8s.io/v1beta1=true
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
		{name: "sign taken out", write: "Makefile", text: "build:\n\tkustomize build prod\n", want: []string{".", "dev", "prod"}},
		{name: "sign deleted", git: "rm -q cluster.sh", want: []string{".", "dev", "prod"}},
		{name: "line beside a sign", write: "Makefile", text: "all:\n\tkustomize build --load-restrictor LoadRestrictionsNone prod\n"},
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
