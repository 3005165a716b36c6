package expand

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/helm/flow"
)

// maxScalars bounds the values that one action is compared with.
const maxScalars = 200

// Scalar is a value that an action put into a line.
type Scalar struct {
	// Value is where it was given.
	Value  Line
	Text   string
	IsText bool
}

// candidate is a value that can flow to an action.
type candidate struct {
	text   string
	locate func() (Scalar, bool)
}

// scalarTracer tells which values an action printed: those that can flow to it, and stand in its output.
type scalarTracer struct {
	run        *run
	values     manifest.Value
	sources    map[parse.Node][]*flow.Key
	candidates map[parse.Node][]candidate
}

func newScalarTracer(r *run, values map[string]any, analysis *flow.Analysis) *scalarTracer {
	return &scalarTracer{r, manifest.NewValue(values), analysis.Sources, map[parse.Node][]candidate{}}
}

func (s *scalarTracer) printedBy(action parse.Node, text string) (found []Scalar) {
	if _, isKnown := s.candidates[action]; !isKnown {
		s.candidates[action] = s.candidatesOf(action)
	}
	for _, c := range s.candidates[action] {
		if !strings.Contains(text, c.text) || slices.ContainsFunc(found, func(longer Scalar) bool { return strings.Contains(longer.Text, c.text) }) {
			continue
		}
		if scalar, isWritten := c.locate(); isWritten {
			found = append(found, scalar)
		}
	}
	return found
}

// candidatesOf puts the longest first.
func (s *scalarTracer) candidatesOf(action parse.Node) (all []candidate) {
	var add func(value manifest.Value)
	add = func(value manifest.Value) {
		switch data := value.Data(); {
		case len(all) == maxScalars || data == nil || data == "":
		case isScalar(data):
			text := fmt.Sprint(data)
			all = append(all, candidate{text, sync.OnceValues(func() (Scalar, bool) {
				line, isWritten := s.run.locateValue(value.Path(), data)
				return Scalar{line, text, value.Text() != ""}, isWritten
			})})
		default:
			for _, child := range childrenOf(value) {
				add(child)
			}
		}
	}
	for _, key := range s.sources[action] {
		for _, value := range valuesAt(s.values, key) {
			add(value)
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return len(b.text) - len(a.text) })
	return all
}

func childrenOf(value manifest.Value) []manifest.Value {
	children := value.Items()
	for _, name := range value.Keys() {
		children = append(children, value.Get(name))
	}
	return children
}

// valuesAt returns what a key stands for.
func valuesAt(top manifest.Value, key *flow.Key) (found []manifest.Value) {
	if key.Parent == nil {
		return []manifest.Value{top}
	}
	for _, parent := range valuesAt(top, key.Parent) {
		if key.Parent.Each == key {
			found = append(found, childrenOf(parent)...)
		} else {
			found = append(found, parent.Get(key.Name))
		}
	}
	return found
}
