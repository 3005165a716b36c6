package flow

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template/parse"
)

// apply follows a call. A function that is not listed takes its arguments whole. command is nil for one without arguments.
func (a *Analysis) apply(name string, command *parse.CommandNode, arguments []value) value {
	if rest, isStrict := strings.CutPrefix(name, "must"); isStrict && rest != "" {
		name = strings.ToLower(rest[:1]) + rest[1:]
	}
	switch name {
	case "dict":
		return a.dict(arguments)
	case "list", "tuple":
		return ofList(true, arguments...)
	}
	if len(arguments) > 0 {
		for _, follow := range []func(string, *parse.CommandNode, []value) (value, bool){a.choose, a.pick, a.build, a.write} {
			if result, isFollowed := follow(name, command, arguments); isFollowed {
				return result
			}
		}
	}
	made := a.consume(arguments...)
	for _, key := range made.sources {
		key.IsIndented = key.IsIndented || name == "indent" || name == "nindent"
	}
	for _, argument := range arguments {
		for _, key := range argument.keys {
			key.IsDumped = key.IsDumped || name == "toYaml"
			key.IsNumber = key.IsNumber || slices.Contains([]string{"int", "int64", "float64", "gt", "lt", "ge", "le", "add", "sub", "mul"}, name)
		}
	}
	return made
}

// choose follows the functions that test their arguments, or give one of them.
func (a *Analysis) choose(name string, command *parse.CommandNode, arguments []value) (result value, isFollowed bool) {
	last := arguments[len(arguments)-1]
	switch name {
	case "and":
		// Any other is given only if it is empty.
		result = a.union(last, opaque)
		result.truth = a.combine(All, arguments)
	case "or", "coalesce":
		result = a.union(arguments...)
		result.truth = a.combine(Any, arguments)
	case "default":
		a.test(last)
		if result = a.union(arguments...); len(result.keys) > 1 {
			result.truth = a.combine(Any, []value{last, arguments[0]})
		}
	case "ternary":
		result = a.union(arguments[:len(arguments)-1]...)
		a.under(a.test(last), command, func() {})
		a.under(not(a.test(last)), command.Args[0], func() {})
	case "not", "empty":
		result = truthOf(not(a.test(last)))
	case "eq", "ne":
		a.consume(arguments...)
		if result = truthOf(equality(arguments)); name == "ne" {
			result.truth = not(result.truth)
		}
	case "len":
		result = truthOf(a.test(last))
	case "kindIs", "typeIs", "typeIsLike", "kindOf", "typeOf":
		result = opaque
	case "required":
		a.consume(arguments[:len(arguments)-1]...)
		result = last
	case "deepCopy":
		result = last
	default:
		return result, false
	}
	return result, true
}

// pick follows the functions that give a part of a table or a list.
func (a *Analysis) pick(name string, _ *parse.CommandNode, arguments []value) (result value, isFollowed bool) {
	first, last := arguments[0], arguments[len(arguments)-1]
	switch {
	case name == "index" || name == "get":
		result = first
		for _, key := range arguments[1:] {
			result = a.index(result, key)
		}
	case name == "hasKey":
		result = opaque
		if key := a.index(first, last).only(); key != nil {
			key.IsTested, result.truth = true, &Condition{Test: HasKey, Key: key}
		}
	case name == "dig" && len(arguments) > 2:
		result = last
		for _, key := range arguments[:len(arguments)-2] {
			result = a.index(result, key)
		}
		result = a.union(result, arguments[len(arguments)-2])
	case name == "pluck":
		result = ofList(false, a.index(a.union(arguments[1:]...), first))
	case name == "first" || name == "last":
		result = a.each(first)
	case name == "keys":
		a.each(a.union(arguments...))
		result = opaque
	case name == "values" || name == "rest" || name == "initial" || name == "reverse" || name == "compact":
		result = ofList(false, a.each(first))
	case name == "omit" || name == "unset":
		a.consume(arguments[1:]...)
		result = first
	case name == "pick":
		var pairs []value
		for _, key := range arguments[1:] {
			pairs = append(pairs, key, a.index(first, key))
		}
		result = a.dict(pairs)
	default:
		return result, false
	}
	return result, true
}

func (a *Analysis) dict(pairs []value) value {
	made := &table{fields: map[string]value{}}
	for pair := range slices.Chunk(pairs, 2) {
		if names, isKnown := pair[0].names(); isKnown && len(names) == 1 {
			made.fields[names[0]] = pair[len(pair)-1]
		} else {
			made.rest = a.union(made.rest, a.consume(pair[0]), pair[len(pair)-1])
		}
	}
	return value{tables: []*table{made}}
}

// build follows the functions that put tables and lists together.
func (a *Analysis) build(name string, command *parse.CommandNode, arguments []value) (result value, isFollowed bool) {
	first, rest := arguments[0], arguments[1:]
	switch name {
	case "append", "push", "prepend":
		return ofList(false, a.each(first), a.union(rest...)), true
	case "concat":
		return ofList(false, a.each(a.union(arguments...))), true
	case "merge", "mergeOverwrite":
		result = a.union(arguments...)
	case "set":
		result = a.union(first, a.dict(rest))
	default:
		return result, false
	}
	if len(command.Args) < 2 || !isFresh(command.Args[1]) {
		// Whoever else holds the table now has these in it.
		a.consume(rest...)
		for _, t := range first.tables {
			t.rest.isOpaque = true
		}
	}
	return result, true
}

// isFresh reports whether an operand is a table that nothing else holds.
func isFresh(node parse.Node) bool {
	if pipe, isPipe := node.(*parse.PipeNode); isPipe && len(pipe.Decl) == 0 {
		node = pipe.Cmds[len(pipe.Cmds)-1].Args[0]
	}
	function, isCall := node.(*parse.IdentifierNode)
	return isCall && slices.Contains([]string{"dict", "deepCopy", "mustDeepCopy", "fromYaml", "omit", "pick"}, function.Ident)
}

var verb = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z%]`) })

// maxText bounds a text that is worked out. It may be the name of a helper or of a key.
const maxText = 256

// write follows the functions that make a text.
func (a *Analysis) write(name string, _ *parse.CommandNode, arguments []value) (result value, isFollowed bool) {
	first, last := arguments[0], arguments[len(arguments)-1]
	var pieces []string
	for _, argument := range arguments {
		if patterns := argument.patterns(); len(patterns) == 1 {
			pieces = append(pieces, patterns[0])
		} else {
			pieces = append(pieces, hole)
		}
	}
	var text string
	switch name {
	case "include":
		return a.include(first, last), true
	case "tpl":
		return a.expand(first, last), true
	case "splitList":
		if strings.Contains(strings.Join(pieces, ""), hole) {
			return result, false
		}
		var items []value
		for item := range strings.SplitSeq(pieces[len(pieces)-1], pieces[0]) {
			items = append(items, ofText(item))
		}
		return ofList(true, items...), true
	case "print":
		text = strings.Join(pieces, "")
	case "cat":
		text = strings.Join(pieces, " ")
	case "printf":
		text = format(pieces[0], pieces[1:])
	default:
		return result, false
	}
	if result = a.consume(arguments...); len(text) <= maxText || strings.Contains(text, "{{") && len(text) <= 16*maxText {
		result.texts, result.isOpaque = []string{text}, false
	}
	return result, true
}

func format(layout string, pieces []string) string {
	return verb().ReplaceAllStringFunc(layout, func(verb string) string {
		if verb == "%%" {
			return "%"
		}
		piece := hole
		if len(pieces) > 0 {
			if verb == "%s" || verb == "%v" {
				piece = pieces[0]
			}
			pieces = pieces[1:]
		}
		return piece
	})
}
