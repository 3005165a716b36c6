package kustomize

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/slipway-lint/slipway/internal/cache"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// record is what the cache holds of an outcome, beside the contents of its objects.
type record struct {
	Marks       [][]mark
	MergesLists []bool
	HasPointers []bool
	Warnings    []manifest.Problem
	// Dropped are the steps that were left out of the build.
	Dropped   []int
	Unmatched []unmatched
}

// outcome builds the root, unless an earlier run did. A build that fails is never kept.
func (p *plan) outcome(root *layer) *outcome {
	store := p.tree.cache
	if store == nil || p.copiesSecret {
		return p.build(root)
	}
	key := p.key()
	if data, ok := store.Get(key); ok {
		if o := p.decodeOutcome(data); o != nil {
			return o
		}
	}
	o := p.build(root)
	if o.faults == 0 && !p.stopped {
		if data, ok := p.encodeOutcome(o); ok {
			store.Put(key, data)
		}
	}
	return o
}

type answer struct {
	result jobResult
	err    error
}

func (p *plan) ask(j job) (jobResult, error) {
	run := func() (a answer) {
		limits := p.limits
		limits.Time += j.extraTime
		a.result, a.err = p.job.Within(limits).Run(p.ctx, j)
		return a
	}
	if p.tree.cache != nil {
		a := run()
		return a.result, a.err
	}
	parts := [][]byte{[]byte(j.Root)}
	for _, name := range slices.Sorted(maps.Keys(j.Files)) {
		parts = append(parts, []byte(name), []byte(j.Files[name]))
	}
	a := p.answers.Get(cache.NewKey("job", parts...), run)
	return a.result, a.err
}

// key covers all that the library would be given.
func (p *plan) key() cache.Key {
	var parts [][]byte
	for _, in := range p.inputs {
		parts = append(parts, []byte(in.name), in.digest[:])
	}
	for _, l := range p.layers {
		text := l.text(func(*step) bool { return true }, func(s *step) {
			if s.resource != nil {
				parts = append(parts, s.resource.input.digest[:])
			} else if s.patch != nil {
				parts = append(parts, []byte(s.patch.text))
			}
		})
		parts = append(parts, []byte(text))
	}
	return cache.NewKey("kustomize", parts...)
}

func (p *plan) encodeOutcome(o *outcome) ([]byte, bool) {
	r := record{Warnings: o.warnings, Unmatched: o.unmatched}
	contents := []any{}
	for _, object := range o.objects {
		content, hasPointers, ok := p.withPointers(object.content)
		// A warning may quote a value.
		if !ok || hasPointers && len(o.warnings) > 0 {
			return nil, false
		}
		contents, r.HasPointers = append(contents, content), append(r.HasPointers, hasPointers)
		r.Marks, r.MergesLists = append(r.Marks, object.marks), append(r.MergesLists, object.mergesLists)
	}
	for _, s := range p.steps {
		if s.dropped {
			r.Dropped = append(r.Dropped, s.id)
		}
	}
	return cache.Encode(map[string]any{"record": jsonText(r), "contents": contents}), true
}

func (p *plan) decodeOutcome(data []byte) *outcome {
	decoded, ok := cache.Decode(data)
	entry := manifest.NewValue(decoded)
	contents := entry.Get("contents").Items()
	var r record
	if !ok || json.Unmarshal([]byte(entry.Get("record").Text()), &r) != nil || len(r.Marks) != len(contents) || len(r.HasPointers) != len(contents) {
		return nil
	}
	o := &outcome{warnings: r.Warnings, unmatched: r.Unmatched}
	for i, stored := range contents {
		content := stored.Map()
		if r.HasPointers[i] {
			if content, ok = p.withoutPointers(content); !ok {
				return nil
			}
		}
		o.objects = append(o.objects, rendered{content, r.Marks[i], r.MergesLists[i]})
	}
	for _, id := range r.Dropped {
		p.drop(p.steps[id])
	}
	return o
}
