package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/conformance/syncs"
)

var answers = flag.String("answers", "", "a folder with the answers of a conformance round, to replay in place of the recorded ones")

// knownMisses says, for a controller and a slip, why slipway gives no error though the install fails.
func knownMisses(t *testing.T) map[string]string {
	reasons := map[string]string{}
	for line := range strings.Lines(readFile(t, filepath.Join(projectRoot, "fixtures", "verdicts", "syncs-missed.tsv"))) {
		name, reason, _ := strings.Cut(strings.TrimSpace(line), "\t")
		reasons[name] = reason
	}
	return reasons
}

func TestRecordedSyncsAreForetold(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(cmp.Or(*answers, filepath.Join(projectRoot, "fixtures", "verdicts")), "syncs-*.jsonl.gz"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no recorded syncs: %v", err)
	}
	known, missed := knownMisses(t), map[string]bool{}
	for _, path := range paths {
		installs, err := syncs.Read(path)
		must(t, err)
		var first, second agreement
		for _, install := range installs {
			t.Run(install.ID, func(t *testing.T) {
				controller, _, _ := strings.Cut(install.ID, "-")
				name, args := controller+" "+cmp.Or(install.Slip, install.ID), "--kube-version 1.34 --cluster empty "+cmp.Or(install.Args, ".")
				hold := func(tally *agreement, revision syncs.Revision, args string) {
					if tally.misses(t, name, revision, args) {
						if missed[name] = true; known[name] == "" {
							t.Errorf("missed %s: %s", name, revision.Message)
						}
					}
				}
				enterClone(t, install.Revisions[0].Files)
				if hold(&first, install.Revisions[0], args); len(install.Revisions) == 1 {
					return
				}
				upgrade := install.Revisions[1]
				commitAndReplace(t, install.Revisions[0].Files, upgrade.Files)
				if hold(&second, upgrade, "--base HEAD "+args); upgrade.Works {
					if got := deletions(t, args); !slices.Equal(got, upgrade.Deleted) {
						t.Errorf("%s deleted %q, and the diff says %q", name, upgrade.Deleted, got)
					}
				}
			})
		}
		t.Logf("%s: installs: %s; upgrades: %s", filepath.Base(path), first, second)
	}
	// Only all of the recorded installs can show that a miss is gone.
	if *answers != "" || strings.Contains(flag.Lookup("test.run").Value.String(), "/") {
		return
	}
	for name := range known {
		if !missed[name] {
			t.Errorf("%s is no longer missed", name)
		}
	}
}

type agreement struct{ working, failing, caught, falseErrors int }

func (a agreement) String() string {
	return fmt.Sprintf("%d of %d failures caught, %d false errors in %d", a.caught, a.failing, a.falseErrors, a.working)
}

// misses lints a revision, fails the test for a false error, and reports whether a true one is lacking.
func (a *agreement) misses(t *testing.T, name string, revision syncs.Revision, args string) bool {
	errors := slices.DeleteFunc(lintJSON(t, args).Findings, func(f jsonFinding) bool { return f.Severity != "error" })
	if revision.Works {
		if a.working++; len(errors) > 0 {
			a.falseErrors++
			t.Errorf("false error on %s: %s: %s", name, errors[0], errors[0].Message)
		}
		return false
	}
	if a.failing++; len(errors) > 0 {
		a.caught++
	}
	return len(errors) == 0
}

// enterClone lays the files out as a clone of the repository that they name.
func enterClone(t *testing.T, files map[string]string) {
	enter(t, "")
	writeFile(t, ".git/config", "[remote \"origin\"]\n\turl = "+syncs.Repository+"\n")
	for name, text := range files {
		writeFile(t, name, text)
	}
}

func commitAndReplace(t *testing.T, before, after map[string]string) {
	runGit(t, "init -q", "add -A", "commit -qm before")
	for name := range before {
		must(t, os.Remove(name))
		// git keeps no empty folder.
		for dir := filepath.Dir(name); dir != "." && os.Remove(dir) == nil; {
			dir = filepath.Dir(dir)
		}
	}
	for name, text := range after {
		writeFile(t, name, text)
	}
}

func deletions(t *testing.T, args string) (deleted []string) {
	for _, cluster := range diffJSON(t, args).Clusters {
		for _, change := range cluster.Changes {
			if object := change.Object; change.Action == "delete" || change.FormerAction == "delete" {
				deleted = append(deleted, fmt.Sprintf("%s %s/%s", object.Kind, object.Namespace, cmp.Or(change.FormerName, object.Name)))
			}
		}
	}
	slices.Sort(deleted)
	return deleted
}
