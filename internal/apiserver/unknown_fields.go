package apiserver

import (
	"fmt"
	"maps"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/suggest"
	"github.com/slipway-lint/slipway/schemas"
)

// unknownField reports a key that the mapping at parent does not take, with the likeliest cause.
func (t *trial) unknownField(parent manifest.Path, key string, mapping map[string]any, expected *shape) {
	path := parent.Child(key)
	if t.request.Object.IsUnknown(path) || t.isFull() {
		return
	}
	found := fault{rule: ruleid.UnknownField, path: path, onKey: true, remedy: "Remove the field."}
	found.problem = fmt.Sprintf("%s has no field %s", t.containerName(parent), quote(key))
	var meant []manifest.Path
	since := t.releaseThatAdds(path)
	if since != 0 {
		found.problem += fmt.Sprintf(" before Kubernetes %s", since)
		found.remedy = fmt.Sprintf("Remove the field, or target %s or later.", since)
	} else if near := unwritten(suggest.Nearest(key, slices.Collect(maps.Keys(expected.fields))), mapping); len(near) > 0 {
		found.problem += fmt.Sprintf(" (did you mean %q?)", near[0])
		found.remedy = fmt.Sprintf("Rename it to %s.", near[0])
		meant = append(meant, parent.Child(near[0]))
		if len(near) == 1 && expected.fields[near[0]].shape().couldHold(mapping[key]) {
			found.repair = &finding.Repair{Kind: finding.RenameKey, Text: near[0]}
		}
	} else if home := t.homeOf(key, parent, expected); home != nil {
		found.remedy = fmt.Sprintf("Check the indentation: %s is a field of %s.", key, t.containerName(parentOf(home)))
		meant, found.isMisplaced = append(meant, home), true
	}
	switch {
	case t.request.Lenient:
		found.outcome, found.problem = doubtful, found.problem+"; the server drops it"
	case t.isDroppedByFlux(path, since):
		found.outcome, found.problem = doubtful, found.problem+"; Flux drops it without a word"
	default:
		for _, path := range meant {
			t.unknown = append(t.unknown, unknownValue{path: path, steers: true})
		}
	}
	t.add(found)
}

// isDroppedByFlux reports whether an unknown field is lost before it is sent. Flux takes the status
// out, and passes the kinds of client-go through their Go types, which know what later releases add.
func (t *trial) isDroppedByFlux(path manifest.Path, addedIn schemas.Version) bool {
	gvk := t.kind.gvk
	switch {
	case !t.request.Retyped, gvk.GroupKind() == crdKind, gvk.Group == rbacv1.GroupName && (gvk.Kind == "Role" || gvk.Kind == "ClusterRole"):
		return false
	case path[0].Key == "status":
		return true
	}
	_, isBuiltIn := t.kind.codec.(typedCodec)
	return isBuiltIn && gvk.Kind != "APIService" && addedIn == 0
}

func unwritten(names []string, mapping map[string]any) []string {
	return slices.DeleteFunc(names, func(name string) bool {
		_, written := mapping[name]
		return written
	})
}

// couldHold reports whether a value is of the right sort for the shape: a mapping, a list or neither.
func (s *shape) couldHold(value any) bool {
	_, isMapping := value.(map[string]any)
	_, isList := value.([]any)
	return value == nil || s.form == anyForm || isMapping == (s.form == objectForm) && isList == (s.form == listForm)
}

func (t *trial) containerName(path manifest.Path) string {
	if len(path) == 0 {
		return t.kind.gvk.Kind
	}
	return nameOf(path)
}

// releaseThatAdds returns the first later release in which a built-in kind has the field, or zero.
func (t *trial) releaseThatAdds(path manifest.Path) schemas.Version {
	has := func(release schemas.Version) bool { return shapeAt(shaperOf(release).ofKind(t.kind.gvk), path) != nil }
	if !has(schemas.Newest()) {
		return 0
	}
	for release := t.kind.release + 1; release <= schemas.Newest(); release++ {
		if has(release) {
			return release
		}
	}
	return 0
}

// homeOf returns where a field belongs that is indented too much or too little, or nil.
func (t *trial) homeOf(key string, parent manifest.Path, expected *shape) manifest.Path {
	const levelsUp = 3
	for above := parent; len(above) > 0 && len(parent)-len(above) < levelsUp; {
		above = parentOf(above)
		if outer := shapeAt(t.kind.shape, above); outer != nil && outer.fields[key] != nil && !t.written(above.Child(key)).Exists() {
			return above.Child(key)
		}
	}
	var homes []manifest.Path
	for name, field := range expected.fields {
		inner, path := field.shape(), parent.Child(name)
		if inner.form == listForm && t.written(path).Exists() {
			inner, path = inner.item(), path.Index(0)
		}
		if inner != nil && inner.fields[key] != nil && name != "status" {
			homes = append(homes, path.Child(key))
		}
	}
	if len(homes) != 1 {
		return nil
	}
	return homes[0]
}

func shapeAt(root *shape, path manifest.Path) *shape {
	for _, step := range path {
		if step.IsIndex {
			root = root.item()
		} else {
			root, _ = root.child(step.Key)
		}
	}
	return root
}
