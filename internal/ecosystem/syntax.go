package ecosystem

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// Path leads to fields: spec.rules.*.name, metadata.annotations[example.com/key], or .name below the
// value of each. * is every item or entry, and ** every mapping at any depth.
type Path string

// Condition is PATH, which holds where a field is set and neither false nor empty, or PATH=A|B.
// An empty choice stands for a field that is not set.
type Condition string

// Template is a text in which <PATH> stands for a field's value.
type Template string

const (
	pathStep    = `(\*\*?|[\w$-]+)(\[[^\[\]<>=]+\])*`
	pathPattern = `(\.|\.?` + pathStep + `(\.` + pathStep + `)*)`
)

var (
	pathSyntax     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^` + pathPattern + `$`) })
	templateSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([^<>]|<` + pathPattern + `>)*$`) })
)

// Check reports a path that does not parse.
func (p Path) Check() error {
	// Each further ** would multiply the fields that are visited.
	if !pathSyntax().MatchString(string(p)) || strings.Count(string(p), "**") > 1 {
		return fmt.Errorf("%q is no path; write one such as spec.rules.*.name, with at most one **", p)
	}
	return nil
}

// Check reports a condition that does not parse.
func (c Condition) Check() error {
	path, _, _ := strings.Cut(string(c), "=")
	return Path(path).Check()
}

// Check reports a template that does not parse.
func (t Template) Check() error {
	if !templateSyntax().MatchString(string(t)) || strings.Contains(string(t), "**") {
		return fmt.Errorf("%q has a field that does not parse; write one such as <spec.secretName>", t)
	}
	return nil
}

// Place is a value of an object, from which paths are followed.
type Place struct {
	root, at manifest.Value
	knows    func(manifest.Value) bool
	// IsUncertain is true where a condition of the scope rests on a value that is not known offline.
	IsUncertain bool
}

// Top returns the top of an object. knows reports whether a field's value is final.
func Top(object *manifest.Object, knows func(manifest.Value) bool) Place {
	return Place{root: object.Root(), at: object.Root(), knows: knows}
}

// Within returns the places of a scope whose conditions hold, or may.
func (p Place) Within(scope Scope) []Place {
	values := []manifest.Value{p.at}
	if len(scope.Each) > 0 {
		values = p.All(scope.Each...)
	}
	var places []Place
	for _, value := range values {
		place := Place{root: p.root, at: value, knows: p.knows}
		if place.admits(scope.When, true) && place.admits(scope.Unless, false) {
			places = append(places, place)
		}
	}
	return places
}

func (p *Place) admits(conditions List[Condition], wanted bool) bool {
	for _, condition := range conditions {
		holds, isKnown := p.Holds(condition)
		if p.IsUncertain = p.IsUncertain || !isKnown; isKnown && holds != wanted {
			return false
		}
	}
	return true
}

// Holds says whether a condition holds, and whether that can be told offline.
func (p Place) Holds(condition Condition) (holds, isKnown bool) {
	path, choices, compares := strings.Cut(string(condition), "=")
	for _, value := range p.follow(Path(path)) {
		switch text := scalarText(value); {
		case !p.knows(value):
			return false, false
		case compares:
			holds = holds || slices.Contains(strings.Split(choices, "|"), text)
		default:
			holds = holds || text != "" && text != "false" || len(value.Map())+len(value.Items()) > 0
		}
	}
	return holds, true
}

func scalarText(value manifest.Value) string {
	switch data := value.Data().(type) {
	case bool, int64, float64:
		return fmt.Sprint(data)
	}
	return value.Text()
}

// All returns the values that are set at some paths.
func (p Place) All(paths ...Path) []manifest.Value {
	var values []manifest.Value
	for _, path := range paths {
		values = append(values, p.follow(path)...)
	}
	return slices.DeleteFunc(values, func(value manifest.Value) bool { return !value.Exists() })
}

// First returns the first value at a path, which may be absent.
func (p Place) First(path Path) manifest.Value {
	if values := p.follow(path); len(values) > 0 {
		return values[0]
	}
	return manifest.Value{}
}

func (p Place) follow(path Path) []manifest.Value {
	if path == "" {
		return nil
	}
	if path[0] == '.' {
		return descend(nil, p.at, string(path))
	}
	return descend(nil, p.root, string(path))
}

func descend(found []manifest.Value, at manifest.Value, path string) []manifest.Value {
	if path = strings.TrimPrefix(path, "."); path == "" {
		return append(found, at)
	}
	if inner, ok := strings.CutPrefix(path, "["); ok {
		key, rest, _ := strings.Cut(inner, "]")
		return descend(found, at.Key(key), rest)
	}
	end := strings.IndexAny(path, ".[")
	if end < 0 {
		end = len(path)
	}
	switch step, rest := path[:end], path[end:]; step {
	case "*":
		for _, child := range children(at) {
			found = descend(found, child, rest)
		}
	case "**":
		if at.Map() != nil {
			found = descend(found, at, rest)
		}
		for _, child := range children(at) {
			found = descend(found, child, path)
		}
	default:
		found = descend(found, at.Get(step), rest)
	}
	return found
}

func children(value manifest.Value) []manifest.Value {
	all := value.Items()
	for _, key := range value.Keys() {
		all = append(all, value.Key(key))
	}
	return all
}

// Filled is a template with its fields filled in.
type Filled struct {
	// Text is empty where no template has all of its fields.
	Text string
	// Field is the first that it reads, or else the place itself.
	Field     manifest.Value
	IsUnknown bool
}

// Fill returns the first of the templates whose fields are all set.
func (p Place) Fill(templates List[Template]) Filled {
	for _, template := range templates {
		if filled := p.fill(string(template)); filled.Text != "" || filled.IsUnknown {
			return filled
		}
	}
	return Filled{Field: p.at}
}

func (p Place) fill(template string) Filled {
	before, rest, hasField := strings.Cut(template, "<")
	if !hasField {
		return Filled{Text: template, Field: p.at}
	}
	path, after, _ := strings.Cut(rest, ">")
	field, tail := p.First(Path(path)), p.fill(after)
	switch {
	case !p.knows(field) || tail.IsUnknown:
		return Filled{Field: field, IsUnknown: true}
	case scalarText(field) == "" || tail.Text == "" && after != "":
		return Filled{Field: field}
	}
	return Filled{Text: before + scalarText(field) + tail.Text, Field: field}
}

// Keys returns those of the sets that apply, or nil if there may be any.
func (p Place) Keys(sets []KeySet) []string {
	var keys []string
	for _, set := range sets {
		for _, place := range p.Within(Scope{When: set.When, Unless: set.Unless}) {
			for _, name := range set.Names {
				keys = append(keys, place.keysOf(name)...)
			}
		}
	}
	if slices.Contains(keys, Any) {
		return nil
	}
	return keys
}

// Any stands for every key, name or namespace.
const Any = "*"

func (p Place) keysOf(template Template) []string {
	path, isField := strings.CutPrefix(string(template), "<")
	if path, isAlone := strings.CutSuffix(path, ">"); isField && isAlone && !strings.Contains(path, "<") {
		var keys []string
		for _, value := range p.follow(Path(path)) {
			if keys = append(keys, value.Keys()...); !p.knows(value) {
				return []string{Any}
			} else if value.Text() != "" {
				keys = append(keys, value.Text())
			}
		}
		return keys
	}
	switch filled := p.fill(string(template)); {
	case filled.IsUnknown:
		return []string{Any}
	case filled.Text != "":
		return []string{filled.Text}
	}
	return nil
}

// Split returns the namespace, which may be empty, and the name that a text holds. The name is
// empty where the text stands for nothing in the cluster, as an outside host does.
func (f Form) Split(text string) (namespace, name string) {
	switch f {
	case Slashed:
		if before, after, ok := strings.Cut(text, "/"); ok {
			return strings.TrimPrefix(before, "."), after
		}
	case Host:
		if local, ok := strings.CutSuffix(text, ".svc.cluster.local"); ok && strings.Count(local, ".") == 1 {
			text, namespace, _ = strings.Cut(local, ".")
		}
	default:
		return "", text
	}
	if strings.ContainsAny(text, ".*") {
		return "", ""
	}
	return namespace, text
}
