package kustomize

import (
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// merger replays a strategic merge patch.
type merger struct {
	layer int
	// byKey is false for a kind that kustomize does not know, whose lists it replaces.
	byKey bool
}

// mergeKeys returns the fields that may identify an item of a list that is merged.
func mergeKeys(list string) []string {
	switch list {
	case "containers", "initContainers", "ephemeralContainers", "env", "volumes", "imagePullSecrets", "secrets", "webhooks":
		return []string{"name"}
	case "volumeMounts":
		return []string{"mountPath"}
	case "volumeDevices":
		return []string{"devicePath"}
	case "ports":
		return []string{"containerPort", "port"}
	case "hostAliases":
		return []string{"ip"}
	case "topologySpreadConstraints":
		return []string{"topologyKey"}
	case "ownerReferences":
		return []string{"uid"}
	}
	return nil
}

// mergeObject leaves the fields that only say which object is meant.
func (m merger) mergeObject(object *traced, patch spot, options *types.PatchArgs) {
	identifying, naming := []string{"apiVersion", "metadata", "kind"}, []string{"namespace", "name"}
	if options != nil && options.AllowKindChange {
		identifying = identifying[:2]
	}
	if options != nil && options.AllowNameChange {
		naming = naming[:1]
	}
	m.mergeFields(object.mapping("metadata", patch, m.layer), patch.key("metadata"), naming)
	m.mergeFields(object, patch, identifying)
}

func (m merger) mergeFields(into *traced, patch spot, skipped []string) {
	for key := range patch.value.Map() {
		if !slices.Contains(skipped, key) && key != "$patch" {
			into.fields[key] = m.merge(into.fields[key], patch.key(key), key)
		}
	}
}

func (m merger) merge(old *traced, patch spot, key string) *traced {
	directive := patch.value.Get("$patch").Text()
	fresh := &traced{at: patch, layer: m.layer, removed: !patch.value.Exists() || directive == "delete"}
	switch {
	case old == nil || old.removed || fresh.removed || directive == "replace":
	case patch.value.Map() != nil && old.open().fields != nil:
		m.mergeFields(old, patch, nil)
		return old
	case m.byKey && old.open().items != nil && (mergeKeys(key) != nil || key == "finalizers"):
		if items, merged := m.mergeItems(old.items, fresh.open().items, mergeKeys(key)); merged {
			old.items = items
			return old
		}
	}
	return fresh
}

// mergeItems puts the patch's items first, as kustomize does.
func (m merger) mergeItems(old, patches []*traced, keys []string) ([]*traced, bool) {
	var merged []*traced
	rest := slices.Clone(old)
	for _, patch := range patches {
		directive := patch.at.value.Get("$patch").Text()
		if directive == "replace" && len(patch.at.value.Map()) == 1 {
			return nil, false
		}
		item := patch
		if i := slices.IndexFunc(rest, func(other *traced) bool { return isSameItem(other, patch, keys) }); i >= 0 {
			if directive == "" && rest[i].fields != nil {
				item = rest[i]
				m.mergeFields(item, patch.at, keys)
			}
			rest = slices.Delete(rest, i, i+1)
		}
		if directive != "delete" {
			merged = append(merged, item)
		}
	}
	return append(merged, rest...), true
}

func isSameItem(a, b *traced, keys []string) bool {
	if keys == nil {
		return a.resembles(b.data())
	}
	if one, other := a.scalar("protocol"), b.scalar("protocol"); one != nil && other != nil && one != other {
		return false
	}
	return slices.ContainsFunc(keys, func(key string) bool { return a.scalar(key) != nil && a.scalar(key) == b.scalar(key) })
}

// operate replays one operation of a JSON patch, and returns the object.
func (t *traced) operate(operation spot, layer int) *traced {
	path, value := operation.key("path"), operation.key("value")
	// The field is named in one line of the operation, and its value stands in another.
	written := &traced{at: value, layer: layer, locate: func() manifest.Place {
		place := manifest.Place{Key: path.position(), Value: path.position(), Exact: true}
		if value.value.Exists() && isScalar(value.value.Data()) {
			place.Value = value.position()
		}
		return place
	}}
	verb := operation.value.Get("op").Text()
	switch verb {
	case "test":
		return t
	case "remove":
		written.removed = true
	case "move", "copy":
		if parent, key := t.parentOf(operation.key("from"), layer); parent.get(key) != nil {
			written.at = parent.get(key).at
			if verb == "move" {
				moved := parent.get(key).open()
				written.opened, written.fields, written.items = true, moved.fields, moved.items
				parent.put(key, &traced{at: path, layer: layer, removed: true}, false)
			}
		}
	}
	if path.value.Text() == "" {
		return written
	}
	parent, key := t.parentOf(path, layer)
	parent.put(key, written, verb != "replace")
	return t
}

// parentOf follows a JSON pointer up to its last part.
func (t *traced) parentOf(pointer spot, layer int) (*traced, string) {
	parts := strings.Split(strings.TrimPrefix(pointer.value.Text(), "/"), "/")
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(strings.ReplaceAll(part, "~1", "/"), "~0", "~")
	}
	for _, part := range parts[:len(parts)-1] {
		if child := t.get(part); child != nil && !child.removed {
			t = child
		} else {
			t = t.mapping(part, pointer, layer)
		}
	}
	return t, parts[len(parts)-1]
}

func (t *traced) get(key string) *traced {
	if index, err := strconv.Atoi(key); err == nil && index >= 0 && index < len(t.open().items) {
		return t.items[index]
	}
	return t.open().fields[key]
}

func (t *traced) put(key string, value *traced, insert bool) {
	if _, isList := t.open().data().([]any); !isList {
		if t.fields == nil {
			t.fields = map[string]*traced{}
		}
		t.fields[key] = value
		return
	}
	index, err := strconv.Atoi(key)
	if index < 0 {
		index += len(t.items)
	}
	switch {
	case err != nil || index < 0 || index >= len(t.items):
		if !value.removed {
			t.items = append(t.items, value)
		}
	case value.removed:
		t.items = slices.Delete(t.items, index, index+1)
	case insert:
		t.items = slices.Insert(t.items, index, value)
	default:
		t.items[index] = value
	}
}
