// Package flow works out which values the templates of a chart can read, in any branch. It follows
// them through variables, helpers and the tables that templates build, and runs nothing. Where it
// loses sight of a table, all of that table counts as read.
package flow

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template/parse"
)

const (
	// maxSteps bounds the work on one chart. Past it, every value counts as read.
	maxSteps     = 2_000_000
	maxCallDepth = 64
)

// Definition is a template file's own text, or a helper in it.
type Definition struct {
	File string
	Tree *parse.Tree
}

// Chart is the context that Helm gives the templates of one chart.
type Chart struct {
	Name, BasePath string
	// Files are the templates that Helm runs.
	Files     []string
	Subcharts []Chart
}

// Request says what to analyze.
type Request struct {
	Chart       Chart
	Definitions map[string][]Definition
	// Embedded returns the texts that tpl may be given. It is called once at most.
	Embedded func() []*parse.Tree
	// LacksHelpers is true when a helper that is not defined may be in a file that is not at hand.
	LacksHelpers bool
	// InDetail asks for Branches, Sources, Calls and the files of each Use.
	InDetail bool
}

// Analysis is what the templates can do with the values.
type Analysis struct {
	Request
	Values   *Key
	Branches []Branch
	// Sources holds the values that each action may print.
	Sources map[parse.Node][]*Key
	// Calls holds, for each file that Helm runs, the files whose definitions it may run.
	Calls map[string]map[string]bool

	ids, steps, depth int
	contexts          map[*table]int
	// results holds what each helper prints for each argument.
	results    map[string]value
	file       string
	isEmbedded bool
	conditions []*Condition
	waysIn     map[parse.Node]int
	// lastText is the text that was printed last, which tells the field that an action lands in.
	lastText []byte
}

// Analyze follows every branch of every template.
func Analyze(request Request) *Analysis {
	request.Embedded = sync.OnceValue(request.Embedded)
	a := &Analysis{
		Request: request, Values: &Key{}, Sources: map[parse.Node][]*Key{}, Calls: map[string]map[string]bool{},
		contexts: map[*table]int{}, results: map[string]value{}, waysIn: map[parse.Node]int{},
	}
	a.runChart(request.Chart, a.Values)
	a.Values.IsWhole, a.file = a.Values.IsWhole || a.isSpent(), ""
	return a
}

func (a *Analysis) isSpent() bool { return a.steps > maxSteps }

func (a *Analysis) runChart(chart Chart, values *Key) value {
	subcharts := map[string]value{}
	for _, sub := range chart.Subcharts {
		subcharts[sub.Name] = a.runChart(sub, a.Read(values, sub.Name))
	}
	known := func(name, text string) value {
		return value{tables: []*table{{fields: map[string]value{name: ofText(text)}}}}
	}
	context := ofTable(map[string]value{
		"Values": {keys: []*Key{values}}, "Subcharts": ofTable(subcharts),
		"Chart": known("Name", chart.Name), "Template": known("BasePath", chart.BasePath),
		"Release": opaque, "Files": opaque, "Capabilities": opaque,
	})
	a.contexts[context.tables[0]] = len(a.contexts)
	for _, file := range chart.Files {
		if a.file = file; a.InDetail {
			clear(a.results)
			a.Calls[file] = map[string]bool{}
		}
		a.call(file, context)
	}
	a.file = ""
	return context
}

// include runs each helper that a name may stand for.
func (a *Analysis) include(name, dot value) value {
	a.consume(name)
	var printed []value
	for _, pattern := range name.patterns() {
		names := []string{pattern}
		if strings.Contains(pattern, hole) {
			a.steps += len(a.Definitions)
			names = slices.DeleteFunc(slices.Sorted(maps.Keys(a.Definitions)), func(name string) bool { return !fitsPattern(pattern, name) })
		}
		if a.LacksHelpers && (len(names) != 1 || a.Definitions[names[0]] == nil) {
			printed = append(printed, a.consume(dot))
		}
		for _, name := range names {
			printed = append(printed, a.call(name, dot))
		}
	}
	return a.union(append(printed, opaque)...)
}

func (a *Analysis) call(name string, dot value) value {
	return a.once(name, dot, func() (printed value) {
		for _, definition := range a.Definitions[name] {
			if a.InDetail {
				a.Calls[a.file][definition.File] = true
			}
			printed = a.union(printed, a.run(definition.Tree, dot))
		}
		return printed
	})
}

// once does some work once for each argument, which also ends a recursion.
func (a *Analysis) once(name string, dot value, work func() value) value {
	var id strings.Builder
	id.WriteString(name + hole)
	a.describe(&id, dot, 0)
	if result, isDone := a.results[id.String()]; isDone {
		return result
	}
	if a.depth >= maxCallDepth || a.isSpent() {
		return a.consume(dot)
	}
	a.results[id.String()] = opaque
	a.depth++
	result := work()
	a.depth--
	a.results[id.String()] = result
	return result
}

func (a *Analysis) run(tree *parse.Tree, dot value) value {
	f := &frame{Analysis: a, variables: []variable{{"$", dot}}}
	f.list(tree.Root, dot)
	return value{isOpaque: true, sources: f.printed}
}

// computedAction finds a hole inside an action, which may then read anything.
var computedAction = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{[^}]*\x00`) })

// expand follows tpl. Which value it is given is not known, so it may be given any.
func (a *Analysis) expand(text, dot value) value {
	made := a.consume(text)
	defer func(was bool) { a.isEmbedded = was }(a.isEmbedded)
	a.isEmbedded = true
	for _, pattern := range text.texts {
		switch {
		case !strings.Contains(pattern, "{{"):
		case computedAction().MatchString(pattern):
			a.consume(dot)
		default:
			a.runLiteral(pattern, dot)
		}
	}
	a.once("", dot, func() value {
		for _, tree := range a.Embedded() {
			a.run(tree, dot)
		}
		return opaque
	})
	return made
}

// runLiteral runs a text that a template wrote for tpl. What fills its holes may run with any field of dot.
func (a *Analysis) runLiteral(pattern string, dot value) {
	a.once(hole+pattern, dot, func() value {
		for _, tree := range Parse("tpl", strings.ReplaceAll(pattern, hole, "")) {
			a.run(tree, dot)
		}
		for _, t := range dot.tables {
			if _, isContext := a.contexts[t]; !isContext && strings.Contains(pattern, hole) {
				a.consume(value{tables: []*table{t}})
			}
		}
		return opaque
	})
}

// Parse returns a text's own tree and those that it defines, or none if it does not parse.
func Parse(name, text string) map[string]*parse.Tree {
	trees, tree := map[string]*parse.Tree{}, parse.New(name)
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(text, "", "", trees); err != nil {
		return nil
	}
	return trees
}
