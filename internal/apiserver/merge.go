package apiserver

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// reordersSince is the release from which a server-side apply that only reorders lists changes the object.
const reordersSince = 29

// merge returns what an apply makes of the existing object. previous is nil if it is not known.
func (t *trial) merge(previous, sent map[string]any, old runtime.Object) (map[string]any, error) {
	current, err := t.kind.contentOf(old)
	if err != nil {
		return nil, err
	}
	if previous == nil {
		previous = map[string]any{}
		// Admission adds to a pod's lists. Those of other kinds are their authors' own.
		if t.kind.gvk.Kind != "Pod" {
			previous = listsOf(current, sent)
		}
	}
	typed, isTyped := t.kind.codec.(typedCodec)
	switch {
	case isTyped && typed.as != typed.written:
		return nil, errors.ErrUnsupported
	case t.request.Mode == Replace:
		return sent, nil
	case t.request.Mode == ServerSide:
		merged := mergeFields(previous, sent, current, t.kind.shape)
		if t.kind.release < reordersSince && equalButForOrder(merged, current, t.kind.shape) {
			return current, nil
		}
		return merged, nil
	case !isTyped || typed.written.GroupKind() == crdKind:
		return mergeFields(previous, sent, current, nil), nil
	}
	versioned, err := typed.scheme.New(typed.as)
	if err != nil {
		return nil, err
	}
	return strategicMerge(previous, sent, current, versioned)
}

// previouslyApplied returns the fields that the last apply set, which the next one may remove, or nil.
func (t *trial) previouslyApplied() map[string]any {
	existing := t.request.Existing
	var previous map[string]any
	switch text := existing.Annotation(corev1.LastAppliedConfigAnnotation); {
	case text != "":
		if json.Unmarshal([]byte(text), &previous) != nil {
			return nil
		}
	case !isSaved(existing):
		previous = runtime.DeepCopyJSON(existing.Content)
		for _, path := range filledIn(previous) {
			unstructured.RemoveNestedField(previous, path...)
		}
	case t.request.Mode == ServerSide:
		return appliedFields(existing)
	default:
		return nil
	}
	return newTrial(t.server, Request{Object: existing, Lenient: true}, t.kind).screen(previous)
}

// appliedFields returns what the one server-side applier of an object owns, or nil if there are more or none.
func appliedFields(existing *manifest.Object) map[string]any {
	appliers := slices.DeleteFunc(existing.Get("metadata", "managedFields").Items(), func(entry manifest.Value) bool {
		return entry.Get("operation").Text() != "Apply" || entry.Get("subresource").Exists()
	})
	if len(appliers) != 1 {
		return nil
	}
	fields, _ := ownedFields(appliers[0].Get("fieldsV1").Map()).(map[string]any)
	return fields
}

// ownedFields turns a managed field set into JSON data of the same layout, with only the lists' keys for values.
func ownedFields(set map[string]any) any {
	fields, items := map[string]any{}, []any(nil)
	for _, name := range slices.Sorted(maps.Keys(set)) {
		below, _ := set[name].(map[string]any)
		if key, ok := strings.CutPrefix(name, "f:"); ok {
			fields[key] = ownedFields(below)
		} else if key, ok := strings.CutPrefix(name, "k:"); ok {
			if item, ok := ownedFields(below).(map[string]any); ok && json.Unmarshal([]byte(key), &item) == nil {
				items = append(items, item)
			}
		} else if text, ok := strings.CutPrefix(name, "v:"); ok {
			var item any
			if json.Unmarshal([]byte(text), &item) == nil {
				items = append(items, item)
			}
		}
	}
	if items != nil {
		return items
	}
	return fields
}

// listsOf returns the lists of current that are sent anew, which a merge then replaces.
func listsOf(current, sent map[string]any) map[string]any {
	lists := map[string]any{}
	for key, value := range sent {
		switch value := value.(type) {
		case map[string]any:
			if held, ok := current[key].(map[string]any); ok {
				lists[key] = listsOf(held, value)
			}
		case []any:
			if held, ok := current[key].([]any); ok {
				lists[key] = held
			}
		}
	}
	return lists
}

// filledIn returns the fields of a manifest that more likely came from a cluster than from its author.
func filledIn(content map[string]any) [][]string {
	spec, _ := content["spec"].(map[string]any)
	switch content["kind"] {
	case "PersistentVolumeClaim":
		if spec["volumeName"] != nil {
			return [][]string{{"spec", "volumeName"}, {"spec", "storageClassName"}}
		}
	case "Job":
		if spec["manualSelector"] != true && spec["selector"] != nil {
			return [][]string{{"spec", "selector"}, {"spec", "template", "metadata"}}
		}
	case "Pod":
		return [][]string{{"spec", "nodeName"}, {"spec", "priority"}, {"spec", "preemptionPolicy"}}
	}
	return nil
}

// strategicMerge is kubectl's three-way merge for built-in kinds.
func strategicMerge(previous, sent, current map[string]any, versioned runtime.Object) (map[string]any, error) {
	strategies, err := strategicpatch.NewPatchMetaFromStruct(versioned)
	if err != nil {
		return nil, err
	}
	previousText, errPrevious := json.Marshal(previous)
	sentText, errSent := json.Marshal(sent)
	currentText, errCurrent := json.Marshal(current)
	if err := errors.Join(errPrevious, errSent, errCurrent); err != nil {
		return nil, err
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(previousText, sentText, currentText, strategies, true)
	if err != nil {
		return nil, err
	}
	mergedText, err := strategicpatch.StrategicMergePatchUsingLookupPatchMeta(currentText, patch, strategies)
	if err != nil {
		return nil, err
	}
	var merged map[string]any
	return merged, json.Unmarshal(mergedText, &merged)
}

// mergeFields merges as server-side apply does by the shape, or without one as a JSON merge patch does.
func mergeFields(previous, sent, current map[string]any, expected *shape) map[string]any {
	merged := make(map[string]any, len(current)+len(sent))
	maps.Copy(merged, current)
	for key := range previous {
		delete(merged, key)
	}
	for key, value := range sent {
		// A merge patch removes what is null. Server-side apply keeps it, for decoding to deal with.
		child, _ := expected.child(key)
		if merged[key] = mergeValue(previous[key], value, current[key], child); value == nil && expected == nil {
			delete(merged, key)
		}
	}
	return merged
}

func mergeValue(previous, sent, current any, expected *shape) any {
	switch sent := sent.(type) {
	case map[string]any:
		if expected != nil && expected.atomic {
			return sent
		}
		previous, _ := previous.(map[string]any)
		current, _ := current.(map[string]any)
		return mergeFields(previous, sent, current, expected)
	case []any:
		if expected != nil && (len(expected.listKeys) > 0 || expected.isSet) {
			previous, _ := previous.([]any)
			current, _ := current.([]any)
			return mergeItems(previous, sent, current, expected)
		}
	}
	return sent
}

// mergeItems puts the keyed items that are sent first, so that they keep their indexes.
func mergeItems(previous, sent, current []any, list *shape) []any {
	previousItems, sentItems, currentItems := itemsByKey(previous, list), itemsByKey(sent, list), itemsByKey(current, list)
	merged := slices.Clone(sent)
	for i, item := range sent {
		key, _ := itemKey(item, list)
		merged[i] = mergeValue(previousItems[key], item, currentItems[key], list.item())
	}
	var others []any
	for _, item := range current {
		if key, _ := itemKey(item, list); sentItems[key] == nil && previousItems[key] == nil {
			others = append(others, item)
		}
	}
	if list.isSet {
		return append(others, merged...)
	}
	return append(merged, others...)
}

func itemsByKey(items []any, list *shape) map[string]any {
	found := make(map[string]any, len(items))
	for _, item := range items {
		key, _ := itemKey(item, list)
		found[key] = item
	}
	return found
}

// equalButForOrder disregards the order of sets and keyed lists.
func equalButForOrder(a, b any, expected *shape) bool {
	switch a := a.(type) {
	case map[string]any:
		b, _ := b.(map[string]any)
		for key, value := range a {
			if child, _ := expected.child(key); !equalButForOrder(value, b[key], child) {
				return false
			}
		}
		return len(a) == len(b)
	case []any:
		if b, _ := b.([]any); expected != nil && (len(expected.listKeys) > 0 || expected.isSet) {
			return len(a) == len(b) && maps.EqualFunc(itemsByKey(a, expected), itemsByKey(b, expected), func(a, b any) bool {
				return equalButForOrder(a, b, expected.item())
			})
		}
	}
	return reflect.DeepEqual(a, b)
}
