package kustomize

import (
	"reflect"
	"slices"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// traced is a value that knows who wrote it. Its parts are made when they are first needed.
type traced struct {
	at spot
	// layer is the step that wrote it.
	layer int
	// locate overrides at, for a value that is not written as a plain field.
	locate func() manifest.Place
	// removed is true for a field that a patch took out. opaque is true when at does not hold the value.
	removed, opaque bool

	opened bool
	fields map[string]*traced
	items  []*traced
}

func emptyMapping(at spot, layer int) *traced {
	t := indirect(at.place, layer)
	t.opened, t.fields = true, map[string]*traced{}
	return t
}

// indirect returns a value that comes of some text without being that text.
func indirect(locate func() manifest.Place, layer int) *traced {
	return &traced{layer: layer, opaque: true, locate: func() manifest.Place {
		place := locate()
		place.Literal = false
		return place
	}}
}

func (t *traced) data() any { return t.at.value.Data() }

func (t *traced) place() manifest.Place {
	locate := t.at.place
	if t.locate != nil {
		locate = t.locate
	}
	place := locate()
	place.Layer = t.layer + 1
	return place
}

func (t *traced) open() *traced {
	if t.opened {
		return t
	}
	t.opened = true
	if mapping := t.at.value.Map(); mapping != nil {
		t.fields = make(map[string]*traced, len(mapping))
		for key := range mapping {
			t.fields[key] = &traced{at: t.at.key(key), layer: t.layer}
		}
	}
	for _, item := range t.at.value.Items() {
		t.items = append(t.items, &traced{at: spot{t.at.origin, item}, layer: t.layer})
	}
	return t
}

// mapping returns the mapping at a key, which is made if a transformer must have made it.
func (t *traced) mapping(key string, at spot, layer int) *traced {
	if t.open().fields == nil {
		t.fields = map[string]*traced{}
	}
	if child := t.fields[key]; child == nil || child.removed || child.open().fields == nil {
		t.fields[key] = emptyMapping(at, layer)
	}
	return t.fields[key]
}

func (t *traced) scalar(key string) any {
	if child := t.open().fields[key]; child != nil && isScalar(child.data()) {
		return child.data()
	}
	return nil
}

// child returns the part of t that became a part of the built value, or nil.
func (t *traced) child(built manifest.Value, segment manifest.Segment) *traced {
	if t == nil {
		return nil
	}
	if !segment.IsIndex {
		return t.open().fields[segment.Key]
	}
	list, _ := built.Data().([]any)
	if segment.Index < 0 || segment.Index >= len(list) {
		return nil
	}
	// The replay may order a list in another way than the library did, so an item is known by what it holds.
	items, item := t.open().items, list[segment.Index]
	inPlace := len(items) == len(list)
	if inPlace && items[segment.Index].resembles(item) {
		return items[segment.Index]
	}
	if i := slices.IndexFunc(items, func(other *traced) bool { return other.resembles(item) }); i >= 0 {
		if !inPlace || !items[i].resembles(list[i]) {
			return items[i]
		}
	}
	if inPlace {
		return items[segment.Index]
	}
	return nil
}

func (t *traced) resembles(item any) bool {
	mapping, _ := item.(map[string]any)
	for _, key := range []string{"mountPath", "devicePath", "containerPort", "port", "name", "ip", "topologyKey"} {
		if value, ok := mapping[key]; ok && isScalar(value) {
			return t.scalar(key) == value
		}
	}
	return reflect.DeepEqual(t.data(), item)
}

// generate replays a generator, which made the object or else merged into it or replaced it.
func (t *traced) generate(s *step, made bool) *traced {
	g := s.generator
	metadata := t.mapping("metadata", s.at, s.id)
	if made {
		t.layer = s.id
		for _, key := range []string{"name", "namespace"} {
			at := s.at.field(key)
			if !at.value.Exists() {
				at = s.at.field("metadata").field(key)
			}
			if at.value.Exists() {
				metadata.fields[key] = indirect(at.place, s.id)
				metadata.fields[key].at, metadata.fields[key].opaque = at, false
			}
		}
		t.fields["apiVersion"], t.fields["kind"] = indirect(s.at.place, s.id), indirect(s.at.place, s.id)
	}
	for _, options := range []spot{g.shared, s.at.field("options")} {
		for _, kind := range []string{"labels", "annotations"} {
			pairs := options.field(kind)
			for key := range pairs.value.Map() {
				metadata.mapping(kind, pairs, s.id).fields[key] = indirect(pairs.key(key).place, s.id)
			}
		}
		if at := options.field("immutable"); at.value.Exists() {
			t.fields["immutable"] = indirect(at.place, s.id)
		}
	}
	if t.fields["type"] = indirect(s.at.place, s.id); s.at.field("type").value.Exists() {
		t.fields["type"] = indirect(s.at.field("type").place, s.id)
	}
	for _, field := range []string{"data", "binaryData"} {
		if g.behavior != "merge" {
			delete(t.fields, field)
		}
		data := t.mapping(field, s.at, s.id)
		for key, place := range g.places() {
			data.fields[key] = indirect(place, s.id)
		}
	}
	return t
}
