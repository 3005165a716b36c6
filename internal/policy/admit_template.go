package policy

import (
	"fmt"
	"text/template"
	syntax "text/template/parse"

	"github.com/open-policy-agent/opa/v1/ast"
)

// admitsTemplate renders the template on trial, since it is a program of its own.
func admitsTemplate(m *meter, operands []*ast.Term) bool {
	if !parser.allows(m, operands[:1]) {
		return false
	}
	trial := templateTrial{meter: m}
	parsed, err := template.New("template").Funcs(trial.functions()).Parse(textOf(operands[0]))
	var variables map[string]any
	if err != nil || ast.As(operands[1].Value, &variables) != nil {
		return true
	}
	for _, defined := range parsed.Templates() {
		markSteps(defined.Root)
	}
	// A fault of the template's own is for OPA to report.
	_ = parsed.Execute(&trial, variables)
	return m.spend(0)
}

// markSteps puts an empty text before each action and into each block, so that they all call Write.
func markSteps(block *syntax.ListNode) {
	if block == nil {
		return
	}
	mark := &syntax.TextNode{NodeType: syntax.NodeText}
	marked := []syntax.Node{mark}
	for _, node := range block.Nodes {
		var branch syntax.BranchNode
		switch node := node.(type) {
		case *syntax.IfNode:
			branch = node.BranchNode
		case *syntax.RangeNode:
			branch = node.BranchNode
		case *syntax.WithNode:
			branch = node.BranchNode
		}
		markSteps(branch.List)
		markSteps(branch.ElseList)
		marked = append(marked, node, mark)
	}
	block.Nodes = marked
}

// templateTrial counts what a template writes and what its functions make, and keeps none of it.
type templateTrial struct {
	meter *meter
	bytes float64
}

func (t *templateTrial) Write(text []byte) (int, error) {
	const stepsPerAction = 4
	if t.bytes += float64(len(text)); !t.meter.spend(stepsPerAction) || !t.meter.reserve(t.bytes*deep.growth) {
		return 0, errStopped
	}
	return len(text), nil
}

// functions are those of text/template that make text.
func (t *templateTrial) functions() template.FuncMap {
	functions := template.FuncMap{"printf": func(format string, arguments ...any) (string, error) {
		return t.build(format, arguments, func(arguments ...any) string { return fmt.Sprintf(format, arguments...) })
	}}
	for name, function := range map[string]func(...any) string{
		"print": fmt.Sprint, "println": fmt.Sprintln,
		"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,
	} {
		functions[name] = func(arguments ...any) (string, error) { return t.build("", arguments, function) }
	}
	return functions
}

func (t *templateTrial) build(format string, arguments []any, function func(...any) string) (string, error) {
	var read size
	// A width applies to each member of a collection.
	members := 1.0
	for _, argument := range arguments {
		term := termOf(argument)
		one := t.meter.measure(everyLevel, term)
		if read.bytes += one.bytes; one.depth > 0 {
			members += one.bytes / valueBytes
		}
		if !t.meter.spend(one.steps()) {
			return "", errStopped
		}
	}
	if !t.meter.reserve(t.bytes + formattedLength(format, read.bytes) + members*formattedLength(format, 0)) {
		return "", errStopped
	}
	text := function(arguments...)
	t.bytes += float64(len(text))
	return text, nil
}
