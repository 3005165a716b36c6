package gotemplate

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"text/template"
	"text/template/parse"

	"github.com/slipway-lint/slipway/internal/render/declared"
)

// AnyKey in a map of the data says that it may have more keys, whose values are unknown. Its own
// value is a placeholder.
const AnyKey = "*"

var anyValue = declared.Placeholder("unknown")

// UnknownMap returns a map that may have any key.
func UnknownMap() map[string]any { return map[string]any{AnyKey: anyValue} }

var bareField = regexp.MustCompile(`^[\w.$]+$`)

var errUndecided = errors.New("it rests on what is unknown")

// tracker follows unknown values through a template. Each read of the data goes through it, and each
// pipeline ends in it: an action that has read something unknown gives a placeholder, and a condition stops the run.
type tracker struct {
	Request
	// hasReadUnknown is about the pipeline that is running.
	hasReadUnknown bool
	// missing is set when the run failed on a key that is known not to be there.
	missing string
}

func track(parsed *template.Template, request Request) *tracker {
	t := &tracker{Request: request}
	for _, each := range parsed.Templates() {
		if each.Tree != nil {
			rewriteList(each.Root)
		}
	}
	parsed.Funcs(template.FuncMap{
		"_field": t.field, "_read": t.read, "_give": t.give, "_decide": t.decide,
		"index": t.index, "get": t.get, "hasKey": t.hasKey, "dig": t.dig,
	})
	return t
}

func (t *tracker) read(value any) any {
	t.hasReadUnknown = t.hasReadUnknown || declared.HoldsPlaceholder(value)
	return value
}

func (t *tracker) give(action string, value any) any {
	if !t.hasReadUnknown {
		return value
	}
	t.hasReadUnknown = false
	if text, isText := value.(string); isText && text != anyValue && bareField.MatchString(action) {
		return text
	}
	return declared.Placeholder(action)
}

func (t *tracker) decide(value any) (any, error) {
	if t.hasReadUnknown {
		return nil, errUndecided
	}
	return value, nil
}

// entry returns what a map or a list holds under a key, or else its zero value.
func entry(holder, key any) (value any, isThere bool) {
	if text, isText := holder.(string); isText && declared.HoldsPlaceholder(text) {
		return text, true
	}
	switch container := reflect.ValueOf(holder); container.Kind() {
	case reflect.Map:
		for _, name := range []any{key, AnyKey} {
			if found := container.MapIndex(reflect.ValueOf(name)); found.IsValid() {
				return found.Interface(), true
			}
		}
		return reflect.Zero(container.Type().Elem()).Interface(), false
	case reflect.Invalid:
		return nil, false
	default:
		// What has no entries panics, which text/template makes an error of.
		return container.Index(int(reflect.ValueOf(key).Int())).Interface(), true
	}
}

func (t *tracker) field(value any, keys ...string) (any, error) {
	for _, key := range keys {
		var isThere bool
		switch value, isThere = entry(value, key); {
		case isThere, t.ZeroesMissing:
		case !t.IsStrict:
			return nil, nil
		case t.hasReadUnknown:
			return nil, errUndecided
		default:
			t.missing = fmt.Sprintf("map has no entry for key %q", key)
			return nil, errUndecided
		}
	}
	return value, nil
}

func (t *tracker) index(value any, keys ...any) any {
	for _, key := range keys {
		value, _ = entry(value, t.read(key))
	}
	return t.read(value)
}

func (t *tracker) get(holder any, key string) any { return t.dig(key, "", holder) }

func (t *tracker) hasKey(holder any, key string) bool {
	value, isThere := entry(holder, t.read(key))
	t.read(value)
	return isThere
}

// dig takes keys, then the default, then the map.
func (t *tracker) dig(arguments ...any) any {
	last := len(arguments) - 1
	value := arguments[last]
	for _, key := range arguments[:last-1] {
		var isThere bool
		if value, isThere = entry(value, t.read(key)); !isThere {
			return t.read(arguments[last-1])
		}
	}
	return t.read(value)
}

func rewriteList(list *parse.ListNode) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		switch node := node.(type) {
		case *parse.ActionNode:
			action := node.Pipe.String()
			rewritePipe(node.Pipe, call("_give", literal(action)))
		case *parse.TemplateNode:
			if node.Pipe != nil {
				rewritePipe(node.Pipe, call("_decide"))
			}
		case *parse.IfNode:
			rewriteBranch(&node.BranchNode)
		case *parse.RangeNode:
			rewriteBranch(&node.BranchNode)
		case *parse.WithNode:
			rewriteBranch(&node.BranchNode)
		}
	}
}

func rewriteBranch(branch *parse.BranchNode) {
	rewritePipe(branch.Pipe, call("_decide"))
	rewriteList(branch.List)
	rewriteList(branch.ElseList)
}

// pickers take one entry from a map, so it does not matter to them what else is unknown in it.
var pickers = []string{"index", "get", "hasKey", "dig"}

func rewritePipe(pipe *parse.PipeNode, end ...*parse.CommandNode) {
	for _, command := range pipe.Cmds {
		function, isCall := command.Args[0].(*parse.IdentifierNode)
		picks := isCall && slices.Contains(pickers, function.Ident)
		for i, argument := range command.Args {
			value, readsData := rewriteOperand(argument)
			if command.Args[i] = value; readsData && !picks {
				command.Args[i] = nested(call("_read", value))
			}
		}
	}
	pipe.Cmds = append(pipe.Cmds, end...)
}

func rewriteOperand(operand parse.Node) (rewritten parse.Node, readsData bool) {
	switch operand := operand.(type) {
	case *parse.DotNode:
		return operand, true
	case *parse.IdentifierNode:
		return operand, operand.Ident == inputsFunction
	case *parse.FieldNode:
		return fieldOf(&parse.DotNode{NodeType: parse.NodeDot}, operand.Ident), true
	case *parse.VariableNode:
		return fieldOf(&parse.VariableNode{NodeType: parse.NodeVariable, Ident: operand.Ident[:1]}, operand.Ident[1:]), true
	case *parse.ChainNode:
		holder, _ := rewriteOperand(operand.Node)
		return fieldOf(holder, operand.Field), true
	case *parse.PipeNode:
		rewritePipe(operand)
	}
	return operand, false
}

func fieldOf(holder parse.Node, keys []string) parse.Node {
	command := call("_field", holder)
	for _, key := range keys {
		command.Args = append(command.Args, literal(key))
	}
	return nested(command)
}

func call(function string, arguments ...parse.Node) *parse.CommandNode {
	return &parse.CommandNode{NodeType: parse.NodeCommand, Args: append([]parse.Node{parse.NewIdentifier(function)}, arguments...)}
}

func nested(command *parse.CommandNode) parse.Node {
	return &parse.PipeNode{NodeType: parse.NodePipe, Cmds: []*parse.CommandNode{command}}
}

func literal(text string) parse.Node {
	return &parse.StringNode{NodeType: parse.NodeString, Quoted: strconv.Quote(text), Text: text}
}
