package apiserver

import (
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
)

// merge returns what an apply makes of the existing object.
func (t *trial) merge(sent map[string]any, old runtime.Object) (map[string]any, error) {
	current, err := t.kind.contentOf(old)
	if err != nil {
		return nil, err
	}
	typed, isTyped := t.kind.codec.(typedCodec)
	switch {
	case isTyped && typed.as != typed.written:
		return nil, errors.ErrUnsupported
	case t.request.Mode == ServerSide:
		return mergeFields(t.previouslyApplied(), sent, current, t.kind.shape), nil
	case !isTyped || typed.written.GroupKind() == crdKind:
		return mergeFields(t.previouslyApplied(), sent, current, nil), nil
	}
	versioned, err := typed.scheme.New(typed.as)
	if err != nil {
		return nil, err
	}
	return strategicMerge(t.previouslyApplied(), sent, current, versioned)
}

// previouslyApplied returns the manifest of the last apply, whose fields the next one may remove.
// It is empty where that is not known, so that nothing is removed.
func (t *trial) previouslyApplied() map[string]any {
	existing := t.request.Existing
	previous := map[string]any{}
	if text := existing.Annotation(corev1.LastAppliedConfigAnnotation); text != "" {
		if json.Unmarshal([]byte(text), &previous) != nil {
			return map[string]any{}
		}
	} else if !isSaved(existing) {
		previous = runtime.DeepCopyJSON(existing.Content)
		for _, path := range filledIn(previous) {
			unstructured.RemoveNestedField(previous, path...)
		}
	}
	return newTrial(t.server, Request{Object: existing, Lenient: true}, t.kind).screen(previous)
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
		child, _ := expected.child(key)
		if merged[key] = mergeValue(previous[key], value, current[key], child); value == nil {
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
		if expected != nil && len(expected.listKeys) > 0 {
			previous, _ := previous.([]any)
			current, _ := current.([]any)
			return mergeItems(previous, sent, current, expected)
		}
	}
	return sent
}

// mergeItems puts the items that are sent first, so that they keep their indexes.
func mergeItems(previous, sent, current []any, list *shape) []any {
	byKey := func(items []any) map[string]any {
		found := make(map[string]any, len(items))
		for _, item := range items {
			key, _ := itemKey(item, list)
			found[key] = item
		}
		return found
	}
	previousItems, sentItems, currentItems := byKey(previous), byKey(sent), byKey(current)
	merged := slices.Clone(sent)
	for i, item := range sent {
		key, _ := itemKey(item, list)
		merged[i] = mergeValue(previousItems[key], item, currentItems[key], list.item())
	}
	for _, item := range current {
		if key, _ := itemKey(item, list); sentItems[key] == nil && previousItems[key] == nil {
			merged = append(merged, item)
		}
	}
	return merged
}
