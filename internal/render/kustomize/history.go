package kustomize

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
)

// history is the origin of a built object. When it is first asked, it replays the object's source
// and patches, to learn which of them wrote each field.
type history struct {
	plan        *plan
	object      *manifest.Object
	marks       []mark
	mergesLists bool

	mutex  sync.Mutex
	traced *traced
	// source is the step that brought the object, and instructions are those that it met after.
	source       *step
	instructions []*step
	// patches are the strategic merge patches that were applied to it.
	patches []spot
}

// passesThrough reports whether the object was there when a step ran.
func (h *history) passesThrough(s *step) bool {
	return len(h.marks) == 0 || h.marks[0].Step >= s.layer.scope && h.marks[0].Step < s.id
}

// names returns the object's name as it was built, and as its sources write it.
func (h *history) names() []string {
	names := []string{h.object.Name()}
	for _, m := range h.marks {
		if g := h.plan.steps[m.Step].generator; g != nil {
			names = append(names, g.name)
		} else if h.plan.steps[m.Step].resource != nil {
			names = append(names, m.Identity[strings.LastIndexByte(m.Identity, '|')+1:])
		}
	}
	return names
}

// Source implements manifest.Built.
func (h *history) Source() (source.Position, string) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	_, written := h.findSource()
	return written.place().Key, cmp.Or(written.at.value.Get("metadata", "name").Text(), written.at.value.Get("name").Text(), h.object.Name())
}

func (h *history) replay() {
	if h.traced != nil {
		return
	}
	h.source, h.traced = h.findSource()
	for _, m := range h.marks {
		switch s := h.plan.steps[m.Step]; {
		case s.generator != nil:
			h.traced = h.traced.generate(s, s == h.source)
		case s.patch != nil:
			h.replayPatch(s, m.Identity)
		}
	}
	if h.source == nil {
		return
	}
	for _, s := range h.plan.steps {
		if s.claim != nil && !s.dropped && (s.variable != "" || s.layer.scope <= h.source.id && s.id > h.source.id) {
			h.instructions = append(h.instructions, s)
		}
	}
	// Vars are put in last, wherever they are declared.
	slices.SortStableFunc(h.instructions, func(a, b *step) int { return min(len(a.variable), 1) - min(len(b.variable), 1) })
}

func (h *history) replayPatch(s *step, identity string) {
	documents := s.patch.documents()
	for _, document := range documents {
		if operations := document.value.Items(); operations != nil {
			for i := range operations {
				h.traced = h.traced.operate(document.item(i), s.id)
			}
		} else if len(documents) == 1 || identityOf(document.value) == identity {
			h.patches = append(h.patches, document)
			merger{layer: s.id, byKey: h.mergesLists}.mergeObject(h.traced, document, s.patch.options)
		}
	}
}

// findSource goes by the first mark. Where that was lost, as when a generator merges into an
// object from a file, it looks for the likeliest object of the same kind.
func (h *history) findSource() (*step, *traced) {
	candidates, name := h.plan.steps, h.object.Name()
	var source *step
	at := h.plan.layers[0].top
	if len(h.marks) > 0 {
		switch first := h.plan.steps[h.marks[0].Step]; {
		case first.resource != nil:
			if object, found := first.resource.input.objects()[h.marks[0].Identity]; found {
				return first, &traced{at: object, layer: first.id}
			}
			candidates, source, at = []*step{first}, first, first.at
		case first.generator != nil:
			source, at, name = first, first.at, first.generator.name
			if candidates = candidates[first.layer.scope:first.id]; first.generator.behavior == "" || first.generator.behavior == "create" {
				candidates = nil
			}
		}
	}
	best := -1
	for _, s := range candidates {
		if s.generator != nil && s.generator.kind == h.object.Kind() && strings.Contains(name, s.generator.name) && len(s.generator.name) > best {
			source, at, best = s, s.at, len(s.generator.name)
		}
		if s.resource == nil {
			continue
		}
		for _, object := range s.resource.input.manifests().Objects {
			if object.Kind() == h.object.Kind() && strings.Contains(name, object.Name()) && len(object.Name()) > best {
				source, at, best = s, spotOf(object), len(object.Name())
			}
		}
	}
	if source == nil || source.resource == nil || best < 0 {
		return source, emptyMapping(at, 0)
	}
	return source, &traced{at: at, layer: source.id}
}

// Locate implements manifest.Origin.
func (h *history) Locate(path manifest.Path) manifest.Place {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.replay()
	value, node, nearest := h.object.Root(), h.traced, h.traced
	depth := 0
	for ; depth < len(path) && holds(value, path[depth]); depth++ {
		if node = node.child(value, path[depth]); node != nil && !node.removed {
			nearest = node
		} else {
			node = nil
		}
		value = value.At(path[depth : depth+1])
	}
	if depth == len(path) {
		return h.placeOf(path, value, node, nearest, true)
	}
	if gone := node.child(value, path[depth]); gone != nil && gone.removed {
		nearest, node = gone, gone
	}
	place := nearest.place()
	if node == nil {
		place = h.placeOf(path[:depth], value, node, nearest, false)
	}
	place.Exact = false
	return place
}

func holds(value manifest.Value, segment manifest.Segment) bool {
	if list, ok := value.Data().([]any); ok {
		return segment.IsIndex && segment.Index >= 0 && segment.Index < len(list)
	}
	_, ok := value.Map()[segment.Key]
	return ok && !segment.IsIndex
}

// placeOf places a field that the built object has. node is nil if no source or patch wrote it.
func (h *history) placeOf(path manifest.Path, value manifest.Value, node, nearest *traced, exact bool) manifest.Place {
	f := newField(h, path, value, node)
	if place, claimed := h.claimed(f, node); claimed {
		return place
	}
	if len(path) > 0 && (node == nil || exact && isFlat(value) && !path[len(path)-1].IsIndex) {
		if place, found := h.lastEntry(path, value, node); found {
			return place
		}
	}
	place := nearest.place()
	place.Exact = place.Exact && node != nil
	place.Literal = place.Literal && (node == nil || !f.changed || !f.isScalar())
	return place
}

// claimed finds the instruction that set a field: the last, unless an earlier one is surer of it.
func (h *history) claimed(f field, node *traced) (manifest.Place, bool) {
	for _, f.suspectsOnly = range []bool{true, false} {
		for _, s := range slices.Backward(h.instructions) {
			if node != nil && s.id < node.layer && s.variable == "" || f.suspectsOnly && !f.is("metadata", "name") {
				continue
			}
			if at, claims := s.claim(f); claims {
				place := at.place()
				place.Exact, place.Literal, place.Layer = true, false, s.id+1
				return place, true
			}
		}
	}
	return manifest.Place{}, false
}

// lastEntry places a small mapping, such as a selector, at the entry that was last overridden in
// it: that is what broke it. A mapping that no file holds is placed at any entry.
func (h *history) lastEntry(path manifest.Path, value manifest.Value, node *traced) (last manifest.Place, found bool) {
	for _, key := range value.Keys() {
		entryPath, entry := path.Child(key), node.child(value, manifest.Segment{Key: key})
		f := newField(h, entryPath, value.Get(key), entry)
		place, claimed := h.claimed(f, entry)
		switch {
		case node == nil && !claimed:
			place, claimed = h.lastEntry(entryPath, value.Get(key), nil)
		case node == nil:
		case claimed:
			claimed = entry != nil && f.changed || isSuspectLabel(path, key, value.Get(key).Text())
		case entry != nil && entry.layer > node.layer:
			place, claimed = entry.place(), true
		}
		if claimed && (!found || place.Layer > last.Layer) {
			last, found = place, true
		}
	}
	last.Value, last.Literal = last.Key, false
	return last, found
}

func isFlat(value manifest.Value) bool {
	for _, entry := range value.Map() {
		if !isScalar(entry) {
			return false
		}
	}
	return value.Map() != nil
}

// VersionMention is a field of a patch or a selector that names an object's API version.
type VersionMention struct {
	// Field is apiVersion, group or version, and Text what it holds.
	Field, Text string
	Place       manifest.Place
	// Parent is the place of the mapping that holds the field.
	Parent manifest.Place
}

// VersionMentioner is the Origin of a built object. What it returns must change with the object's
// apiVersion, or the patches, replacements and vars that hold it would miss the object.
type VersionMentioner interface {
	VersionMentions() []VersionMention
}

// VersionMentions implements VersionMentioner.
func (h *history) VersionMentions() []VersionMention {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.replay()
	holders := slices.Clone(h.patches)
	for _, s := range h.plan.steps {
		applied := slices.ContainsFunc(h.marks, func(m mark) bool { return m.Step == s.id })
		for _, selector := range s.selectors {
			name := selector.field("name").value.Text()
			named := selector.field("kind").value.Text() == h.object.Kind() && (name == "" || slices.Contains(h.names(), name))
			if applied || s.patch == nil && named && h.passesThrough(s) {
				holders = append(holders, selector)
			}
		}
	}
	var mentions []VersionMention
	gvk := h.object.GVK()
	for _, holder := range holders {
		for _, part := range [][2]string{{"apiVersion", h.object.APIVersion()}, {"group", gvk.Group}, {"version", gvk.Version}} {
			if at := holder.field(part[0]); at.value.Exists() && at.value.Text() == part[1] {
				mentions = append(mentions, VersionMention{part[0], part[1], at.place(), holder.place()})
			}
		}
	}
	return mentions
}
