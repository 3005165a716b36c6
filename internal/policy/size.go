package policy

import (
	"math"
	"strconv"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

const (
	// valueBytes is about what OPA allocates for a value, beside its text.
	valueBytes = 64
	// bytesPerStep is about how many can be read or copied in the time of a step.
	bytesPerStep = 512

	everyLevel = math.MaxInt
)

// size is that of some values, down to a level. A value that is shared counts each time that it occurs.
type size struct {
	// bytes leaves out the text of the lowest level's values, since a collection only points to them.
	bytes float64
	// hashed is that text, which a new collection reads.
	hashed float64
	// digits are those of the long numbers, whose arithmetic takes time by their square.
	digits float64
	depth  int
}

func (s size) steps() float64 {
	return (s.bytes+s.hashed)/bytesPerStep + s.digits*s.digits/bytesPerStep
}

// measure gives up once the values are more than the evaluation has room for.
func (m *meter) measure(levels int, terms ...*ast.Term) size {
	r := ruler{levels: levels, most: m.room()}
	for _, term := range terms {
		r.add(term, 0)
	}
	return r.size
}

type ruler struct {
	size
	levels int
	most   float64
}

// add reports whether it is time to give up.
func (r *ruler) add(term *ast.Term, level int) bool {
	r.bytes, r.depth = r.bytes+valueBytes, max(r.depth, level)
	switch value := term.Value.(type) {
	case ast.String:
		r.addText(float64(len(value)), level)
	case ast.Number:
		const longNumber = 40
		digits := digitsOf(value)
		if r.addText(digits, level); digits > longNumber {
			r.digits += digits
		}
	case *ast.Array, ast.Set, ast.Object:
		if level < r.levels {
			r.addMembers(value, level+1)
		}
	}
	return r.bytes > r.most
}

func (r *ruler) addText(length float64, level int) {
	if level == r.levels {
		r.hashed += length
	} else {
		r.bytes += length
	}
}

func (r *ruler) addMembers(collection ast.Value, level int) {
	switch collection := collection.(type) {
	case *ast.Array:
		collection.Until(func(item *ast.Term) bool { return r.add(item, level) })
	case ast.Set:
		for _, item := range collection.Slice() {
			if r.add(item, level) {
				return
			}
		}
	case ast.Object:
		keys := collection.KeysIterator()
		for key, more := keys.Next(); more; key, more = keys.Next() {
			if r.add(key, level) || r.add(collection.Get(key), level) {
				return
			}
		}
	}
}

// digitsOf returns the length of a number once its exponent is written out.
func digitsOf(number ast.Number) float64 {
	digits := float64(len(number))
	if at := strings.IndexAny(string(number), "eE"); at >= 0 {
		exponent, _ := strconv.ParseFloat(string(number[at+1:]), 64)
		digits += math.Abs(exponent)
	}
	return digits
}

// widthOf returns how many members a collection has, and 1 for any other value.
func widthOf(term *ast.Term) float64 {
	if collection, ok := term.Value.(interface{ Len() int }); ok {
		return float64(collection.Len())
	}
	return 1
}

// textOf returns a string's text, and nothing for another value, which OPA's function will refuse.
func textOf(term *ast.Term) string {
	text, _ := term.Value.(ast.String)
	return string(text)
}

func lengthOf(term *ast.Term) float64 { return float64(len(textOf(term))) }

// membersOf returns those of an array or a set.
func membersOf(term *ast.Term) []*ast.Term {
	var members []*ast.Term
	if term == nil {
		return nil
	}
	if collection, ok := term.Value.(interface{ Foreach(func(*ast.Term)) }); ok {
		collection.Foreach(func(member *ast.Term) { members = append(members, member) })
	}
	return members
}
