package flow

import (
	"bytes"
	"cmp"
	"slices"
	"text/template/parse"
)

type variable struct {
	name  string
	value value
}

// frame is one run of a template or a helper.
type frame struct {
	*Analysis
	variables []variable
	printed   []*Key
	// assignments counts those to variables that were declared before.
	assignments int
}

func (f *frame) list(list *parse.ListNode, dot value) {
	for _, node := range list.Nodes {
		if f.steps++; f.isSpent() {
			return
		}
		switch typed := node.(type) {
		case *parse.TextNode:
			if len(bytes.TrimSpace(typed.Text)) > 0 {
				f.lastText = typed.Text
			}
		case *parse.ActionNode:
			if result := f.pipe(typed.Pipe, dot); len(typed.Pipe.Decl) == 0 {
				f.print(node, result)
			}
		case *parse.TemplateNode:
			f.print(node, f.include(ofText(typed.Name), f.pipe(typed.Pipe, dot)))
		case *parse.IfNode:
			f.branch(&typed.BranchNode, dot, func(value) { f.list(typed.List, dot) })
		case *parse.WithNode:
			f.branch(&typed.BranchNode, dot, func(subject value) { f.list(typed.List, subject) })
		case *parse.RangeNode:
			f.branch(&typed.BranchNode, dot, func(subject value) { f.loop(typed, subject) })
		}
	}
}

func (f *frame) print(node parse.Node, result value) {
	sources := f.consume(result).sources
	if len(f.printed) < maxChoices {
		f.printed = joined(f.printed, sources)
	}
	if !f.InDetail {
		return
	}
	f.Sources[node] = joined(f.Sources[node], sources)
	field := openField(f.lastText)
	if f.lastText = nil; len(sources) != 1 {
		return
	}
	key := sources[0]
	key.Field = cmp.Or(key.Field, field)
	if key.IsDumped {
		// An empty table hides a wrong indentation as well as a branch does.
		f.under(&Condition{Test: IsSet, Key: key}, node, func() {})
	}
}

// openField returns the YAML key that a text ends with, or nothing.
func openField(text []byte) string {
	line, isOpen := bytes.CutSuffix(bytes.TrimRight(text, " \t\r\n\"'"), []byte(":"))
	if !isOpen {
		return ""
	}
	return string(line[bytes.LastIndexAny(line, " \n")+1:])
}

func (f *frame) branch(node *parse.BranchNode, dot value, body func(subject value)) {
	outer := len(f.variables)
	subject := f.pipe(node.Pipe, dot)
	condition, declared := f.test(subject), len(f.variables)
	f.under(condition, node.List, func() { body(subject) })
	if f.variables = f.variables[:declared]; node.ElseList != nil {
		f.under(not(condition), node.ElseList, func() { f.list(node.ElseList, dot) })
	}
	f.variables = f.variables[:outer]
}

func (f *frame) loop(node *parse.RangeNode, subject value) {
	declared := node.Pipe.Decl
	pass := func(item value) {
		outer := len(f.variables)
		if len(declared) == 2 {
			f.variables = append(f.variables, variable{declared[0].Ident[0], opaque})
		}
		if len(declared) > 0 {
			f.variables = append(f.variables, variable{declared[len(declared)-1].Ident[0], item})
		}
		f.list(node.List, item)
		f.variables = f.variables[:outer]
	}
	if len(subject.lists) == 1 && subject.lists[0].isExact && len(subject.keys)+len(subject.tables) == 0 && !subject.isOpaque {
		for _, item := range subject.lists[0].items {
			pass(item)
		}
		return
	}
	for _, key := range subject.keys {
		key.IsRangedByKey = key.IsRangedByKey || len(declared) == 2
		if key.Field == "" {
			key.Field = openField(f.lastText)
		}
	}
	item, before := f.each(subject), f.assignments
	// What one pass assigns, the next may read.
	if pass(item); f.assignments > before {
		pass(item)
	}
}

func (f *frame) lookUp(name string) *variable {
	for i := len(f.variables) - 1; i >= 0; i-- {
		if f.variables[i].name == name {
			return &f.variables[i]
		}
	}
	return &variable{}
}

func (f *frame) pipe(pipe *parse.PipeNode, dot value) (result value) {
	if pipe == nil {
		return result
	}
	var piped []value
	for _, command := range pipe.Cmds {
		result = f.command(command, dot, piped)
		piped = []value{result}
	}
	for _, declared := range pipe.Decl {
		if !pipe.IsAssign {
			f.variables = append(f.variables, variable{declared.Ident[0], result})
			continue
		}
		// The assignment may stand in a branch, so the variable may keep what it held.
		held := f.lookUp(declared.Ident[0])
		held.value = f.union(held.value, result)
		f.assignments++
	}
	return result
}

func (f *frame) command(command *parse.CommandNode, dot value, piped []value) value {
	f.steps++
	var arguments []value
	for _, node := range command.Args[1:] {
		arguments = append(arguments, f.operand(node, dot))
	}
	arguments = append(arguments, piped...)
	if function, isCall := command.Args[0].(*parse.IdentifierNode); isCall {
		return f.apply(function.Ident, command, arguments)
	}
	result := f.operand(command.Args[0], dot)
	if len(arguments) > 0 {
		return f.consume(slices.Concat(arguments, []value{result})...)
	}
	return result
}

func (f *frame) operand(node parse.Node, dot value) value {
	var fields []string
	switch typed := node.(type) {
	case *parse.DotNode:
	case *parse.FieldNode:
		fields = typed.Ident
	case *parse.VariableNode:
		dot, fields = f.lookUp(typed.Ident[0]).value, typed.Ident[1:]
	case *parse.ChainNode:
		dot, fields = f.operand(typed.Node, dot), typed.Field
	case *parse.PipeNode:
		return f.pipe(typed, dot)
	case *parse.IdentifierNode:
		return f.apply(typed.Ident, nil, nil)
	case *parse.StringNode:
		return ofText(typed.Text)
	case *parse.BoolNode:
		return value{isOpaque: true, literal: typed.True}
	case *parse.NumberNode:
		return value{isOpaque: true, literal: typed.Int64}
	default:
		return value{}
	}
	for _, name := range fields {
		dot = f.field(dot, name)
	}
	return dot
}
