package apiserver

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// checkServerFields reports what a saved object has in its metadata, and server-side apply refuses.
func (t *trial) checkServerFields() {
	metadata := t.request.Object.Get("metadata")
	if managers := metadata.Get("managedFields"); len(managers.Items()) > 0 {
		t.add(fault{
			rule: ruleid.InvalidValue, path: managers.Path(),
			problem: "metadata.managedFields may not be sent in a server-side apply", remedy: "Remove the field.",
		})
	}
	if t.request.Existing != nil {
		return
	}
	const remedy = "Remove the field: the server sets it."
	if uid := metadata.Get("uid"); uid.Text() != "" {
		found := fault{rule: ruleid.InvalidValue, path: uid.Path(), remedy: remedy, problem: "metadata.uid is that of no object in the cluster"}
		if !t.request.IsNew {
			found = found.doubted(finding.UnknownCluster, "the cluster may hold that very object")
			found.problem = "metadata.uid makes a server-side apply fail unless the cluster holds that very object"
		}
		t.addUnlessUnknown(found)
	}
	version := metadata.Get("resourceVersion")
	if _, err := strconv.ParseUint(version.Text(), 10, 64); version.Text() != "" && err != nil {
		t.addUnlessUnknown(fault{rule: ruleid.InvalidValue, path: version.Path(), remedy: remedy, problem: "metadata.resourceVersion is not a number"})
	}
}

// wrapped returns what server-side apply makes of a number that is too large for its field.
func (s *screener) wrapped(value any, expected *shape) (any, bool) {
	number, isWhole := wholeNumber(value)
	if s.request.Mode != ServerSide || expected.form != int32Form || !isWhole || number == int64(int32(number)) {
		return nil, false
	}
	s.add(fault{
		rule: ruleid.InvalidValue, outcome: doubtful, path: s.here(), remedy: fmt.Sprintf("Use a number up to %d.", math.MaxInt32),
		problem: fmt.Sprintf("%s does not fit in 32 bits, and server-side apply cuts it to %d", s.subject(s.at, value), int32(number)),
	})
	return int64(int32(number)), true
}

// keylessItems reports the items of a set or a keyed list that server-side apply cannot name. It
// leaves out a missing key that validation requires anyway.
func (s *screener) keylessItems(list []any, expected *shape) {
	const defaultsNameSince = 30
	_, isBuiltIn := s.kind.codec.(typedCodec)
	refusesNull := !isBuiltIn || !s.request.Retyped
	item := expected.item()
	needsName := item != nil && (item.definition == "ObjectReference" || item.definition == "LocalObjectReference" && s.kind.release < defaultsNameSince)
	for i, value := range list {
		mapping, _ := value.(map[string]any)
		if _, isNamed := mapping["name"]; value == nil && refusesNull || needsName && mapping != nil && !isNamed {
			at, state := s.here().Index(i), " has no name"
			if value == nil {
				state = " is null"
			}
			s.addUnlessUnknown(fault{
				rule: ruleid.MissingField, path: at, remedy: "Fill the item in, or remove it.",
				problem: nameOf(at) + state + ", so server-side apply cannot tell it from the other items",
			})
			s.unknown = append(s.unknown, unknownValue{path: at})
		}
	}
}

// repeatedItems reports the items that server-side apply cannot tell from an earlier one.
func (s *screener) repeatedItems(list []any, expected *shape) {
	first := make(map[string]int, len(list))
	for i, item := range list {
		key, complete := itemKey(item, expected)
		earlier, repeated := first[key]
		switch {
		case !complete:
		case !repeated:
			first[key] = i
		case !s.isUnknown(s.here().Index(i)) || len(expected.listKeys) > 0 && !s.isUnknown(s.here().Index(i).Child(expected.listKeys[0])):
			s.add(fault{
				rule: ruleid.InvalidValue, path: s.here().Index(i), conflicting: []manifest.Path{s.here().Index(earlier)},
				problem: fmt.Sprintf("%s repeats %s, which server-side apply needs to be unique", nameOf(s.here().Index(i)), key),
				remedy:  "Remove one of the two items.",
			})
		}
	}
}

// itemKey returns what tells an item of a set or a keyed list from the others.
func itemKey(item any, list *shape) (key string, complete bool) {
	if list.isSet {
		return quote(item), isScalar(item)
	}
	mapping, _ := item.(map[string]any)
	parts := make([]string, len(list.listKeys))
	for i, name := range list.listKeys {
		value := mapping[name]
		if item := list.item(); value == nil && item != nil && item.fields[name] != nil {
			value = item.fields[name].fallback
		}
		if value == nil && name == "protocol" {
			value = "TCP"
		}
		if value == nil {
			return "", false
		}
		parts[i] = fmt.Sprintf("%s %#v", name, value)
	}
	return strings.Join(parts, " and "), true
}
