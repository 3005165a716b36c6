package edit

import (
	"encoding/json"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// document is the lines of a file from first up to end, parsed. root is nil if they do not parse.
type document struct {
	*File
	first, end int
	root       *yaml.Node
	// keys and items hold the entries of mappings and of sequences by where they start.
	keys, items map[[2]int]Entry
	// blocks are the literal block scalars, which may hold documents of their own.
	blocks     []*yaml.Node
	hasAliases bool
	// step is the width of one level of indentation.
	step int
}

// Entry is a key with its value, or an item of a list.
type Entry struct {
	doc                *document
	holder, key, value *yaml.Node
}

// KeyAt returns the entry whose key starts at a place, even within an inline patch.
func (f *File) KeyAt(line, column int) (Entry, error) {
	return f.find(line, func(d *document) Entry { return d.keys[[2]int{line, column}] })
}

// ItemAt returns the item of a list that starts at a place.
func (f *File) ItemAt(line, column int) (Entry, error) {
	return f.find(line, func(d *document) Entry { return d.items[[2]int{line, column}] })
}

// OperationAt returns the item around a place in a document that is a list, as a JSON patch is.
func (f *File) OperationAt(line, column int) (Entry, error) {
	return f.find(line, func(d *document) (found Entry) {
		if d.root == nil || len(d.root.Content) == 0 || d.root.Content[0].Kind != yaml.SequenceNode {
			return found
		}
		list := d.root.Content[0]
		for _, item := range list.Content {
			if item.Line < line || item.Line == line && item.Column <= column {
				found = Entry{d, list, nil, item}
			}
		}
		return found
	})
}

func (f *File) find(line int, pick func(*document) Entry) (Entry, error) {
	i := sort.SearchInts(f.firstLines, line+1)
	if i == 0 || i == len(f.firstLines) {
		return Entry{}, ErrLayout
	}
	for d := f.document(f.firstLines[i-1], f.firstLines[i]); d != nil; d = d.inner(line) {
		if entry := pick(d); entry.value != nil {
			return entry, nil
		}
	}
	return Entry{}, ErrLayout
}

func (f *File) document(first, end int) *document {
	if d := f.documents[first]; d != nil {
		return d
	}
	d := &document{File: f, first: first, end: end, keys: map[[2]int]Entry{}, items: map[[2]int]Entry{}}
	f.documents[first] = d
	text := f.text[f.lineStarts[first-1]:f.lineStarts[end-1]]
	// The parser counts these as line breaks too, so its places would not be ours.
	if strings.ContainsAny(strings.ReplaceAll(text, "\r\n", ""), "\r\u0085\u2028\u2029") {
		return d
	}
	if root := new(yaml.Node); yaml.Unmarshal([]byte(text), root) == nil {
		d.root = root
		d.index(root)
	}
	return d
}

// index also makes the nodes count lines as the file does.
func (d *document) index(n *yaml.Node) {
	n.Line += d.first - 1
	d.hasAliases = d.hasAliases || n.Kind == yaml.AliasNode
	if n.Style&yaml.LiteralStyle != 0 {
		d.blocks = append(d.blocks, n)
	}
	for i, child := range n.Content {
		d.index(child)
		at := [2]int{child.Line, child.Column}
		switch {
		case n.Kind == yaml.SequenceNode:
			d.items[at] = Entry{d, n, nil, child}
		case n.Kind == yaml.MappingNode && i%2 == 0:
			d.keys[at] = Entry{d, n, child, n.Content[i+1]}
		case n.Kind == yaml.MappingNode && d.step <= 0 && child.Kind == yaml.MappingNode && !isFlow(child):
			d.step = child.Content[0].Column - n.Content[i-1].Column
		}
	}
}

// inner returns the document within a block scalar that holds a line, or nil.
func (d *document) inner(line int) *document {
	for _, block := range d.blocks {
		end := min(block.Line+2+strings.Count(strings.TrimRight(block.Value, "\n"), "\n"), d.end)
		if line <= block.Line || line >= end {
			continue
		}
		first, last := line, line
		for first > block.Line+1 && !isSeparator(strings.TrimSpace(d.line(first-1))) {
			first--
		}
		for last+1 < end && !isSeparator(strings.TrimSpace(d.line(last+1))) {
			last++
		}
		return d.document(first, last+1)
	}
	return nil
}

func isFlow(n *yaml.Node) bool { return n.Style&yaml.FlowStyle != 0 }

func follow(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// Holder returns the mapping that holds the entry.
func (e Entry) Holder() Entry { return Entry{doc: e.doc, value: e.holder} }

// Key returns the entry's key.
func (e Entry) Key() string { return e.key.Value }

// Text returns the entry's value, if that is a scalar.
func (e Entry) Text() string { return e.value.Value }

// Data returns the entry's value as JSON data.
func (e Entry) Data() (manifest.Value, error) {
	var decoded, data any
	if e.value.Decode(&decoded) != nil {
		return manifest.Value{}, ErrLayout
	}
	if encoded, err := json.Marshal(decoded); err != nil || kjson.Unmarshal(encoded, &data) != nil {
		return manifest.Value{}, ErrLayout
	}
	return manifest.NewValue(data), nil
}

// Uses counts the fields that the entry stands for, which aliases can make more than one.
func (e Entry) Uses(ofValue bool) int {
	if !e.doc.hasAliases {
		return 1
	}
	counts := map[*yaml.Node]int{e.key: 1}
	if ofValue {
		counts = map[*yaml.Node]int{e.value: 1}
	}
	var count func(*yaml.Node) int
	count = func(n *yaml.Node) int {
		n = follow(n)
		if _, known := counts[n]; !known {
			counts[n] = 0
			for _, child := range n.Content {
				counts[n] += count(child)
			}
		}
		return counts[n]
	}
	return count(e.doc.root)
}

// at returns the entry at a path below e, where it is written: for an alias, at the anchor.
func (e Entry) at(path manifest.Path) (Entry, error) {
	for _, step := range path {
		parent, found := follow(e.value), false
		if !step.IsIndex {
			e, found = e.doc.lookUp(parent, step.Key)
		} else if found = parent.Kind == yaml.SequenceNode && step.Index < len(parent.Content); found {
			e = Entry{e.doc, parent, nil, parent.Content[step.Index]}
		}
		if !found {
			return Entry{}, ErrLayout
		}
	}
	return e, nil
}

func (d *document) lookUp(mapping *yaml.Node, key string) (Entry, bool) {
	for _, entry := range d.entries(mapping) {
		if entry.Key() == key {
			return entry, true
		}
	}
	for _, entry := range d.entries(mapping) {
		if entry.Key() == "<<" {
			return d.lookUp(follow(entry.value), key)
		}
	}
	return Entry{}, false
}

func (d *document) entries(mapping *yaml.Node) []Entry {
	var entries []Entry
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		entries = append(entries, Entry{d, mapping, mapping.Content[i], mapping.Content[i+1]})
	}
	return entries
}
