package expand

import (
	"crypto/sha256"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"helm.sh/helm/v4/pkg/chart/common"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/render/helm/branches"
	"github.com/slipway-lint/slipway/internal/render/helm/flow"
)

// TrialInput repeats a rendering with more values.
type TrialInput struct {
	TraceInput
	// Digest is equal for equal renderings, so that a worker loads the chart once.
	// With nothing else, it gets an answer only from a worker that has done so.
	Digest [sha256.Size]byte
	Trials []branches.Settings
	// InDetail asks for the traces and the companions.
	InDetail bool
}

// Trial is what became of the chart's own templates that can read some settings.
type Trial struct {
	Manifests  []Manifest
	Traces     map[string][]Line
	Companions branches.Settings
	// IsStopped is true when they did not render. Fault is set if a template is to blame for that.
	IsStopped bool
	Fault     *finding.Finding
}

// bench is a loaded chart, on which one trial after another is run.
type bench struct {
	*run
	digest   [sha256.Size]byte
	top      common.Values
	analysis *flow.Analysis
	chart    branches.Chart
}

var lastBench struct {
	sync.Mutex
	*bench
}

func withBench[T any](input TrialInput, work func(*bench) []T) []T {
	lastBench.Lock()
	defer lastBench.Unlock()
	if lastBench.bench == nil || lastBench.digest != input.Digest {
		if input.Input.Chart.Path == "" {
			return nil
		}
		if lastBench.bench = newBench(input); lastBench.bench == nil {
			return nil
		}
	}
	return work(lastBench.bench)
}

func newBench(input TrialInput) *bench {
	b := &bench{run: newRun(input.Input), digest: input.Digest}
	if !b.prepare() {
		return nil
	}
	b.reportMissingDependencies()
	maps.Copy(b.output.Omitted, input.Omitted)
	var err error
	if b.top, err = b.renderValues(); err != nil {
		return nil
	}
	var tests [][]byte
	for _, file := range b.root.Files {
		if path.Dir(file.Name) == "ci" && strings.HasSuffix(file.Name, ".yaml") {
			tests = append(tests, file.Data)
		}
	}
	b.analysis = b.analyze(b.embeddedTexts(), true)
	b.chart = branches.Chart{Values: valuesIn(b.top), Examples: branches.NewExamples(rawFile(b.root, "values.yaml"), b.root.Schema, tests)}
	return b
}

func (b *bench) isOwn(file string) bool {
	return b.templates[file].chart == b.root && b.output.Omitted[file] == 0
}

// Branches returns the settings that turn on each branch of the chart's own templates.
func Branches(input TrialInput) []branches.Settings {
	return withBench(input, func(b *bench) []branches.Settings {
		return b.chart.Reach(slices.DeleteFunc(slices.Clone(b.analysis.Branches), func(branch flow.Branch) bool { return !b.isOwn(branch.File) }))
	})
}

// Try renders each trial. Only the templates that can read its settings are run.
func Try(input TrialInput) []Trial {
	return withBench(input, func(b *bench) (trials []Trial) {
		for _, settings := range input.Trials {
			trials = append(trials, b.try(settings, input.InDetail))
		}
		return trials
	})
}

func (b *bench) readersOf(settings branches.Settings) []string {
	readers := map[string]bool{}
	for _, setting := range settings {
		keys := []*flow.Key{b.analysis.Values}
		for _, name := range setting.Path {
			for _, key := range keys {
				maps.Copy(readers, key.Printers)
			}
			keys = flow.Step(keys, name)
		}
		for _, key := range keys {
			maps.Copy(readers, key.Readers)
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(readers)), func(file string) bool { return !b.isOwn(file) })
}

func (b *bench) try(settings branches.Settings, inDetail bool) (trial Trial) {
	readers, r := b.readersOf(settings), *b.run
	r.templates = map[string]*sourceTemplate{}
	for _, reader := range readers {
		for file := range b.analysis.Calls[reader] {
			r.templates[file] = b.templates[file]
		}
	}
	r.layers = slices.Concat([]*layer{dataLayer(settings.Over(nil), true)}, r.layers)
	// Templates may change their values.
	top := func() common.Values {
		copied := maps.Clone(b.top)
		values, _ := copyOf(settings.Over(b.chart.Values)).(map[string]any)
		copied["Values"] = common.Values(values)
		return copied
	}
	if inDetail {
		trial.Companions = b.chart.Companions(b.analysis.Values, settings, readers)
	}
	p, values := &pass{begun: map[string]bool{}, lookedUp: map[string]bool{}}, top()
	rendered, err := r.execute(values, p.functions(), announced)
	if err != nil {
		trial.IsStopped = true
		stop, isInValue := r.readFailure(err.Error(), r.templates[p.running]), strings.Contains(err.Error(), "error calling tpl")
		if stop.in != nil && !isInValue && !p.refused && !p.lookedUp[p.running] && r.isTemplatesFault(stop, settings) {
			trial.Fault = new(Failed(stop.position(), redact(stop.reason, stop.in.text, valuesIn(values)), "Mend the template."))
		}
		return trial
	}
	for _, name := range readers {
		if !strings.HasSuffix(name, "NOTES.txt") && len(rendered[name]) <= maxOutputBytes/maxPasses {
			trial.Manifests = append(trial.Manifests, Manifest{Name: name, Home: b.templates[name].top(), Text: []byte(rendered[name]), Doubtful: p.lookedUp[name]})
		}
	}
	if inDetail {
		trial.Traces = r.trace(top(), b.analysis)
	}
	return trial
}

// lostContext finds a failure to reach what Helm gives, as when a with or a range has changed the dot.
var lostContext = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\$?\.(?:Values|Release|Chart|Capabilities|Template|Files)\.(\w+)\S*: nil pointer evaluating interface \{\}\.(\w+)|` +
		`can't evaluate field (?:Values|Release|Chart|Capabilities|Template|Files) |wrong number of args`)
})

// isTemplatesFault is false for a failure that a value which was made up may have caused.
func (r *run) isTemplatesFault(stop failure, settings branches.Settings) bool {
	if stop.undefined != "" {
		return !r.lacksHelpers()
	}
	match := lostContext().FindStringSubmatch(stop.reason)
	return settings.AreSwitches() && len(r.missing) == 0 || match != nil && match[1] == match[2]
}

// copyOf leaves out the nulls that are no items, as Helm does.
func copyOf(data any) any {
	switch typed := data.(type) {
	case map[string]any:
		copied := make(map[string]any, len(typed))
		for key, value := range typed {
			if value != nil {
				copied[key] = copyOf(value)
			}
		}
		return copied
	case []any:
		copied := make([]any, len(typed))
		for i, item := range typed {
			copied[i] = copyOf(item)
		}
		return copied
	}
	return data
}
