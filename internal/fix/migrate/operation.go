package migrate

import (
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/fix/edit"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// Reshaped returns the fields that the steps move, and the mappings that they add to.
func (s Steps) Reshaped() []manifest.Path {
	var paths []manifest.Path
	for _, change := range s.Changes {
		switch c := change.(type) {
		case edit.Add:
			paths = append(paths, c.Path)
		case edit.Rename:
			paths = append(paths, c.Path)
		case edit.Nest:
			for old := range c.Field.Moves() {
				paths = append(paths, c.Path.Child(old))
			}
		}
	}
	return paths
}

// OfOperation returns the changes to one operation of a JSON patch: to its path if that names a
// field that moves, and to its value if that holds any.
func (m Migration) OfOperation(operation manifest.Value) ([]edit.Change, error) {
	written := operation.Get("path").Text()
	pointer := strings.Split(written, "/")[1:]
	patch, target := asMergePatch(pointer, operation.Get("value").Data())
	steps, err := m.OfPatch(manifest.NewValue(patch))
	if err != nil {
		return nil, err
	}
	inValue := func(path manifest.Path) manifest.Path {
		return append(manifest.NewPath("value"), path[len(target):]...)
	}
	var changes []edit.Change
	for _, change := range steps.Changes {
		switch c := change.(type) {
		case edit.Add:
			if c.Path.HasPrefix(target) {
				changes = append(changes, edit.Add{Path: inValue(c.Path), Fields: c.Fields})
			}
		case edit.Rename:
			if target.HasPrefix(c.Path) {
				pointer[len(c.Path)-1] = c.Key
			} else {
				changes = append(changes, edit.Rename{Path: inValue(c.Path), Key: c.Key})
			}
		case edit.Nest:
			if c.Path.HasPrefix(target) {
				changes = append(changes, edit.Nest{Path: inValue(c.Path), Field: c.Field})
				continue
			}
			for _, keys := range c.Field.Moves() {
				pointer[len(c.Path)] = strings.Join(keys, "/")
			}
		}
	}
	if moved := "/" + strings.Join(pointer, "/"); moved != written {
		changes = append(changes, edit.Set{Path: manifest.NewPath("path"), Text: moved})
	}
	return changes, nil
}

// asMergePatch returns a document that holds only a value at a pointer, and the value's path in it.
func asMergePatch(pointer []string, value any) (any, manifest.Path) {
	path := manifest.NewPath(pointer...)
	for i, part := range slices.Backward(pointer) {
		if strings.Trim(part, "-0123456789") == "" {
			value, path[i] = []any{value}, manifest.Segment{IsIndex: true}
		} else {
			value = map[string]any{part: value}
		}
	}
	return value, path
}
