package lsp

import (
	"context"
	"iter"
	"slices"

	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/lsp/cursor"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
)

// mostTraced bounds the fields that are traced to their source for one request.
const mostTraced = 50_000

// field is one of a rendered object. It need not exist.
type field struct {
	*rehearsal.Step
	manifest.Value
}

// spot is a cursor in an open document of a view.
type spot struct {
	*cursor.Cursor
	view    *view
	open    *document
	readers []*rehearsal.Run
}

// spotAt returns nil where there is no key or scalar.
func (v *view) spotAt(open *document, offset int) *spot {
	at := cursor.At(open.content, offset)
	if at == nil {
		return nil
	}
	return &spot{Cursor: at, view: v, open: open, readers: v.readersOf(open)}
}

func (s *spot) steps() iter.Seq[*rehearsal.Step] {
	return func(yield func(*rehearsal.Step) bool) {
		for _, run := range s.readers {
			for _, step := range run.Steps {
				if !yield(step) {
					return
				}
			}
		}
	}
}

// defines reports whether the cursor's document is the manifest that an object starts from.
func (s *spot) defines(object *manifest.Object) bool {
	if s.Outer != nil || object.Kind() != s.Document.Get("kind").Text() {
		return false
	}
	at, _ := object.Source()
	return s.view.is(at.File, s.open) && s.FirstLine <= at.Line && at.Line <= s.LastLine
}

// fields returns what the text at the cursor is rendered to, once for each object.
func (s *spot) fields(ctx context.Context) []field {
	for step := range s.steps() {
		if s.defines(step.Object) {
			return []field{{step, follow(s.Document, s.Field(), step.Object)}}
		}
	}
	// A patch sets a field of its own name, and an instruction such as newTag any.
	budget := mostTraced
	for _, key := range []string{s.Key(), ""} {
		for _, run := range s.readers {
			if found := s.fieldsSetIn(ctx, run, key, &budget); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

func (s *spot) fieldsSetIn(ctx context.Context, run *rehearsal.Run, key string, budget *int) (found []field) {
	line, column := s.open.placeAt(s.Offset)
	for _, step := range run.Steps {
		if ctx.Err() != nil || cluster.IsDefinition(step.Object) || s.Outer != nil && run.Bundle.Sync != nil && step.Object == run.Bundle.Sync.Declaration {
			continue
		}
		nearest, best := -1, manifest.Value{}
		visitFields(step.Object.Root(), "", func(value manifest.Value, lastKey string) {
			if *budget <= 0 || key != "" && key != lastKey {
				return
			}
			*budget--
			// Of the fields on one line, the last to start before the cursor holds it. A list item starts where its first field does.
			if at := step.Object.Locate(value.Path()); at.Exact && at.Key.Line == line && s.view.is(at.Key.File, s.open) && at.Key.Column <= column && at.Key.Column >= nearest {
				nearest, best = at.Key.Column, value
			}
		})
		if nearest >= 0 && (s.Outer == nil || best.Text() != s.Outer.Text) {
			found = append(found, field{step, best})
		}
	}
	return found
}

func visitFields(value manifest.Value, lastKey string, visit func(value manifest.Value, lastKey string)) {
	if lastKey != "" {
		visit(value, lastKey)
	}
	for _, key := range value.Keys() {
		visitFields(value.Get(key), key, visit)
	}
	for _, item := range value.Items() {
		visitFields(item, lastKey, visit)
	}
}

// follow takes a path of one document in an object, whose lists may hold their named items elsewhere.
func follow(document manifest.Value, path manifest.Path, object *manifest.Object) manifest.Value {
	value := object.Root()
	for _, segment := range path {
		if document = document.At(manifest.Path{segment}); segment.IsIndex {
			name := document.Get("name").Text()
			if at := slices.IndexFunc(value.Items(), func(item manifest.Value) bool { return item.Get("name").Text() == name }); name != "" && at >= 0 {
				segment.Index = at
			} else if name != "" && len(value.Items()) > segment.Index && isNamedApart(path) {
				segment.Index = len(value.Items())
			}
		}
		value = value.At(manifest.Path{segment})
	}
	return value
}

// isNamedApart is true below the lists whose items no overlay renames, so that another name is another item.
func isNamedApart(path manifest.Path) bool {
	return slices.ContainsFunc(path, func(s manifest.Segment) bool {
		return s.Key == "containers" || s.Key == "initContainers" || s.Key == "volumes"
	})
}

// everywhere returns a field as each bundle has it that renders the same manifest.
func (v *view) everywhere(f field) (all []field) {
	origin, _ := f.Object.Source()
	for _, run := range v.runs() {
		if run != f.Run && !slices.Contains(run.Bundle.Inputs, origin.File) {
			continue
		}
		var twin *rehearsal.Step
		for _, step := range run.Steps {
			if step.Item.Kind != f.Item.Kind || step.Object.Base != f.Object.Base && step.Object.Base != "" && f.Object.Base != "" {
				continue
			}
			// A template may make several objects of one text.
			if at, _ := step.Object.Source(); at == origin && (twin == nil || step.Item.Name == f.Item.Name) {
				twin = step
			}
		}
		if twin != nil {
			all = append(all, field{twin, follow(f.Object.Root(), f.Path(), twin.Object)})
		}
	}
	return all
}
