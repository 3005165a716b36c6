package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	transcript    = regexp.MustCompile("(?s)```console\n\\$ slipway ([^\n]*fixtures/shop)\n(.*?)```")
	readmeCommand = regexp.MustCompile("(?:`|go run \\./cmd/)slipway ([^`#\n]*(?:fixtures/shop|webhook-cycle))")
	localLink     = regexp.MustCompile(`\]\(([^):#]+)(?:#[^)]*)?\)`)
)

func pages(t *testing.T) []string {
	t.Helper()
	t.Chdir(projectRoot)
	names, err := filepath.Glob("docs/*.md")
	must(t, err)
	return append(names, "README.md")
}

func TestTranscriptsAreWhatTheCommandsPrint(t *testing.T) {
	count := 0
	for _, page := range pages(t) {
		for _, example := range transcript.FindAllStringSubmatch(readFile(t, page), -1) {
			if got := slipway(t, example[1]); got.out != example[2] {
				t.Errorf("%s: slipway %s prints:\n%s%s", page, example[1], got.out, got.err)
			}
			count++
		}
	}
	if count < 2 {
		t.Errorf("found only %d transcripts", count)
	}
}

func TestReadmeShowsItsPullRequest(t *testing.T) {
	readme := readFile(t, filepath.Join(projectRoot, "README.md"))
	enter(t, "")
	must(t, os.CopyFS("fixtures/fleet", os.DirFS(filepath.Join(projectRoot, "fixtures", "fleet"))))
	writeFile(t, "fleet.patch", readFile(t, filepath.Join(projectRoot, "fixtures", "fleet.patch")))
	runGit(t, "init -q", "add -A", "commit -qm before", "apply fleet.patch")
	for _, command := range []string{"diff fixtures/fleet", "lint --base HEAD --kube-version 1.34 fixtures/fleet"} {
		if got := "$ slipway " + command + "\n" + slipway(t, command).out; !strings.Contains(readme, got) {
			t.Errorf("the README lacks:\n%s", got)
		}
	}
}

func TestReadmeCommandsRun(t *testing.T) {
	t.Chdir(projectRoot)
	commands := readmeCommand.FindAllStringSubmatch(readFile(t, "README.md"), -1)
	for _, command := range commands {
		if got := slipway(t, command[1]); got.status > statusFindings || strings.TrimSpace(got.out) == "" {
			t.Errorf("slipway %s: status %d\n%s%s", command[1], got.status, got.out, got.err)
		}
	}
	if len(commands) < 7 {
		t.Errorf("found only %d commands", len(commands))
	}
}

func TestLinksBetweenPagesLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		for _, link := range localLink.FindAllStringSubmatch(readFile(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
