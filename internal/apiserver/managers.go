package apiserver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// FieldConflict is a field of a sent object that another manager owns, with another value.
type FieldConflict struct {
	Field   manifest.Path
	Manager string
}

// FieldConflicts returns what stops a server-side apply that does not force, by a saved object's managed fields.
func FieldConflicts(sent, live *manifest.Object, manager string) (conflicts []FieldConflict) {
	lastApplied := &manifest.Object{}
	// kubectl takes over what it has applied on the client. Without the annotation there is nothing such.
	_ = json.Unmarshal([]byte(live.Annotation(corev1.LastAppliedConfigAnnotation)), &lastApplied.Content)
	for _, entry := range live.Get("metadata", "managedFields").Items() {
		other, owned := entry.Get("manager").Text(), &fieldpath.Set{}
		text, err := json.Marshal(entry.Get("fieldsV1").Data())
		if other == manager || entry.Get("subresource").Text() == "status" || err != nil || owned.FromJSON(bytes.NewReader(text)) != nil {
			continue
		}
		owned.Leaves().Iterate(func(path fieldpath.Path) {
			wanted, held := managedField(sent.Root(), path), managedField(live.Root(), path)
			isBlanked := live.Kind() == "Secret" && held.Data() == ""
			if path[len(path)-1].FieldName == nil || !wanted.Exists() || wanted.Path()[0].Key == "status" || !held.Exists() || isBlanked ||
				sent.IsPartlyUnknown(wanted) || isPartOf(wanted, held) {
				return
			}
			if applied := managedField(lastApplied.Root(), path); manager == "kubectl" && applied.Exists() && isPartOf(applied, held) {
				return
			}
			if !slices.ContainsFunc(conflicts, func(known FieldConflict) bool { return samePath(known.Field, wanted.Path()) }) {
				conflicts = append(conflicts, FieldConflict{wanted.Path(), other})
			}
		})
	}
	return conflicts
}

// managedField returns the value at a path of a managed field set, which names the items of lists by their keys.
func managedField(at manifest.Value, path fieldpath.Path) manifest.Value {
	for _, step := range path {
		if step.FieldName != nil {
			at = at.Get(*step.FieldName)
			continue
		}
		items := at.Items()
		found := slices.IndexFunc(items, func(item manifest.Value) bool { return step.Key != nil && hasKey(item, *step.Key) })
		if found < 0 {
			return manifest.Value{}
		}
		at = items[found]
	}
	return at
}

func hasKey(item manifest.Value, key value.FieldList) bool {
	return !slices.ContainsFunc(key, func(field value.Field) bool {
		written := item.Get(field.Name).Data()
		if written == nil && field.Name == "protocol" {
			written = string(corev1.ProtocolTCP)
		}
		return fmt.Sprint(written) != fmt.Sprint(field.Value.Unstructured())
	})
}

// isPartOf reports whether held is what sent becomes once the server has added its defaults.
func isPartOf(sent, held manifest.Value) bool {
	if sent.Map() != nil {
		return !slices.ContainsFunc(sent.Keys(), func(key string) bool { return !isPartOf(sent.Get(key), held.Get(key)) })
	}
	if _, isList := sent.Data().([]any); isList {
		return slices.EqualFunc(sent.Items(), held.Items(), isPartOf)
	}
	return !sent.Exists() || plainScalar(sent.Data()) == plainScalar(held.Data())
}

// plainScalar writes a whole number alike, whichever decoder has read it.
func plainScalar(data any) string {
	if number, isWhole := wholeNumber(data); isWhole {
		return fmt.Sprint(number)
	}
	return fmt.Sprint(data)
}
