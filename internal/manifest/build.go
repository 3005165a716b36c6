package manifest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/ruleid"
)

// builder makes the content of one document from its tree.
type builder struct {
	tree    tree
	text    string
	dialect Dialect
	budget  *budget
	// fields are the keys that lead to the node in hand.
	fields []string
	depth  int
	// alias is the outermost alias that is being expanded, or 0.
	alias      int32
	duplicates []duplicate
	// faults are what JSON cannot hold.
	faults    []*fault
	overLimit *fault
}

// duplicate is a key that a mapping has twice.
type duplicate struct {
	name          string
	first, second int32
	// within is the dotted path of the mapping, without the places in lists.
	within string
}

func (b *builder) value(i int32) any {
	n := &b.tree[i]
	if !b.spend(n) {
		return nil
	}
	switch n.kind {
	case stringNode:
		return n.text
	case plainNode:
		return b.plain(i)
	case aliasNode:
		return b.expand(i)
	}
	b.depth++
	defer func() { b.depth-- }()
	if n.kind == mappingNode {
		return b.mapping(i)
	}
	list := make([]any, 0, n.link)
	for item := range b.tree.items(i) {
		list = append(list, b.value(item))
	}
	return list
}

// spend counts a node against the limits, and reports whether they hold.
func (b *builder) spend(n *node) bool {
	if b.overLimit != nil {
		return false
	}
	at := int(n.start)
	b.budget.values++
	if b.alias != 0 {
		at = int(b.tree[b.alias].start)
		b.budget.aliasValues++
		b.budget.aliasBytes += len(n.text)
	}
	switch {
	case b.depth > maxDepth:
		b.overLimit = tooDeep(at)
	case b.budget.aliasValues > maxAliasValues:
		b.overLimit = tooManyAliasValues(at)
	case b.budget.aliasBytes > maxAliasBytes:
		b.overLimit = tooManyAliasBytes(at)
	case b.budget.values > maxValues:
		b.overLimit = tooManyValues(at)
	}
	return b.overLimit == nil
}

func (b *builder) expand(alias int32) any {
	if b.alias == 0 {
		b.alias = alias
		defer func() { b.alias = 0 }()
	}
	return b.value(b.tree[alias].link)
}

func (b *builder) plain(i int32) any {
	text := b.tree[i].text
	resolved, typed := resolve(text, b.dialect)
	if !typed || b.inTextAnnotations() {
		return text
	}
	value, ok := asJSON(resolved)
	if !ok {
		b.refuse(i, "an unquoted "+text+" is a number that JSON cannot hold", "Put it in quotes.")
		return text
	}
	return value
}

// inTextAnnotations reports whether the node in hand is an annotation that kustomize reads as text,
// whatever it looks like.
func (b *builder) inTextAnnotations() bool {
	return b.dialect == Kustomize && len(b.fields) >= 3 && isAnnotations(b.fields[:len(b.fields)-1])
}

func isAnnotations(fields []string) bool {
	if len(fields) > 0 && fields[0] == "items" {
		fields = fields[1:]
	}
	return slices.Equal(fields, []string{"metadata", "annotations"})
}

func (b *builder) mapping(i int32) map[string]any {
	mapping, repeats := make(map[string]any, b.tree[i].link), false
	for key, value := range b.tree.entries(i) {
		if !b.spend(&b.tree[b.tree.follow(key)]) {
			break
		}
		if b.tree.isMergeKey(key) {
			b.merge(mapping, value)
			continue
		}
		name, ok := b.tree.keyName(key, b.dialect)
		b.fields = append(b.fields, name)
		if !ok {
			b.refuseKey(key)
		}
		before := len(mapping)
		mapping[name] = b.value(value)
		repeats = repeats || len(mapping) == before
		b.fields = b.fields[:len(b.fields)-1]
	}
	if repeats && b.alias == 0 {
		b.findDuplicates(i)
	}
	return mapping
}

// merge lets a merge key override the keys before it, except for kustomize, where it never does.
func (b *builder) merge(into map[string]any, value int32) {
	sources := b.tree.mergeSources(value)
	if b.dialect != Kustomize {
		slices.Reverse(sources)
	}
	for _, source := range sources {
		merged, ok := b.value(source).(map[string]any)
		if !ok {
			b.refuse(source, "a merge key (<<) takes a mapping, or a list of mappings", "Give it an alias of a mapping, as in <<: *defaults.")
		}
		b.budget.values += len(merged)
		if !b.spend(&b.tree[source]) {
			return
		}
		for name, entry := range merged {
			if _, own := into[name]; !own || b.dialect != Kustomize {
				into[name] = entry
			}
		}
	}
}

func (b *builder) findDuplicates(mapping int32) {
	seen := map[string]int32{}
	for key := range b.tree.entries(mapping) {
		if b.tree.isMergeKey(key) || b.tree.isCollection(b.tree.follow(key)) || len(b.duplicates) > maxProblems {
			continue
		}
		name, _ := b.tree.keyName(key, b.dialect)
		if first, ok := seen[name]; ok {
			b.duplicates = append(b.duplicates, duplicate{name, first, key, strings.Join(b.fields, ".")})
		}
		seen[name] = key
	}
}

func (b *builder) refuseKey(key int32) {
	text := b.tree[b.tree.follow(key)].text
	start := int(b.tree[key].start)
	switch {
	case b.tree.isCollection(b.tree.follow(key)) && strings.HasSuffix(strings.TrimRight(b.text[:start], " "), "{"):
		b.refuse(key-1, "{{ opens a mapping whose key is a mapping, which JSON cannot hold", templateRemedy)
	case b.tree.isCollection(b.tree.follow(key)):
		b.refuse(key, "this key is a mapping or a list, which JSON cannot hold", "Put the key in quotes.")
	case b.dialect == Kustomize && (b.depth == 1 || b.inTextAnnotations()):
		// kustomize reads these keys as text.
	default:
		b.refuse(key, fmt.Sprintf("the unquoted key %s is not read as a string", quote(text)), "Put the key in quotes.")
	}
}

func (b *builder) refuse(i int32, message, remedy string) {
	if b.alias == 0 && len(b.faults) <= maxProblems {
		b.faults = append(b.faults, &fault{ruleid.YAMLSyntax, message, remedy, int(b.tree[i].start), int(b.tree[i].end)})
	}
}

// quote shortens and quotes a name for a message.
func quote(name string) string {
	const longest = 80
	if len(name) > longest {
		name = strings.ToValidUTF8(name[:longest], "") + "..."
	}
	return fmt.Sprintf("%q", name)
}
