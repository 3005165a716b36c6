package apiserver

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// conflictingFieldsOf returns the written fields that an error sets against its own.
func (t *trial) conflictingFieldsOf(found objection) []manifest.Path {
	parent := parentOf(found.path)
	switch {
	case isSelectorMismatch(found.Error):
		return t.unmatchedLabels(found.path)
	case isDuplicate(found.Error):
		return t.earlierTwin(found.path)
	case pattern(`more than (1|one) `).MatchString(found.Detail):
		return slices.DeleteFunc(t.mappingsIn(parent, found.path), func(path manifest.Path) bool { return samePath(path, found.path) })
	case lastKey(parent) == "requests" || lastKey(found.path) == "requests":
		return t.comparedResources(found)
	case isFormatError(found.Error) || found.Type == field.ErrorTypeNotSupported || found.Type == field.ErrorTypeRequired:
		return nil
	}
	return t.fieldsNamedIn(found)
}

func (t *trial) mappingsIn(parent, own manifest.Path) []manifest.Path {
	if lastKey(own) == "valueFrom" {
		parent = own
	}
	var paths []manifest.Path
	for _, key := range t.written(parent).Keys() {
		if t.written(parent).Get(key).Map() != nil {
			paths = append(paths, parent.Child(key))
		}
	}
	return paths
}

func (t *trial) comparedResources(found objection) []manifest.Path {
	resources := parentOf(found.path)
	if lastKey(resources) == "requests" {
		resources = parentOf(resources)
	}
	var paths []manifest.Path
	for _, name := range t.written(resources.Child("limits")).Keys() {
		if strings.Contains(found.Detail, " "+name+" limit") {
			paths = append(paths, resources.Child("limits").Key(name), resources.Child("requests").Key(name))
		}
	}
	return slices.DeleteFunc(paths, func(path manifest.Path) bool { return samePath(path, found.path) })
}

// fieldsNamedIn returns the fields below, beside and above an error's own that its reason names.
func (t *trial) fieldsNamedIn(found objection) []manifest.Path {
	const nearLevels = 3
	var paths []manifest.Path
	for scope := found.path; len(scope) > 0; scope = parentOf(scope) {
		for _, key := range t.written(scope).Keys() {
			// Further up, only a name of several words is no coincidence.
			isPlausible := len(found.path)-len(scope) <= nearLevels || key != strings.ToLower(key)
			if path := scope.Child(key); isPlausible && namesField(found.Detail, key) && !found.path.HasPrefix(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func namesField(reason, key string) bool {
	// These are everyday words too.
	if key == "name" || key == "value" || key == "key" {
		return strings.Contains(reason, "`"+key+"`")
	}
	return slices.ContainsFunc(pattern(`[A-Za-z]+`).FindAllString(reason, -1), func(word string) bool { return strings.EqualFold(word, key) })
}

func (t *trial) unmatchedLabels(labels manifest.Path) []manifest.Path {
	selector := manifest.NewPath("spec", "selector")
	if t.kind.gvk.Kind != "ReplicationController" {
		selector = selector.Child("matchLabels")
	}
	var paths []manifest.Path
	for _, key := range t.written(selector).Keys() {
		if t.written(labels).Key(key).Text() != t.written(selector).Key(key).Text() {
			paths = append(paths, selector.Key(key), labels.Key(key))
		}
	}
	return paths
}

// earlierTwin returns the same field of the first list item that has the same value in it.
func (t *trial) earlierTwin(path manifest.Path) []manifest.Path {
	value := t.written(path).Data()
	for at := len(path) - 1; at >= 0 && isScalar(value); at-- {
		if !path[at].IsIndex {
			continue
		}
		for i := range path[at].Index {
			if twin := append(path[:at].Index(i), path[at+1:]...); t.written(twin).Data() == value {
				return []manifest.Path{twin}
			}
		}
		break
	}
	return nil
}
