package main

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/slipway-lint/slipway/internal/report"
)

// fixture is one txtar case: a header of "key: value" lines, then the files.
type fixture struct {
	name, path, text string
	header           map[string][]string
}

func fixtures(t *testing.T) []fixture {
	t.Helper()
	root := filepath.Join(projectRoot, "fixtures", "cases")
	var found []fixture
	must(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if name, ok := strings.CutSuffix(path, ".txtar"); ok {
			c := fixture{name: filepath.ToSlash(name[len(root)+1:]), path: path, text: readFile(t, path), header: map[string][]string{}}
			for line := range strings.Lines(string(txtar.Parse([]byte(c.text)).Comment)) {
				key, value, _ := strings.Cut(line, ": ")
				c.header[key] = append(c.header[key], strings.TrimSpace(value))
			}
			found = append(found, c)
		}
		return err
	}))
	return found
}

func (c fixture) enter(t *testing.T) {
	t.Helper()
	if len(c.header["args"]) != 1 || len(c.header["expect"]) == 0 {
		t.Fatal("a case needs one args line, and an expect line")
	}
	if dir := c.header["dir"]; dir != nil {
		t.Chdir(filepath.Join(filepath.Dir(c.path), dir[0]))
		return
	}
	now, before := map[string][]byte{}, map[string][]byte{}
	for _, file := range txtar.Parse([]byte(c.text)).Files {
		if name, ok := strings.CutPrefix(file.Name, "@before/"); ok {
			before[name] = file.Data
		} else {
			now[name] = file.Data
		}
	}
	t.Chdir(t.TempDir())
	added := strings.Fields(strings.Join(c.header["added"], " "))
	if len(before)+len(added) == 0 {
		writeFiles(t, now)
		return
	}
	committed := maps.Clone(now)
	maps.DeleteFunc(committed, func(name string, _ []byte) bool { return slices.Contains(added, name) })
	maps.Copy(committed, before)
	writeFiles(t, committed)
	runGit(t, "init -q", "add -A", "commit -qm before --allow-empty", "rm -rq --ignore-unmatch .")
	writeFiles(t, now)
	runGit(t, "add -A")
}

func writeFiles(t *testing.T, files map[string][]byte) {
	t.Helper()
	for name, data := range files {
		writeFile(t, name, string(data))
	}
}

func (c fixture) args() string { return c.header["args"][0] }

func TestFixtures(t *testing.T) {
	for _, c := range fixtures(t) {
		t.Run(c.name, func(t *testing.T) {
			c.enter(t)
			for _, fault := range c.faultsOf(lintJSON(t, c.args())) {
				t.Error(fault)
			}
			for _, text := range c.header["never"] {
				for _, format := range report.Formats() {
					if got := slipway(t, "lint --format "+format+" "+c.args()); strings.Contains(got.out+got.err, text) {
						t.Errorf("the %s output shows %s", format, text)
					}
				}
			}
		})
	}
}

func (c fixture) faultsOf(report jsonReport) (faults []string) {
	expected := slices.DeleteFunc(slices.Clone(c.header["expect"]), func(e string) bool { return e == "clean" })
	for _, e := range expected {
		if !slices.ContainsFunc(report.Findings, func(f jsonFinding) bool { return meets(f, e) }) {
			faults = append(faults, "missing: "+e)
		}
	}
	allowed := strings.FieldsFunc(strings.Join(c.header["allow"], " "), func(r rune) bool { return strings.ContainsRune("|, ", r) })
	told, wantStatus := "", statusClean
	for _, f := range report.Findings {
		if slices.ContainsFunc(expected, func(e string) bool { return meets(f, e) }) {
			told += f.raw + f.Message
		} else if f.Severity != "note" && !slices.Contains(allowed, f.Rule) {
			faults = append(faults, "unexpected: "+f.String()+": "+f.Message)
		}
		if f.Severity == "error" {
			wantStatus = statusFindings
		}
	}
	for _, text := range c.header["mentions"] {
		if !strings.Contains(told, text) {
			faults = append(faults, "no expected finding mentions "+text)
		}
	}
	if report.status != wantStatus {
		faults = append(faults, "the exit status does not fit the findings")
	}
	return faults
}

// meets matches "SEVERITY RULE FILE[:LINE[-LINE]]", where "|" offers alternatives for each word.
func meets(f jsonFinding, expectation string) bool {
	words := strings.Fields(expectation)
	if len(words) != 3 || !slices.Contains(strings.Split(words[0], "|"), f.Severity) || !slices.Contains(strings.Split(words[1], "|"), f.Rule) {
		return false
	}
	return slices.ContainsFunc(strings.Split(words[2], "|"), func(place string) bool {
		file, span, _ := strings.Cut(place, ":")
		from, to, isRange := strings.Cut(span, "-")
		first, _ := strconv.Atoi(from)
		last, _ := strconv.Atoi(to)
		return f.File == file && (span == "" || f.Line == first || isRange && first <= f.Line && f.Line <= last)
	})
}

func TestFixtureRunnerSeesASurplusWarning(t *testing.T) {
	found := []jsonFinding{{Severity: "warning", Rule: "quota", File: "a.yaml"}, {Severity: "warning", Rule: "port-mismatch", File: "a.yaml"}}
	c := fixture{header: map[string][]string{"expect": {"warning quota a.yaml"}}}
	if faults := c.faultsOf(jsonReport{Findings: found}); len(faults) != 1 {
		t.Errorf("faults %q, want one", faults)
	}
}

func TestFixtureRunnerSeesEachFault(t *testing.T) {
	found := jsonFinding{Severity: "error", Rule: "wrong-type", File: "app.yaml", Line: 4, raw: "replicas"}
	report := jsonReport{Findings: []jsonFinding{found}, status: statusFindings}
	for _, test := range []struct {
		header map[string][]string
		faults int
	}{
		{map[string][]string{"expect": {"warning|error wrong-type b.yaml|app.yaml:3-5"}, "mentions": {"replicas"}}, 0},
		{map[string][]string{"expect": {"clean"}, "allow": {"quota, wrong-type"}}, 0},
		{map[string][]string{"expect": {"clean"}}, 1},
		{map[string][]string{"expect": {"error wrong-type app.yaml"}, "mentions": {"ports"}}, 1},
		{map[string][]string{"expect": {"error wrong-type app.yaml:5"}}, 2},
	} {
		if faults := (fixture{header: test.header}).faultsOf(report); len(faults) != test.faults {
			t.Errorf("%v: faults %q, want %d", test.header, faults, test.faults)
		}
	}
}
