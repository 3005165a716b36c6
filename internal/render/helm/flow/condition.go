package flow

import (
	"slices"
	"text/template/parse"
)

// Test is the sort of a condition.
type Test int

// The tests. Nothing is known of an Unknown one.
const (
	Unknown Test = iota
	IsSet
	HasKey
	Equals
	Not
	All
	Any
)

// Condition is what must hold of the values.
type Condition struct {
	Test Test
	// Key is the subject of IsSet, HasKey and Equals, and Literal what Equals compares it with.
	Key     *Key
	Literal any
	Parts   []*Condition
}

// Branch is a part of a template, and all that must hold for it to run.
type Branch struct {
	File       string
	Conditions []*Condition
}

// maxWaysIn is how often a branch of a helper is listed, each time for another caller.
const maxWaysIn = 3

func not(c *Condition) *Condition { return &Condition{Test: Not, Parts: []*Condition{c}} }

func truthOf(truth *Condition) value { return value{isOpaque: true, truth: truth} }

// only returns the one key that a value is, if it is not a default.
func (v value) only() *Key {
	if len(v.keys) == 1 {
		return v.keys[0]
	}
	return nil
}

// condition returns when a value counts as true.
func (v value) condition() *Condition {
	switch key := v.only(); {
	case v.truth != nil:
		return v.truth
	case key != nil:
		return &Condition{Test: IsSet, Key: key}
	}
	return &Condition{}
}

func (a *Analysis) test(v value) *Condition {
	for _, key := range v.keys {
		key.IsTested = true
	}
	return v.condition()
}

func (a *Analysis) combine(test Test, values []value) *Condition {
	combined := &Condition{Test: test}
	for _, v := range values {
		combined.Parts = append(combined.Parts, a.test(v))
	}
	return combined
}

// equality returns when the first value equals one of the others.
func equality(values []value) *Condition {
	either := &Condition{Test: Any}
	for _, other := range values[1:] {
		subject, literal := values[0], other.literal
		if literal == nil {
			subject, literal = other, values[0].literal
		}
		key := subject.only()
		if key == nil && len(subject.sources) == 1 {
			key = subject.sources[0]
		}
		switch {
		case key == nil || literal == nil:
			either.Parts = append(either.Parts, &Condition{})
		case literal == "":
			either.Parts = append(either.Parts, not(&Condition{Test: IsSet, Key: key}))
		default:
			either.Parts = append(either.Parts, &Condition{Test: Equals, Key: key, Literal: literal})
		}
	}
	return either
}

// under runs a part of a template that hangs on a condition.
func (a *Analysis) under(c *Condition, part parse.Node, run func()) {
	if !a.InDetail {
		run()
		return
	}
	a.conditions = append(a.conditions, c)
	a.noteBranch(part)
	run()
	a.conditions = a.conditions[:len(a.conditions)-1]
}

func (a *Analysis) noteBranch(part parse.Node) {
	if a.waysIn[part]++; a.waysIn[part] <= maxWaysIn && !a.isEmbedded {
		a.Branches = append(a.Branches, Branch{a.file, slices.Clone(a.conditions)})
	}
}
