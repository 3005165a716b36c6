package expand

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"text/template"
	"text/template/parse"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/engine"

	"github.com/slipway-lint/slipway/internal/render/helm/flow"
	"github.com/slipway-lint/slipway/internal/source"
)

// Omission says how much of a template is left out of a pass.
type Omission int

const (
	// omitOutput keeps what the template defines.
	omitOutput Omission = iota + 1
	omitWhole
)

// sourceTemplate is one file of a templates folder.
type sourceTemplate struct {
	// name is Helm's, and file the name within the chart.
	name, file string
	chart      *chart.Chart
	home       home
	text       string
	lines      *source.Text
	// trees returns the file's own tree and those that it defines, or none if it does not parse.
	trees func() map[string]*parse.Tree
}

func (t *sourceTemplate) top() source.Position { return t.home.top(t.file) }

func (t *sourceTemplate) position(offset int) source.Position {
	if t.home.packed {
		return t.home.declared
	}
	at := t.lines.Position(min(offset, len(t.text)), min(offset, len(t.text)))
	at.EndColumn = 0
	return at
}

func isPartial(name string) bool { return strings.HasPrefix(path.Base(name), "_") }

func (r *run) indexTemplates() {
	r.templates = map[string]*sourceTemplate{}
	eachChart(r.root, func(c *chart.Chart) {
		for _, file := range c.Templates {
			t := &sourceTemplate{
				name: path.Join(c.ChartFullPath(), file.Name), file: file.Name,
				chart: c, home: r.homeOf(c), text: string(file.Data),
			}
			t.lines = source.NewText(t.top().File, t.text)
			t.trees = sync.OnceValue(func() map[string]*parse.Tree { return flow.Parse(t.name, t.text) })
			r.templates[t.name] = t
		}
	})
}

// execute makes one pass over the templates that are not omitted, each as rewrite gives it.
func (r *run) execute(values common.Values, functions template.FuncMap, rewrite func(*sourceTemplate) string) (map[string]string, error) {
	eachChart(r.root, func(c *chart.Chart) { c.Templates = nil })
	for _, name := range slices.Sorted(maps.Keys(r.templates)) {
		t := r.templates[name]
		add := func(file, text string) {
			t.chart.Templates = append(t.chart.Templates, &common.File{Name: file, Data: []byte(text)})
		}
		switch r.output.Omitted[name] {
		case omitOutput:
			// The empty one is for the templates that take its checksum.
			add(t.file, "")
			if len(t.trees()) > 1 {
				add(path.Join(path.Dir(t.file), omittedPrefix+path.Base(t.file)), rewrite(t))
			}
		case omitWhole:
			add(t.file, "")
		default:
			add(t.file, rewrite(t))
		}
	}
	// A render is stopped by ending its worker.
	return engine.Engine{CustomTemplateFuncs: functions}.RenderWithContext(context.Background(), r.root, values)
}

// omittedPrefix makes a partial of a template, which Helm parses and does not run.
const omittedPrefix = "_omitted_"

// walk visits node and all below it. Each visit is given the conditions that lead to its node.
func walk(node parse.Node, conditions []*parse.PipeNode, visit func(parse.Node, []*parse.PipeNode)) {
	visit(node, conditions)
	var children []parse.Node
	switch typed := node.(type) {
	case *parse.ListNode:
		children = typed.Nodes
	case *parse.ActionNode:
		children = []parse.Node{typed.Pipe}
	case *parse.TemplateNode:
		if typed.Pipe != nil {
			children = []parse.Node{typed.Pipe}
		}
	case *parse.PipeNode:
		for _, command := range typed.Cmds {
			children = append(children, command)
		}
	case *parse.CommandNode:
		children = typed.Args
	case *parse.ChainNode:
		children = []parse.Node{typed.Node}
	}
	if _, branch := branchOf(node); branch != nil {
		walk(branch.Pipe, conditions, visit)
		conditions, children = append(slices.Clip(conditions), branch.Pipe), []parse.Node{branch.List}
		if branch.ElseList != nil {
			children = append(children, branch.ElseList)
		}
	}
	for _, child := range children {
		walk(child, conditions, visit)
	}
}

func branchOf(node parse.Node) (keyword string, branch *parse.BranchNode) {
	switch typed := node.(type) {
	case *parse.IfNode:
		return "if", &typed.BranchNode
	case *parse.RangeNode:
		return "range", &typed.BranchNode
	case *parse.WithNode:
		return "with", &typed.BranchNode
	}
	return "", nil
}

// fieldsOf returns the names in .a.b, $x.a.b and (x).a.b.
func fieldsOf(node parse.Node) []string {
	switch typed := node.(type) {
	case *parse.FieldNode:
		return typed.Ident
	case *parse.VariableNode:
		return typed.Ident[1:]
	case *parse.ChainNode:
		return typed.Field
	}
	return nil
}
