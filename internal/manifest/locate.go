package manifest

import (
	"maps"
	"slices"
	"sync"

	"github.com/slipway-lint/slipway/internal/source"
)

// keptSize is the size from which a document's tree is kept once it is asked about. A smaller one
// is parsed again in microseconds, which costs less than holding thousands of them.
const keptSize = 2048

// written is the Origin of a document: its place in a file, to parse again when asked.
type written struct {
	file       *source.Text
	start, end int
	isJSON     bool
	dialect    Dialect

	lock sync.Mutex
	kept *outline
}

func (w *written) text() string { return w.file.String()[w.start:w.end] }

func (w *written) position(start, end int) source.Position {
	return w.file.Position(w.start+start, w.start+end)
}

func (w *written) positionOf(n node) source.Position { return w.position(int(n.start), int(n.end)) }

// Locate implements Origin.
func (w *written) Locate(path Path) Place {
	w.lock.Lock()
	defer w.lock.Unlock()
	o := w.kept
	if o == nil {
		o = &outline{tree: w.parse(), dialect: w.dialect, keys: map[int32]map[string]int32{}, items: map[int32][]int32{}}
	}
	if w.end-w.start >= keptSize {
		w.kept = o
	}
	if len(o.tree) == 0 {
		return Place{Key: w.position(0, 0), Value: w.position(0, 0), Exact: len(path) == 0}
	}
	key, value, exact := o.find(path)
	place := Place{Key: w.positionOf(o.tree[key]), Exact: exact, Literal: o.tree[value].kind != aliasNode}
	place.Value = place.Key
	if n := o.tree[value]; !o.tree.isCollection(value) && n.end > n.start {
		if at := w.positionOf(n); at.Line == place.Key.Line {
			place.Value = at
		}
	}
	return place
}

// parse is known to keep to the limits, as the document has been read before.
func (w *written) parse() tree {
	room := make(tree, 0, (w.end-w.start)/32+1)
	if w.isJSON {
		t, _ := parseJSON(w.text(), room)
		return t
	}
	if p := parseOrdinary(w.text(), room); !p.declined {
		return p.tree
	}
	t, _ := parseUnusual(w.text())
	return t
}

// outline is a tree with an index of each collection that a path has passed through.
type outline struct {
	tree    tree
	dialect Dialect
	keys    map[int32]map[string]int32
	items   map[int32][]int32
}

// find returns the key and value at path or at its nearest parent. An item is its own key.
func (o *outline) find(path Path) (key, value int32, exact bool) {
	for _, segment := range path {
		parent := o.tree.follow(value)
		if segment.IsIndex {
			items := o.itemsOf(parent)
			if segment.Index < 0 || segment.Index >= len(items) {
				return key, value, false
			}
			key, value = items[segment.Index], items[segment.Index]
		} else if found, ok := o.keysOf(parent)[segment.Key]; ok {
			key, value = found, o.tree[found].next
		} else {
			return key, value, false
		}
	}
	return key, value, true
}

func (o *outline) itemsOf(sequence int32) []int32 {
	if o.items[sequence] == nil && o.tree[sequence].kind == sequenceNode {
		o.items[sequence] = slices.Collect(o.tree.items(sequence))
	}
	return o.items[sequence]
}

// keysOf returns the key that counts for each name, by the same precedence as the builder.
func (o *outline) keysOf(mapping int32) map[string]int32 {
	if keys, ok := o.keys[mapping]; ok || o.tree[mapping].kind != mappingNode {
		return keys
	}
	keys := make(map[string]int32, o.tree[mapping].link)
	o.keys[mapping] = keys
	for key, value := range o.tree.entries(mapping) {
		if !o.tree.isMergeKey(key) {
			name, _ := o.tree.keyName(key, o.dialect)
			keys[name] = key
			continue
		}
		merged := map[string]int32{}
		for _, source := range slices.Backward(o.tree.mergeSources(value)) {
			maps.Copy(merged, o.keysOf(o.tree.follow(source)))
		}
		if o.dialect == Kustomize {
			maps.Copy(merged, keys)
		}
		maps.Copy(keys, merged)
	}
	return keys
}

// listed is the Origin of an item of a List.
type listed struct {
	list  Origin
	index int
}

// Locate implements Origin.
func (l listed) Locate(path Path) Place {
	return l.list.Locate(append(NewPath("items").Index(l.index), path...))
}
