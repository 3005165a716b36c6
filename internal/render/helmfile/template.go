package helmfile

import (
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"text/template"
	"text/template/parse"

	"github.com/slipway-lint/slipway/internal/source"
)

const mainTemplate = "main"

var (
	errTooLong = pastLimit(maxOutputBytes>>20, "MiB of template output")
	errTooDeep = pastLimit(maxIncludes, "templates within each other")

	lineOfError = regexp.MustCompile(`(?s)^template: ` + mainTemplate + `:(\d+):(?:\d+:)? (.*)`)
)

const maxIncludes = 200

// engine runs the templates of one folder. Each call, field and branch in them is rerouted, so that
// what is unknown stays so, and does not stop the rest.
type engine struct {
	*tree
	*report
	dir string
	// sites are the places of the calls, which templates name by their index.
	sites []source.Position
	// lines has the line on which each piece of literal text starts.
	lines map[*byte]int
	depth int
}

// expand runs a template, and reports why if it cannot.
func (t *tree) expand(r *report, dir string, in text, data scope) (text, bool) {
	if !strings.Contains(in.body, "{{") {
		return in, true
	}
	e := &engine{tree: t, report: r, dir: dir, lines: map[*byte]int{}}
	out := &tracer{literals: e.lines, line: in.start.Line}
	set, err := e.compile(in)
	isSyntax := err != nil
	if !isSyntax {
		err = set.ExecuteTemplate(out, mainTemplate, data)
	}
	if err == nil {
		return text{body: out.body.String(), start: in.start, lines: append(out.lines, out.line)}, true
	}
	at, match := in.start, lineOfError.FindStringSubmatch(err.Error())
	if match != nil {
		line, _ := strconv.Atoi(match[1])
		at = source.Position{File: at.File, Line: at.Line + line - 1, Column: 1}
	}
	switch limit, isLimit := errors.AsType[limitError](err); {
	case isLimit:
		r.add(limitExceeded(at, limit))
		r.isGuess = true
	case isSyntax && match != nil:
		r.fail(failed(at, match[2], "Mend the template's syntax."))
	default:
		// The error may quote a value, which may be a secret.
		r.skip(at, "this template stops with the values that are in the input")
	}
	return text{}, false
}

// compile parses a template, and the helpers of its folder.
func (e *engine) compile(main text) (*template.Template, error) {
	set := template.New("").Option("missingkey=error")
	set.Funcs(template.FuncMap{
		"slipwayField": e.field, "slipwayBranch": e.branch, "slipwayOperand": e.operand,
		"slipwayCall": func(site int, name string, arguments ...any) (any, error) {
			return call{e, set, e.sites[site]}.run(name, arguments)
		},
	})
	if strings.Contains(main.body, "include") || strings.Contains(main.body, "template") {
		helpers, _ := e.glob(path.Join(e.dir, "_*.tpl"))
		for _, name := range helpers {
			if err := e.add(set, "helper", text{body: e.open(name).Text, start: topOf(name)}); err != nil {
				return nil, err
			}
		}
	}
	return set, e.add(set, mainTemplate, main)
}

func (e *engine) add(set *template.Template, name string, in text) error {
	top, trees := parse.New(name), map[string]*parse.Tree{}
	top.Mode = parse.SkipFuncCheck
	if _, err := top.Parse(in.body, "", "", trees); err != nil {
		return err
	}
	w := rerouter{engine: e, start: in.start}
	for i := range len(in.body) {
		if in.body[i] == '\n' {
			w.breaks = append(w.breaks, i)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(trees)) {
		w.list(trees[name].Root, name == mainTemplate)
		if _, err := set.AddParseTree(name, trees[name]); err != nil {
			return err
		}
	}
	return nil
}

// rerouter rewrites the syntax tree of one text.
type rerouter struct {
	*engine
	start  source.Position
	breaks []int
}

// These functions of text/template give an answer that hides whether their operands were known.
var deciders = []string{"and", "not", "eq", "ne", "lt", "le", "gt", "ge", "len", "slice"}

func (w rerouter) lineOf(n parse.Node) int {
	return w.start.Line + sort.SearchInts(w.breaks, int(n.Position()))
}

func (w rerouter) list(list *parse.ListNode, isTraced bool) {
	if list == nil {
		return
	}
	for _, n := range list.Nodes {
		var branch *parse.BranchNode
		switch n := n.(type) {
		case *parse.TextNode:
			if isTraced && len(n.Text) > 0 {
				w.lines[&n.Text[0]] = w.lineOf(n)
			}
		case *parse.ActionNode:
			w.pipe(n.Pipe)
		case *parse.TemplateNode:
			w.pipe(n.Pipe)
		case *parse.IfNode:
			branch = &n.BranchNode
		case *parse.WithNode:
			branch = &n.BranchNode
		case *parse.RangeNode:
			branch = &n.BranchNode
		}
		if branch != nil {
			w.pipe(branch.Pipe)
			branch.Pipe.Cmds = append(branch.Pipe.Cmds, w.command("slipwayBranch", branch.Pipe))
			w.list(branch.List, isTraced)
			w.list(branch.ElseList, isTraced)
		}
	}
}

func (w rerouter) pipe(pipe *parse.PipeNode) {
	if pipe == nil {
		return
	}
	var commands []*parse.CommandNode
	for i, command := range pipe.Cmds {
		for j := 1; j < len(command.Args); j++ {
			command.Args[j] = w.argument(command.Args[j])
		}
		switch function, isCall := command.Args[0].(*parse.IdentifierNode); {
		case !isCall && i == 0 && len(command.Args) == 1:
			command.Args[0] = w.argument(command.Args[0])
		case !isCall || function.Ident == "or":
		case slices.Contains(deciders, function.Ident):
			for j := 1; j < len(command.Args); j++ {
				command.Args[j] = pipeOf(w.command("slipwayOperand", command, command.Args[j]))
			}
			if i > 0 {
				commands = append(commands, w.command("slipwayOperand", command))
			}
		default:
			command = w.command("slipwayCall", command, append([]parse.Node{literal(command, function.Ident)}, command.Args[1:]...)...)
		}
		commands = append(commands, command)
	}
	pipe.Cmds = commands
}

func (w rerouter) argument(n parse.Node) parse.Node {
	fields := func(of parse.Node, names []string) parse.Node {
		arguments := []parse.Node{of}
		for _, name := range names {
			arguments = append(arguments, literal(n, name))
		}
		return pipeOf(w.command("slipwayField", n, arguments...))
	}
	switch n := n.(type) {
	case *parse.PipeNode:
		w.pipe(n)
	case *parse.IdentifierNode:
		return pipeOf(w.command("slipwayCall", n, literal(n, n.Ident)))
	case *parse.FieldNode:
		return fields(&parse.DotNode{NodeType: parse.NodeDot, Pos: n.Pos}, n.Ident)
	case *parse.ChainNode:
		return fields(w.argument(n.Node), n.Field)
	case *parse.VariableNode:
		if len(n.Ident) > 1 {
			return fields(&parse.VariableNode{NodeType: parse.NodeVariable, Pos: n.Pos, Ident: n.Ident[:1]}, n.Ident[1:])
		}
	}
	return n
}

// command calls one of the engine's functions, whose first argument is the site.
func (w rerouter) command(function string, at parse.Node, arguments ...parse.Node) *parse.CommandNode {
	site := &parse.NumberNode{NodeType: parse.NodeNumber, Pos: at.Position(), IsInt: true, Int64: int64(len(w.sites)), Text: strconv.Itoa(len(w.sites))}
	w.sites = append(w.sites, source.Position{File: w.start.File, Line: w.lineOf(at), Column: 1})
	return &parse.CommandNode{
		NodeType: parse.NodeCommand, Pos: at.Position(),
		Args: append([]parse.Node{parse.NewIdentifier(function).SetPos(at.Position()), site}, arguments...),
	}
}

func pipeOf(command *parse.CommandNode) parse.Node {
	return &parse.PipeNode{NodeType: parse.NodePipe, Pos: command.Pos, Cmds: []*parse.CommandNode{command}}
}

func literal(at parse.Node, value string) parse.Node {
	return &parse.StringNode{NodeType: parse.NodeString, Pos: at.Position(), Quoted: strconv.Quote(value), Text: value}
}

// tracer takes a template's output, and notes the line that each line of it comes from. It knows
// literal text by its address, as text/template writes the very bytes of the syntax tree.
type tracer struct {
	literals map[*byte]int
	body     strings.Builder
	lines    []int
	// line is how far the template has come, and begun where the output's open line got its first word.
	line, begun int
}

func (t *tracer) Write(data []byte) (int, error) {
	if len(data) == 0 {
		return 0, nil
	}
	if t.body.Len()+len(data) > maxOutputBytes {
		return 0, errTooLong
	}
	line, isLiteral := t.literals[&data[0]]
	if isLiteral {
		t.line = line
	}
	for _, c := range data {
		if t.begun == 0 && c != ' ' {
			t.begun = t.line
		}
		if c == '\n' {
			if t.lines, t.begun = append(t.lines, t.begun), 0; isLiteral {
				t.line++
			}
		}
	}
	return t.body.Write(data)
}
