package helmfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
)

// text is a stretch of a file, or what a template made of it.
type text struct {
	body string
	// start is where it begins in its file.
	start source.Position
	// lines has the line of the file for each line of a template's output. It is nil for plain text.
	lines []int
}

func (t text) place(at source.Position) source.Position {
	switch {
	case at.Line == 0:
		return t.start
	case t.lines == nil:
		at.Line += t.start.Line - 1
		return at
	}
	return source.Position{File: t.start.File, Line: t.lines[min(at.Line, len(t.lines))-1], Column: 1}
}

// node is a YAML value that knows where it was written.
type node struct {
	manifest.Value
	origin manifest.Origin
	in     *text
	// keeps, if it is set, hides the other keys of a mapping.
	keeps func(key string) bool
}

// parse returns the mappings in a text.
func (t text) parse(r *report) []node {
	documents, problems := manifest.Parse(t.start.File, []byte(t.body), manifest.Helm)
	for _, problem := range problems {
		if !problem.Refused {
			continue
		}
		found := finding.FromProblem(problem)
		if found.At, found.Related = t.place(problem.At), nil; t.lines == nil {
			r.fail(found)
		} else {
			r.skip(found.At, "this template gives no valid YAML with the values that are in the input")
		}
		return nil
	}
	var roots []node
	for _, document := range documents {
		if root := (node{Value: document.Root, origin: document.Origin, in: &t}); root.Map() != nil {
			roots = append(roots, root)
		} else if root.Data() != nil {
			r.skip(t.start, "this is no mapping, as far as it can be worked out")
		}
	}
	return roots
}

func (n node) child(value manifest.Value) node { return node{Value: value, origin: n.origin, in: n.in} }

func (n node) get(key string) node {
	if n.keeps != nil && !n.keeps(key) {
		return node{}
	}
	return n.child(n.Key(key))
}

// keeping returns a mapping with only some of its keys.
func (n node) keeping(keeps func(key string) bool) node {
	before := n.keeps
	n.keeps = func(key string) bool { return keeps(key) && (before == nil || before(key)) }
	return n
}

// items takes a single value for a list of one.
func (n node) items() (items []node) {
	if _, isList := n.Data().([]any); !isList && n.Data() != nil {
		return []node{n}
	}
	for _, item := range n.Items() {
		items = append(items, n.child(item))
	}
	return items
}

func (n node) at() source.Position { return n.in.place(n.origin.Locate(n.Path()).Key) }

// scalar returns a value as it is spelled, so that the version 1.10 is not 1.1.
func (n node) scalar() string {
	switch data := n.Data().(type) {
	case string:
		return data
	case nil, map[string]any, []any:
		return ""
	case float64:
		at, lines := n.origin.Locate(n.Path()).Value, strings.Split(n.in.body, "\n")
		if at.Line > 0 && at.Line <= len(lines) {
			line := []rune(lines[at.Line-1])
			if 0 < at.Column && at.Column < at.EndColumn && at.EndColumn <= len(line)+1 && strings.ContainsRune("0123456789", line[at.Column-1]) {
				return string(line[at.Column-1 : at.EndColumn-1])
			}
		}
	}
	return fmt.Sprint(n.Data())
}

// layers are mappings of which the later override the earlier, and add to their lists.
type layers []node

// last returns the value that wins.
func (l layers) last(key string) (found node) {
	for _, layer := range l {
		if value := layer.get(key); value.Data() != nil && value.Data() != "" {
			found = value
		}
	}
	return found
}

func (l layers) list(key string) (items []node) {
	for _, layer := range l {
		items = append(items, layer.get(key).items()...)
	}
	return items
}

// below returns the layers of the mapping at a key.
func (l layers) below(key string) (inner layers) {
	for _, layer := range l {
		if value := layer.get(key); value.Map() != nil {
			inner = append(inner, value)
		}
	}
	return inner
}

func (l layers) keys() (keys []string) {
	for _, layer := range l {
		keys = append(keys, layer.Keys()...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
