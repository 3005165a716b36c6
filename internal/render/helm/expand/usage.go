package expand

import (
	"maps"
	"slices"
	"text/template/parse"
)

// usage tells which templates may read a value or call a helper. It goes by words alone, as
// variables and `with` hide the rest of a path, so it errs towards too many.
type usage struct {
	// users maps a field name or string to the templates and helpers that spell it.
	users map[string][]string
}

func newUsage(templates map[string]*sourceTemplate) *usage {
	u := &usage{users: map[string][]string{}}
	for _, t := range templates {
		for name, tree := range t.trees() {
			walk(tree.Root, nil, func(node parse.Node, _ []*parse.PipeNode) {
				for _, word := range wordsOf(node) {
					u.users[word] = append(u.users[word], name)
				}
			})
		}
	}
	return u
}

func wordsOf(node parse.Node) []string {
	switch typed := node.(type) {
	case *parse.StringNode:
		return []string{typed.Text}
	case *parse.TemplateNode:
		return []string{typed.Name}
	}
	return fieldsOf(node)
}

// templatesUsing returns the templates that spell a word, themselves or in a helper that they call.
func (r *run) templatesUsing(word string) []string {
	if r.usage == nil {
		r.usage = newUsage(r.templates)
	}
	var found []string
	seen := map[string]bool{}
	for queue := []string{word}; len(queue) > 0; queue = queue[1:] {
		for _, user := range r.usage.users[queue[0]] {
			if seen[user] {
				continue
			}
			seen[user], queue = true, append(queue, user)
			if r.templates[user] != nil {
				found = append(found, user)
			}
		}
	}
	return found
}

func (r *run) allTemplates() []string { return slices.Collect(maps.Keys(r.templates)) }

func (r *run) doubt(templates []string) {
	for _, name := range templates {
		r.unsure[name] = true
	}
}

func (r *run) doubtAll() { r.doubt(r.allTemplates()) }

func (r *run) omit(templates ...string) {
	for _, name := range templates {
		if !isPartial(name) && r.output.Omitted[name] == 0 {
			r.output.Omitted[name] = omitOutput
		}
	}
}
