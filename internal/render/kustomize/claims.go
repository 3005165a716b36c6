package kustomize

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/kustomize/api/pkg/util"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// field is a field of a built object, whose origin is sought.
type field struct {
	history *history
	path    manifest.Path
	value   manifest.Value
	// written is what the last source or patch gave it, and changed whether the value is another.
	written any
	changed bool
	// suspectsOnly asks for an instruction that holds what no name may hold.
	suspectsOnly bool
}

// claim reports whether an instruction set a field, and in which line.
type claim func(field) (spot, bool)

func newField(h *history, path manifest.Path, value manifest.Value, node *traced) field {
	f := field{history: h, path: path, value: value, changed: true}
	if node != nil {
		f.written = node.data()
		f.changed = f.isScalar() && !node.opaque && !reflect.DeepEqual(f.written, value.Data())
	}
	return f
}

func isScalar(data any) bool {
	switch data.(type) {
	case map[string]any, []any:
		return false
	}
	return true
}

func (f field) isScalar() bool { return isScalar(f.value.Data()) }

func (f field) is(fields ...string) bool {
	return len(f.path) == len(fields) && f.path.HasPrefix(manifest.NewPath(fields...))
}

func lastKey(path manifest.Path) string {
	if len(path) == 0 {
		return ""
	}
	return path[len(path)-1].Key
}

func claimNamespace(namespace string, at spot) claim {
	return func(f field) (spot, bool) {
		elsewhere := lastKey(f.path) == "namespace" || f.is("metadata", "name") && f.history.object.Kind() == "Namespace"
		return at, f.value.Text() == namespace && (f.is("metadata", "namespace") || elsewhere && f.changed)
	}
}

// claimAffix leaves a name to its source when the fault is plainly there.
func claimAffix(affix string, at spot) claim {
	return func(f field) (spot, bool) {
		if !f.is("metadata", "name") || !f.changed || affix == "" || !strings.Contains(f.value.Text(), affix) {
			return at, false
		}
		kind := f.history.object.Kind()
		if isSuspectName(kind, affix) {
			return at, true
		}
		written, _ := f.written.(string)
		return at, !f.suspectsOnly && !isSuspectName(kind, written)
	}
}

func isSuspectName(kind, name string) bool {
	allowed := "abcdefghijklmnopqrstuvwxyz0123456789-"
	if kind == "Service" && len(name) > validation.DNS1035LabelMaxLength {
		return true
	}
	if kind != "Service" && kind != "StatefulSet" {
		allowed += "."
	}
	return strings.ContainsFunc(name, func(character rune) bool { return !strings.ContainsRune(allowed, character) })
}

// claimPairs is for labels and annotations. reaches reports whether a mapping is one that gets them.
func claimPairs(pairs map[string]string, at spot, reaches func(manifest.Path) bool) claim {
	return func(f field) (spot, bool) {
		key := lastKey(f.path)
		value, ok := pairs[key]
		if !ok || f.value.Data() != any(value) || !reaches(f.path[:len(f.path)-1]) {
			return at, false
		}
		// Elsewhere than in the object's own metadata, an equal value may never have been touched.
		return at.key(key), f.changed || len(f.path) == 3 && f.path[0].Key == "metadata"
	}
}

func holdsLabels(path manifest.Path) bool {
	return slices.Contains([]string{"labels", "matchLabels", "selector"}, lastKey(path))
}

func holdsAnnotations(path manifest.Path) bool { return lastKey(path) == "annotations" }

func labelReach(label types.Label) func(manifest.Path) bool {
	return func(path manifest.Path) bool {
		switch {
		case len(label.FieldSpecs) > 0:
			return true
		case label.IncludeSelectors:
			return holdsLabels(path)
		}
		return lastKey(path) == "labels" && (len(path) == 2 || label.IncludeTemplates || label.IncludeVolumeClaimTemplates)
	}
}

func isSuspectLabel(mapping manifest.Path, key, value string) bool {
	return len(validation.IsQualifiedName(key)) > 0 || holdsLabels(mapping) && len(validation.IsValidLabelValue(value)) > 0
}

func claimReplicas(replica types.Replica, at spot) claim {
	return func(f field) (spot, bool) {
		named := slices.ContainsFunc(f.history.names(), func(name string) bool { return strings.Contains(replica.Name, name) })
		return at.field("count"), lastKey(f.path) == "replicas" && named && fmt.Sprint(f.value.Data()) == fmt.Sprint(replica.Count)
	}
}

func claimImage(image types.Image, at spot) claim {
	return func(f field) (spot, bool) {
		if key := lastKey(f.path); !f.changed || key != "image" && key != "reference" {
			return at, false
		}
		name, tag, digest := util.SplitImageName(f.value.Text())
		wanted, _, _ := util.SplitImageName(cmp.Or(image.NewName, image.Name))
		if name != wanted || image.NewTag != "" && tag != image.NewTag || image.Digest != "" && digest != image.Digest {
			return at, false
		}
		for _, part := range []string{"newName", "newTag", "digest", "tagSuffix"} {
			if at.field(part).value.Exists() && (part != "newName" || image.NewName != image.Name) {
				return at.field(part), true
			}
		}
		return at, true
	}
}
