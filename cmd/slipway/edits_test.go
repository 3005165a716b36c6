package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/plan"
	"github.com/slipway-lint/slipway/internal/report"
	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/source"
)

// enterFleet makes a repository with overlays, a chart, loose files, two Flux clusters and Argo CD.
func enterFleet(t *testing.T) {
	t.Helper()
	enter(t, readFile(t, filepath.Join(projectRoot, "cmd/slipway/testdata/fleet.txtar")))
	runGit(t, "init -q", "remote add origin https://git.example.com/team/fleet.git", "add .", "commit -qm first")
}

var namedThing = regexp.MustCompile(`(name|namespace|path|kind): ([\w./-]+)`)

// changeAtRandom edits, renames, moves or deletes one file or folder, and says what it did.
func changeAtRandom(t *testing.T, random *rand.Rand) string {
	t.Helper()
	var names []string
	must(t, filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if name == ".git" {
			return fs.SkipDir
		}
		if !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	name := names[random.IntN(len(names))]
	dir, text := filepath.Dir(name), readFile(t, name)
	switch choice, things := random.IntN(8), namedThing.FindAllStringIndex(text, -1); {
	case choice == 0:
		must(t, os.Remove(name))
		return "delete " + name
	case choice == 1:
		to := filepath.Join(filepath.Dir(names[random.IntN(len(names))]), "moved-"+filepath.Base(name))
		must(t, os.Rename(name, to))
		return "move " + name + " to " + to
	case choice == 2 && dir != ".":
		must(t, os.RemoveAll(dir))
		return "delete " + dir
	case choice == 3 && dir != ".":
		must(t, os.Rename(dir, fmt.Sprint(dir, random.Uint32())))
		return "rename " + dir
	case choice < 7 && len(things) > 0:
		end := things[random.IntN(len(things))][1]
		writeFile(t, name, text[:end]+"x"+text[end:])
		return fmt.Sprintf("misspell byte %d of %s", end, name)
	}
	lines := strings.SplitAfter(text, "\n")
	line := random.IntN(len(lines))
	writeFile(t, name, strings.Join(slices.Delete(lines, line, line+1), ""))
	return fmt.Sprintf("delete line %d of %s", line+1, name)
}

// errorsByBundle names each error once for each bundle that has it, by nothing that moves with its line.
func errorsByBundle(report jsonReport) []string {
	var errs []string
	for _, f := range report.Findings {
		for _, name := range f.Bundles {
			if f.Severity == "error" {
				errs = append(errs, fmt.Sprint(name, " ", f.Rule, " ", f.Field))
			}
		}
	}
	return errs
}

func TestAChangeIsToldEveryErrorThatItBrings(t *testing.T) {
	const flags = "--kube-version 1.34 --cluster empty"
	enterFleet(t)
	before, random, broken := errorsByBundle(lintJSON(t, flags)), rand.New(rand.NewPCG(1, 2)), 0
	for range 60 {
		did := changeAtRandom(t, random)
		runGit(t, "add -A")
		gained := slices.DeleteFunc(errorsByBundle(lintJSON(t, flags)), func(e string) bool { return slices.Contains(before, e) })
		since := lintJSON(t, flags+" --changed-since HEAD")
		// What is not staged must not count.
		changeAtRandom(t, random)
		for flag, report := range map[string]jsonReport{"--changed-since": since, "--staged": lintJSON(t, flags+" --staged")} {
			told := errorsByBundle(report)
			for _, e := range gained {
				if !slices.Contains(told, e) {
					t.Errorf("%s: %s misses %s", did, flag, e)
				}
			}
			if strings.Contains(did, "legacy") || report.Summary.Unaffected == 0 {
				continue
			}
			if slices.Contains(told, "legacy invalid-value metadata.name") {
				t.Errorf("%s: %s reports a fault that stood elsewhere", did, flag)
			}
		}
		broken += min(len(gained), 1)
		runGit(t, "reset -q --hard", "clean -qfd")
	}
	if broken < 20 {
		t.Errorf("only %d changes broke anything", broken)
	}
}

func checkAsJSON(t *testing.T, linter *session.Session) string {
	t.Helper()
	result, err := linter.Check(t.Context())
	if err != nil {
		return err.Error()
	}
	var text strings.Builder
	must(t, report.Write(&text, "json", result.Report, report.Options{}))
	must(t, plan.Write(&text, "json", result.Rehearsal, result.Report.Secrets))
	return text.String()
}

func openSession(t *testing.T) *session.Session {
	t.Helper()
	linter, err := (&inputFlags{kubeVersions: []string{"1.34"}, cluster: []string{"empty"}, noCache: true}).linter(newLintCommand(), nil)
	must(t, err)
	return linter
}

func TestASessionAnswersAsAColdRunDoes(t *testing.T) {
	enterFleet(t)
	warm, random := openSession(t), rand.New(rand.NewPCG(3, 4))
	for round := range 24 {
		if round%6 == 0 {
			runGit(t, "reset -q --hard", "clean -qfd")
		}
		did := changeAtRandom(t, random)
		snapshot := source.Disk()
		if name := "web/base/web.yaml"; round%3 == 0 && snapshot.Files().Exists(name) {
			// The session sees as unsaved text what the cold run reads from disk.
			saved, _ := snapshot.Files().Read(name)
			edited := "# typed\n" + strings.Replace(string(saved), "image:", "imag:", 1)
			snapshot = snapshot.WithUnsaved(map[string][]byte{name: []byte(edited)})
			writeFile(t, name, edited)
		}
		must(t, warm.Update(snapshot))
		if diff := cmp.Diff(checkAsJSON(t, openSession(t)), checkAsJSON(t, warm)); diff != "" {
			t.Fatalf("round %d, %s (-cold +warm):\n%s", round, did, diff)
		}
	}
}

func TestAnUpdateRedoesOnlyWhatItTouches(t *testing.T) {
	enterFleet(t)
	linter := openSession(t)
	verdicts := func() map[*apiserver.Verdict]string {
		result, err := linter.Check(t.Context())
		must(t, err)
		judged := map[*apiserver.Verdict]string{}
		for _, run := range result.Rehearsal.Runs {
			for _, step := range run.Steps {
				judged[step.Verdict] = run.Bundle.Name
			}
		}
		return judged
	}
	before := verdicts()
	must(t, linter.Update(source.Disk().WithUnsaved(map[string][]byte{"web/prod/size.yaml": []byte(strings.Replace(readFile(t, "web/prod/size.yaml"), "3", "4", 1))})))
	var again []string
	for verdict, name := range verdicts() {
		// Flux's variables are filled in anew for each snapshot.
		if before[verdict] == "" && !strings.HasPrefix(name, "apps") && !slices.Contains(again, name) {
			again = append(again, name)
		}
	}
	if !slices.Equal(again, []string{"web/prod"}) {
		t.Errorf("judged again: %q", again)
	}
}
