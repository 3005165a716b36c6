package main

import (
	"cmp"
	"flag"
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
		var working, failing, caught, falseErrors int
		for _, install := range installs {
			t.Run(install.ID, func(t *testing.T) {
				first := install.Revisions[0]
				controller, _, _ := strings.Cut(install.ID, "-")
				name, errors := controller+" "+cmp.Or(install.Slip, install.ID), errorsOfInstall(t, first.Files)
				switch {
				case first.Works && len(errors) > 0:
					falseErrors++
					t.Errorf("false error on %s: %s: %s", name, errors[0], errors[0].Message)
				case first.Works:
				case len(errors) > 0:
					caught++
				case known[name] == "":
					t.Errorf("missed %s: %s", name, first.Message)
				default:
					missed[name] = true
				}
				if first.Works {
					working++
				} else {
					failing++
				}
			})
		}
		t.Logf("%s: %d of %d failures caught, %d false errors in %d", filepath.Base(path), caught, failing, falseErrors, working)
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

// errorsOfInstall lints the files as a clone of the repository that they name.
func errorsOfInstall(t *testing.T, files map[string]string) []jsonFinding {
	enter(t, "")
	writeFile(t, ".git/config", "[remote \"origin\"]\n\turl = "+syncs.Repository+"\n")
	for name, text := range files {
		writeFile(t, name, text)
	}
	return slices.DeleteFunc(lintJSON(t, "--kube-version 1.34 --cluster empty .").Findings, func(f jsonFinding) bool { return f.Severity != "error" })
}
