package manifest

import "iter"

type nodeKind uint8

const (
	// plainNode is a scalar whose spelling decides its type.
	plainNode nodeKind = iota
	stringNode
	mappingNode
	sequenceNode
	aliasNode
)

// node is one key, value or item of a document.
type node struct {
	text string
	// start and end are the offsets of its text, or of a collection's first token.
	start, end int32
	// next is the index after its last descendant, and 0 while it is open.
	next int32
	// link is the number of a collection's entries, or the index of an alias's anchor.
	link int32
	kind nodeKind
}

// tree holds a document's nodes in the order of its text, so the root is first and a value follows
// its key. Every parser fills one, and content and positions are both read from it.
type tree []node

func (t *tree) add(n node) int32 {
	n.next = int32(len(*t)) + 1
	*t = append(*t, n)
	return n.next - 1
}

func (t *tree) open(kind nodeKind, start, end int) int32 {
	*t = append(*t, node{kind: kind, start: int32(start), end: int32(end)})
	return int32(len(*t)) - 1
}

func (t tree) close(collection int32, entries int) {
	t[collection].next, t[collection].link = int32(len(t)), int32(entries)
}

func scalar(kind nodeKind, text string, start, end int) node {
	return node{kind: kind, text: text, start: int32(start), end: int32(end)}
}

// follow returns the node that i stands for.
func (t tree) follow(i int32) int32 {
	if t[i].kind == aliasNode {
		return t[i].link
	}
	return i
}

func (t tree) isCollection(i int32) bool {
	return t[i].kind == mappingNode || t[i].kind == sequenceNode
}

func (t tree) isMergeKey(i int32) bool { return t[i].kind == plainNode && t[i].text == "<<" }

func (t tree) items(sequence int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for item := sequence + 1; item < t[sequence].next && yield(item); {
			item = t[item].next
		}
	}
}

// entries yields each key and value as written.
func (t tree) entries(mapping int32) iter.Seq2[int32, int32] {
	return func(yield func(int32, int32) bool) {
		for key := mapping + 1; key < t[mapping].next && yield(key, t[key].next); {
			key = t[t[key].next].next
		}
	}
}

// mergeSources returns what the value of a merge key names, the strongest first.
func (t tree) mergeSources(value int32) []int32 {
	if t[value].kind != sequenceNode {
		return []int32{value}
	}
	var sources []int32
	for item := range t.items(value) {
		sources = append(sources, item)
	}
	return sources
}
