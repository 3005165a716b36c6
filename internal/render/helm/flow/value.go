package flow

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

const (
	// hole stands for the part of a text that is not known.
	hole = "\x00"
	// maxChoices bounds each of the lists in a value.
	maxChoices = 32
	// maxNesting bounds the tables and lists that templates build in each other.
	maxNesting = 12
)

// value is all that an expression may be. The zero value is nil.
type value struct {
	keys   []*Key
	tables []*table
	lists  []*list
	texts  []string
	// isOpaque is true when it may be something else, through which no value can be reached.
	isOpaque bool
	// sources are the values that went into such a thing.
	sources []*Key
	// truth is set where the value is true under another condition than that of its one key.
	truth *Condition
	// literal is the string, number or boolean that it is written as.
	literal any
}

// table is a mapping that a template built, or the context that Helm gives it.
type table struct {
	fields map[string]value
	// rest is under the keys that are computed.
	rest value
}

// list is one that a template built. If it is exact, the items are these and in this order.
type list struct {
	items   []value
	isExact bool
}

var opaque = value{isOpaque: true}

func ofText(text string) value { return value{texts: []string{text}, literal: text} }

func ofTable(fields map[string]value) value { return value{tables: []*table{{fields: fields}}} }

func ofList(isExact bool, items ...value) value { return value{lists: []*list{{items, isExact}}} }

func joined[T comparable](a, b []T) []T {
	if len(a) == 0 {
		return b
	}
	for _, each := range b {
		if !slices.Contains(a, each) {
			a = append(slices.Clip(a), each)
		}
	}
	return a
}

// union returns what may be any of the values.
func (a *Analysis) union(values ...value) (all value) {
	if len(values) == 1 {
		return values[0]
	}
	for _, v := range values {
		all.keys, all.tables, all.lists = joined(all.keys, v.keys), joined(all.tables, v.tables), joined(all.lists, v.lists)
		all.texts, all.sources, all.isOpaque = joined(all.texts, v.texts), joined(all.sources, v.sources), all.isOpaque || v.isOpaque
		if len(all.texts) > maxChoices {
			all.texts, all.isOpaque = nil, true
		}
		if max(len(all.keys), len(all.tables), len(all.lists)) > 8*maxChoices {
			all = a.consume(all)
		}
		all.sources = all.sources[:min(len(all.sources), maxChoices)]
	}
	return all
}

// consume notes that all in the values may be read, and returns what is made of them.
func (a *Analysis) consume(values ...value) value {
	made := opaque
	var visit func(v value)
	seen := map[any]bool{}
	visit = func(v value) {
		a.steps++
		for _, key := range v.keys {
			a.takeWhole(key)
		}
		if len(made.sources) < maxChoices {
			made.sources = joined(joined(made.sources, v.keys), v.sources)
		}
		for _, t := range v.tables {
			if !seen[t] {
				seen[t] = true
				for _, name := range slices.Sorted(maps.Keys(t.fields)) {
					visit(t.fields[name])
				}
				visit(t.rest)
			}
		}
		for _, l := range v.lists {
			if !seen[l] {
				seen[l] = true
				for _, item := range l.items {
					visit(item)
				}
			}
		}
	}
	for _, v := range values {
		visit(v)
	}
	return made
}

// names returns the texts that a value may be, if all are known.
func (v value) names() ([]string, bool) {
	isKnown := len(v.texts) > 0 && !v.isOpaque && len(v.keys) == 0
	return v.texts, isKnown && !slices.ContainsFunc(v.texts, func(text string) bool { return strings.Contains(text, hole) })
}

// patterns returns the texts that a value may be, with holes.
func (v value) patterns() []string {
	if v.isOpaque || len(v.keys) > 0 || len(v.texts) == 0 {
		return append(slices.Clip(v.texts), hole)
	}
	return v.texts
}

func fitsPattern(pattern, text string) bool {
	parts := strings.Split(pattern, hole)
	if len(parts) == 1 {
		return pattern == text
	}
	rest, fits := strings.CutPrefix(text, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		_, after, found := strings.Cut(rest, part)
		rest, fits = after, fits && found
	}
	return fits && strings.HasSuffix(rest, parts[len(parts)-1])
}

func (a *Analysis) field(v value, name string) value {
	var found []value
	for _, key := range v.keys {
		switch name {
		case "AsMap":
			found = append(found, value{keys: []*Key{key}})
		case "YAML", "Table", "PathValue":
			found = append(found, a.consume(value{keys: []*Key{key}}))
		default:
			found = append(found, value{keys: []*Key{a.Read(key, name)}})
		}
	}
	for _, t := range v.tables {
		if found = append(found, t.fields[name]); !t.rest.isNil() {
			found = append(found, t.rest)
		}
	}
	if v.isOpaque {
		found = append(found, value{isOpaque: true, sources: v.sources})
	}
	return a.union(found...)
}

func (v value) isNil() bool {
	return !v.isOpaque && len(v.keys)+len(v.tables)+len(v.lists)+len(v.texts) == 0
}

// each returns any item or entry.
func (a *Analysis) each(v value) value {
	found := []value{{isOpaque: v.isOpaque, sources: v.sources}}
	for _, key := range v.keys {
		found = append(found, value{keys: []*Key{a.readEach(key)}})
	}
	for _, t := range v.tables {
		for _, name := range slices.Sorted(maps.Keys(t.fields)) {
			found = append(found, t.fields[name])
		}
		found = append(found, t.rest)
	}
	for _, l := range v.lists {
		found = append(found, l.items...)
	}
	return a.union(found...)
}

// index returns the entry or item at a key.
func (a *Analysis) index(v, key value) value {
	if at, isNumber := key.literal.(int64); isNumber && len(v.lists) == 1 && len(v.keys) == 0 && !v.isOpaque {
		if l := v.lists[0]; l.isExact && at >= 0 && at < int64(len(l.items)) {
			return l.items[at]
		}
	}
	names, isKnown := key.names()
	if !isKnown {
		a.consume(key)
		return a.each(v)
	}
	var found []value
	for _, name := range names {
		found = append(found, a.field(v, name))
	}
	return a.union(found...)
}

// describe writes what tells one argument of a helper from another. It gives up on one that nests too deep.
func (a *Analysis) describe(out *strings.Builder, v value, depth int) {
	if a.steps++; depth > maxNesting || a.isSpent() {
		a.consume(v)
		return
	}
	for _, key := range v.keys {
		out.WriteString(strconv.Itoa(key.id) + ",")
	}
	for _, text := range v.texts {
		out.WriteString(strconv.Quote(text))
	}
	for _, t := range v.tables {
		if id, isContext := a.contexts[t]; isContext {
			out.WriteString("$" + strconv.Itoa(id))
			continue
		}
		out.WriteByte('{')
		for _, name := range slices.Sorted(maps.Keys(t.fields)) {
			out.WriteString(name + ":")
			a.describe(out, t.fields[name], depth+1)
		}
		a.describe(out, t.rest, depth+1)
		out.WriteByte('}')
	}
	for _, l := range v.lists {
		out.WriteByte('[')
		for _, item := range l.items {
			a.describe(out, item, depth+1)
		}
		out.WriteByte(']')
	}
	if v.isOpaque {
		out.WriteByte('?')
	}
	out.WriteByte(';')
}
