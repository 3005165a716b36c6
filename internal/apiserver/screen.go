package apiserver

import (
	"maps"
	"slices"
	"sync"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// usualDepth is room enough for most paths.
const usualDepth = 32

// edit is what screening does to a value.
type edit int

const (
	kept edit = iota
	changed
	removed
)

// screener holds an object against its shape, as strict decoding does. It returns what is left
// when all that is at fault is taken out, so that the rest can be validated in the same run.
// It copies only the mappings and lists that change.
type screener struct {
	*trial
	at manifest.Path
}

func (t *trial) screen(content map[string]any) map[string]any {
	room := pathRooms.Get().(*[usualDepth]manifest.Segment)
	defer pathRooms.Put(room)
	s := screener{trial: t, at: room[:0]}
	screened, _ := s.mapping(content, t.kind.shape)
	return screened
}

var pathRooms = sync.Pool{New: func() any { return new([usualDepth]manifest.Segment) }}

func (s *screener) here() manifest.Path { return slices.Clone(s.at) }

func (s *screener) visit(step manifest.Segment, value any, expected *shape) (any, edit) {
	s.at = append(s.at, step)
	value, change := s.value(value, expected)
	s.at = s.at[:len(s.at)-1]
	return value, change
}

func (s *screener) value(value any, expected *shape) (any, edit) {
	if expected != nil && expected.form == anyForm {
		expected = nil
	}
	switch typed := value.(type) {
	case nil:
		return nil, kept
	case map[string]any:
		if expected == nil || expected.form == objectForm {
			return s.mapping(typed, expected)
		}
	case []any:
		if expected == nil || expected.form == listForm {
			if list, change := s.list(typed, expected); change != kept {
				return list, change
			}
			return value, kept
		}
		if expected.takesList && s.request.Mode != ServerSide && !slices.ContainsFunc(typed, func(item any) bool { return !isScalar(item) }) {
			s.addUnlessUnknown(fault{
				rule: ruleid.WrongType, outcome: doubtful, path: s.here(), remedy: typeRemedy(value, stringForm),
				problem: nameOf(s.at) + " must be a string, not a list, though the server's check of its format overlooks that",
			})
			return value, kept
		}
	}
	if expected == nil {
		return value, kept
	}
	if cut, ok := s.wrapped(value, expected); ok {
		return cut, changed
	}
	if s.scalar(value, expected) {
		return value, kept
	}
	s.unknown = append(s.unknown, unknownValue{path: s.here(), steers: true})
	return nil, removed
}

func (s *screener) mapping(mapping map[string]any, expected *shape) (map[string]any, edit) {
	result, overall := mapping, kept
	for key, value := range mapping {
		value, change := s.entry(mapping, key, value, expected)
		if change == kept {
			continue
		}
		if overall == kept {
			result, overall = maps.Clone(mapping), changed
		}
		if result[key] = value; change == removed {
			delete(result, key)
		}
	}
	if expected != nil && s.checksRequired {
		s.required(mapping, expected)
	}
	return result, overall
}

func (s *screener) entry(mapping map[string]any, key string, value any, expected *shape) (any, edit) {
	if value == nil && s.request.Mode == ClientSide && !s.keepsNulls {
		return nil, removed
	}
	step := manifest.Segment{Key: key}
	if expected == nil {
		return s.visit(step, value, nil)
	}
	field := expected.fields[key]
	switch {
	case field != nil:
		value, change := s.visit(step, value, field.shape())
		if field.gate != nil && change != removed && field.gate.guards(s.kind, s.at, value) {
			s.add(ignoredField(s.here().Child(key), field.gate, s.kind.release))
			if field.gate.name == "ImageVolume" {
				s.dropVolume(s.here())
			}
			return nil, removed
		}
		return value, change
	case expected.element != nil:
		step.InMap = true
		return s.visit(step, value, expected.element.shape())
	case expected.keepsUnknown:
		return s.visit(step, value, nil)
	case s.request.Mode == ServerSide && expected.definition == "CustomResourceSubresourceStatus":
		// Server-side apply takes a built-in type without fields for one that may hold any.
		return nil, removed
	}
	s.unknownField(s.here(), key, mapping, expected)
	return nil, removed
}

// list keeps every item in its place, so that the server's paths fit what was written.
func (s *screener) list(list []any, expected *shape) ([]any, edit) {
	result, overall, item := list, kept, expected.item()
	for i, value := range list {
		if value, change := s.visit(manifest.Segment{Index: i, IsIndex: true}, value, item); change != kept {
			if overall == kept {
				result, overall = slices.Clone(list), changed
			}
			result[i] = value
		}
	}
	if s.request.Mode == ServerSide && expected != nil && (expected.isSet || len(expected.listKeys) > 0) {
		s.keylessItems(list, expected)
		s.repeatedItems(result, expected)
	}
	return result, overall
}

// required does what kubectl did for servers that had no strict decoding of their own.
func (s *screener) required(mapping map[string]any, expected *shape) {
	for _, name := range expected.required {
		if mapping[name] == nil {
			s.unwritten = append(s.unwritten, s.here().Child(name))
		}
	}
}
