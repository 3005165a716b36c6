package fix

import (
	"fmt"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// identity tells a built object from the others, before and after an edit. One with only a bundle
// stands for the whole of it.
type identity struct {
	bundle, kind, namespace, name string
	// twin counts the earlier objects of the bundle that have all that in common with it.
	twin int
}

func (id identity) String() string { return fmt.Sprintf("%s %q", id.kind, id.name) }

func nameOf(bundle string, object *manifest.Object) identity {
	return identity{bundle: bundle, kind: object.Kind(), namespace: object.Namespace(), name: object.Name()}
}

// census holds the built objects of a tree.
type census struct {
	// order has them as the bundles do.
	order   []identity
	objects map[identity]*manifest.Object
	twins   map[*manifest.Object]int
	sizes   map[string]int
}

func newCensus(loaded *bundle.Tree) *census {
	c := &census{objects: map[identity]*manifest.Object{}, twins: map[*manifest.Object]int{}, sizes: map[string]int{}}
	for _, b := range loaded.Bundles {
		seen := map[identity]int{}
		for _, object := range b.Objects {
			name := nameOf(b.Name, object)
			id := name
			if id.twin = seen[name]; id.twin > 0 {
				c.twins[object] = id.twin
			}
			seen[name]++
			c.order, c.objects[id] = append(c.order, id), object
		}
		c.sizes[b.Name] = len(b.Objects)
	}
	return c
}

// subjectOf returns the object that a finding is about, or else its bundle.
func (c *census) subjectOf(f finding.Finding) identity {
	if f.Object == nil {
		return identity{bundle: f.Bundles[0]}
	}
	id := nameOf(f.Bundles[0], f.Object)
	id.twin = c.twins[f.Object]
	return id
}
