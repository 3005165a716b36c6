package manifest

import (
	"slices"
	"strconv"
	"strings"
)

// Segment is one step of a Path: a key, or a place in a list.
type Segment struct {
	Key     string
	Index   int
	IsIndex bool
	// InMap marks a key that the user chose, such as a label's, which the server writes in brackets.
	InMap bool
}

// Path leads from the top of an object to one of its fields. The empty path is the whole object.
type Path []Segment

// NewPath returns the path through the named fields.
func NewPath(fields ...string) Path { return Path(nil).Child(fields...) }

// Child returns the path to fields below p.
func (p Path) Child(fields ...string) Path {
	child := append(make(Path, 0, len(p)+len(fields)), p...)
	for _, field := range fields {
		child = append(child, Segment{Key: field})
	}
	return child
}

// Index returns the path to an item of the list at p.
func (p Path) Index(i int) Path { return append(slices.Clip(p), Segment{Index: i, IsIndex: true}) }

// Key returns the path to an entry of the map at p.
func (p Path) Key(key string) Path { return append(slices.Clip(p), Segment{Key: key, InMap: true}) }

// HasPrefix reports whether p is prefix or lies below it.
func (p Path) HasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && slices.EqualFunc(p[:len(prefix)], prefix, func(a, b Segment) bool {
		return a.IsIndex == b.IsIndex && a.Index == b.Index && a.Key == b.Key
	})
}

// String writes the path as the API server does: spec.containers[0].image, data[key].
func (p Path) String() string {
	var text strings.Builder
	for i, segment := range p {
		switch {
		case segment.IsIndex:
			text.WriteString("[" + strconv.Itoa(segment.Index) + "]")
		case segment.InMap:
			text.WriteString("[" + segment.Key + "]")
		case i > 0:
			text.WriteString("." + segment.Key)
		default:
			text.WriteString(segment.Key)
		}
	}
	return text.String()
}
