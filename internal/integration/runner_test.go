//go:build integration

package integration

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

type action struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []step }
}

type step struct {
	ID, Name, If, Uses, Run string
	With, Env               map[string]string
	WorkingDirectory        string `json:"working-directory"`
}

// runner runs the steps of action.yml as GitHub's runner does, with stand-ins for the actions that
// they use. Its cache lasts from job to job.
type runner struct {
	action action
	temp   string
	cache  string
	// saved is the key of the cache's newest entry, and event what sets the jobs off.
	saved, event string
}

// job is one run of the Action.
type job struct {
	outcome
	t *testing.T
	// values are those of the expressions in action.yml.
	values   map[string]string
	outputs  map[string]string
	summary  string
	stepsRun []string
}

func newRunner(t *testing.T) *runner {
	r := &runner{temp: filepath.Join(t.TempDir(), "runner temp"), cache: t.TempDir()}
	if err := yaml.Unmarshal([]byte(read(t, filepath.Join(project, "action.yml"))), &r.action); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *runner) run(workspace folder, inputs map[string]string) *job {
	t := workspace.t
	j := &job{t: t, values: map[string]string{}, outputs: map[string]string{}}
	if err := os.RemoveAll(r.temp); err != nil {
		t.Fatal(err)
	}
	j.values["runner.temp"] = r.temp
	for name, input := range r.action.Inputs {
		value, given := inputs[name]
		if !given {
			value = j.expand(input.Default)
		}
		j.values["inputs."+name] = value
	}
	for _, s := range r.action.Runs.Steps {
		if j.status == 0 && j.holds(s.If) {
			j.stepsRun = append(j.stepsRun, s.Name)
			r.runStep(j, s, workspace.path)
		}
	}
	for name, output := range r.action.Outputs {
		j.outputs[name] = j.expand(output.Value)
	}
	return j
}

func (r *runner) runStep(j *job, s step, workspace string) {
	path, cached := j.expand(s.With["path"]), filepath.Join(r.cache, j.expand(s.With["key"]))
	var err error
	switch name, _, _ := strings.Cut(s.Uses, "@"); name {
	case "":
		r.runScript(j, s, workspace)
	case "actions/cache/restore":
		if _, missing := os.Stat(cached); missing == nil {
			j.values["steps."+s.ID+".outputs.cache-hit"] = "true"
			err = os.CopyFS(path, os.DirFS(cached))
		} else if prefix := s.With["restore-keys"]; prefix != "" && strings.HasPrefix(r.saved, prefix) {
			j.values["steps."+s.ID+".outputs.cache-matched-key"] = r.saved
			err = os.CopyFS(path, os.DirFS(filepath.Join(r.cache, r.saved)))
		}
	case "actions/cache/save":
		r.saved, err = filepath.Base(cached), os.CopyFS(cached, os.DirFS(path))
	case "actions/setup-go":
		if version := j.expand(s.With["go-version"]); !regexp.MustCompile(`^1\.\d+$`).MatchString(version) {
			j.t.Errorf("got the Go version %q", version)
		}
	default:
		j.t.Fatalf("no stand-in for %s", s.Uses)
	}
	if err != nil {
		j.t.Fatal(err)
	}
}

func (r *runner) runScript(j *job, s step, workspace string) {
	files := folder{t: j.t, path: r.temp}
	files.write("script", s.Run)
	files.write("output", "")
	files.write("summary", "")
	env := map[string]string{
		"CI": "true", "GITHUB_ACTIONS": "true", "GITHUB_ACTION_PATH": project, "GITHUB_WORKSPACE": workspace,
		"GITHUB_OUTPUT": filepath.Join(r.temp, "output"), "GITHUB_STEP_SUMMARY": filepath.Join(r.temp, "summary"),
		"RUNNER_TEMP": r.temp, "RUNNER_OS": "Linux", "RUNNER_ARCH": "X64", "GITHUB_EVENT_NAME": cmp.Or(r.event, "push"),
	}
	maps.Copy(env, s.Env)
	shell := folder{t: j.t, path: filepath.Join(workspace, j.expand(s.WorkingDirectory))}
	for name, value := range env {
		shell.env = append(shell.env, name+"="+j.expand(value))
	}
	got := shell.try("bash", "--noprofile", "--norc", "-eo", "pipefail", filepath.Join(r.temp, "script"))
	j.status, j.output, j.summary = got.status, j.output+got.output, j.summary+read(j.t, env["GITHUB_STEP_SUMMARY"])
	for line := range strings.Lines(read(j.t, env["GITHUB_OUTPUT"])) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		j.values["steps."+s.ID+".outputs."+name] = value
	}
}

var expression = regexp.MustCompile(`\$\{\{.*?}}`)

// expand makes nothing of an expression that it does not know, such as a field of the event.
func (j *job) expand(text string) string {
	return expression.ReplaceAllStringFunc(text, func(match string) string { return j.values[strings.Trim(match, "${} ")] })
}

func (j *job) holds(condition string) bool {
	if name, value, ok := strings.Cut(condition, " == "); ok {
		return j.values[name] == strings.Trim(value, "'")
	}
	name, value, ok := strings.Cut(condition, " != ")
	if !ok && condition != "" {
		j.t.Fatalf("cannot judge the condition %s", condition)
	}
	return !ok || j.values[name] != strings.Trim(value, "'")
}
