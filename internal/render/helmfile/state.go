package helmfile

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/source"
)

// evaluation works out one environment, in a worker.
type evaluation struct {
	*tree
	environment   string
	out           Environment
	parts, charts []string
	// including are the helmfiles on the way to the one at hand.
	including []string
	states    int
	// previous are the releases of the helmfile that was applied last.
	previous []int
	// idle are the releases that are defined and not installed.
	idle []*Release
}

// state is one helmfile with its bases.
type state struct {
	*evaluation
	report
	file, dir string
	// documents has the layers of each of its parts. A list in a later part replaces that of an earlier one.
	documents []layers
	// defaults, values and overrides each override what comes before.
	defaults, values, overrides map[string]any
}

// inheritance is what a helmfile hands to one that it includes.
type inheritance struct {
	values, overrides map[string]any
	layers            layers
	helmBinary        string
	isGuess           bool
}

func evaluate(in input) output {
	e := &evaluation{tree: &tree{in.Answers, map[question]bool{}}, environment: in.Environment, out: Environment{Name: in.Environment}}
	declared := e.include(in.Entry, inheritance{})
	if asked := e.unanswered(); len(asked) > 0 {
		return output{Asked: asked}
	}
	e.linkNeeds()
	return output{Environment: e.out, Declared: sortedSet(declared), Parts: e.parts, Charts: e.charts}
}

// IsStateName reports whether a file has an extension that helmfile reads from a folder.
func IsStateName(name string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, path.Ext(strings.TrimSuffix(name, ".gotmpl")))
}

// include adds the releases of a helmfile or a folder of them, and returns the environments that it declares.
func (e *evaluation) include(name string, from inheritance) (declared []string) {
	if e.states++; e.states > maxStates || len(e.including) > maxNesting {
		if e.states <= maxStates+1 {
			e.out.Findings = append(e.out.Findings, limitExceeded(topOf(name), limitError("it includes too many helmfiles, or itself")))
		}
		e.states, e.out.Incomplete = maxStates+1, true
		return nil
	}
	e.including = append(e.including, name)
	defer func() { e.including = e.including[:len(e.including)-1] }()
	if folder := e.open(name); folder.Kind == source.Folder {
		for _, entry := range folder.Entries {
			if entry.Kind != source.Folder && IsStateName(entry.Name) {
				declared = append(declared, e.include(path.Join(name, entry.Name), from)...)
			}
		}
		return declared
	}

	s := &state{evaluation: e, file: name, dir: path.Dir(name), values: from.values, overrides: from.overrides, documents: []layers{from.layers}}
	s.isGuess = from.isGuess
	s.documents = append(s.documents, s.load(name, 0)...)
	declared = s.all().below("environments").keys()
	if slices.ContainsFunc(declared, func(name string) bool { return isUnknown(name) }) {
		s.skip(topOf(name), "the name of an environment cannot be worked out")
		declared = slices.DeleteFunc(declared, func(name string) bool { return isUnknown(name) })
	}
	if len(declared) > 0 && !slices.Contains(declared, e.environment) {
		// helmfile passes over a file that lacks the environment.
		e.out.Incomplete = e.out.Incomplete || s.isGuess && len(e.including) > 1
		return declared
	}
	checkFields(&s.report, s.all(), stateFields)
	binary := cmp.Or(s.all().last("helmBinary").scalar(), from.helmBinary)
	// What is wrong with an included helmfile leaves this one's releases as they are.
	var included report
	inner := s.includeAll(&included, binary)
	s.addReleases(binary)
	s.absorb(&included)
	e.out.Findings, e.out.Incomplete = append(e.out.Findings, s.findings...), e.out.Incomplete || s.isGuess
	if len(declared) == 0 {
		return inner
	}
	return declared
}

func (s *state) all() layers { return slices.Concat(s.documents...) }

func (s *state) list(key string) (items []node) {
	for _, document := range s.documents {
		if own := document.list(key); len(own) > 0 {
			items = own
		}
	}
	return items
}

func (s *state) stateValues() map[string]any { return merge(merge(s.defaults, s.values), s.overrides) }

func (s *state) scope() scope {
	values, all := s.stateValues(), s.all()
	context := all.below("environments").below(s.environment).last("kubeContext").scalar()
	return scope{
		"Environment": scope{"Name": s.environment, "Values": values, "KubeContext": context},
		"Values":      values, "StateValues": values, "Namespace": all.last("namespace").scalar(),
	}
}

var literalChart = regexp.MustCompile(`(?m)^[ \t-]*chart:[ \t]*["']?([\w./-]+)["']?[ \t]*(#.*)?$`)

// load reads the parts of a helmfile or a base, each with the values of those before it.
func (s *state) load(name string, depth int) (documents []layers) {
	file := s.open(name)
	s.parts = append(s.parts, name)
	if !file.IsKnown || depth > maxNesting {
		s.skip(topOf(name), "this file cannot be read, or is a base of itself")
		return nil
	}
	if s.states++; s.states > maxStates {
		s.skip(topOf(name), "the helmfile has too many bases")
		return nil
	}
	body := strings.ReplaceAll(file.Text, "\r\n", "\n")
	for _, match := range literalChart.FindAllStringSubmatch(body, -1) {
		s.charts = append(s.charts, join(s.dir, match[1]))
	}
	start := topOf(name)
	for part := range strings.SplitSeq(body, "\n---\n") {
		documents = append(documents, s.loadPart(text{body: part + "\n", start: start}, depth))
		start.Line += strings.Count(part, "\n") + 2
	}
	return documents
}

func (s *state) loadPart(part text, depth int) (loaded layers) {
	roots, outcome := s.readPart(part)
	for _, base := range roots.list("bases") {
		for _, name := range s.find(&s.report, s.dir, base, base.scalar(), "") {
			loaded = append(loaded, slices.Concat(s.load(name, depth+1)...)...)
		}
	}
	s.addValues(roots)
	// Before version 1, helmfile ran a part twice, so that it could use the values that it declares itself.
	hasOwnValues := len(roots.below("environments"))+len(roots.list("bases"))+len(roots.list("values")) > 0
	if hasOwnValues && (outcome.lacksValue || len(roots.below("environments")) > 0 && len(roots.list("releases")) > 0) {
		roots, outcome = s.readPart(part)
	}
	s.absorb(outcome)
	return append(loaded, roots...)
}

// readPart runs a part if it is a template. Before version 1 any helmfile was one, so a plain name
// decides nothing: such a file is taken as it stands only if it does not run.
func (s *state) readPart(part text) (layers, *report) {
	outcome := &report{isGuess: s.isGuess}
	if expanded, isRun := s.expand(outcome, s.dir, part, s.scope()); isRun {
		return expanded.parse(outcome), outcome
	}
	if path.Ext(part.start.File) != ".gotmpl" {
		plain := &report{}
		if roots := part.parse(plain); !plain.isGuess {
			return roots, plain
		}
	}
	return nil, outcome
}

// addValues adds the defaults of a part, and its values for the environment.
func (s *state) addValues(part layers) {
	environment := part.below("environments").below(s.environment)
	handler := cmp.Or(environment.last("missingFileHandler").scalar(), slices.Concat(s.all(), part).last("missingFileHandler").scalar())
	from := valueSource{state: s, data: s.scope(), handler: handler, name: node.scalar}
	checkFields(&s.report, environment, environmentFields)

	values, entries := &valueSet{report: &s.report, merged: s.values}, environment.list("values")
	if environment.last("mergeStrategy").scalar() == "fallback" {
		slices.Reverse(entries)
	}
	for _, entry := range entries {
		from.read(values, entry)
	}
	for _, entry := range environment.list("secrets") {
		from.readSecret(values, entry)
	}
	defaults := &valueSet{report: &s.report, merged: s.defaults}
	for _, entry := range part.list("values") {
		from.read(defaults, entry)
	}
	s.defaults, s.values = defaults.merged, values.merged
}

// includeAll adds the releases of the helmfiles that this one lists, and returns their environments.
func (s *state) includeAll(r *report, helmBinary string) (declared []string) {
	handler := s.all().last("missingFileHandler").scalar()
	for _, entry := range s.list("helmfiles") {
		written := entry
		if entry.get("path").Exists() {
			written = entry.get("path")
		}
		given := &valueSet{report: &report{}}
		for _, values := range entry.get("values").items() {
			valueSource{state: s, data: s.scope(), name: node.scalar}.read(given, values)
		}
		if selectors := entry.get("selectors"); len(selectors.items()) > 0 {
			given.skip(selectors.at(), "slipway does not apply selectors")
		}
		from := s.handDown(entry.get("inherits").Texts())
		from.overrides, from.helmBinary, from.isGuess = given.merged, helmBinary, s.isGuess || given.isGuess
		r.absorb(given.report)
		for _, name := range s.find(r, s.dir, written, written.scalar(), handler) {
			declared = append(declared, s.include(name, from)...)
		}
	}
	return declared
}

// handDown returns the fields that an included helmfile asks to inherit.
func (s *state) handDown(fields []string) (from inheritance) {
	if slices.Contains(fields, "environments") {
		from.values = merge(s.defaults, s.values)
	}
	for _, layer := range s.all() {
		from.layers = append(from.layers, layer.keeping(func(key string) bool { return key != "environments" && slices.Contains(fields, key) }))
	}
	return from
}
