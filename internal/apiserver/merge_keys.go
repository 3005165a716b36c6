package apiserver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// missingMergeKey returns where the object lacks the key that a strategic merge failed on, or nil.
func (t *trial) missingMergeKey(failure error) manifest.Path {
	// The library's error has no type of its own.
	_, key, found := strings.Cut(failure.Error(), "does not contain declared merge key: ")
	if !found || t.request.Mode != ClientSide {
		return nil
	}
	return firstWithout(key, t.request.Object.Root(), t.kind.shape)
}

// firstWithout returns the path that a key would have in the first item that needs it and lacks it.
func firstWithout(key string, value manifest.Value, expected *shape) manifest.Path {
	if expected == nil {
		return nil
	}
	for _, name := range value.Keys() {
		child, _ := expected.child(name)
		if path := firstWithout(key, value.Get(name), child); path != nil {
			return path
		}
	}
	for _, item := range value.Items() {
		if slices.Contains(expected.listKeys, key) && item.Get(key).Data() == nil {
			return item.Path().Child(key)
		}
		if path := firstWithout(key, item, expected.item()); path != nil {
			return path
		}
	}
	return nil
}

// addKeyless takes the place of any milder word on the missing key.
func (t *trial) addKeyless() {
	isAbout := func(f fault) bool { return samePath(f.path, t.keyless) }
	if t.keyless == nil || slices.ContainsFunc(t.faults, func(f fault) bool { return isAbout(f) && f.outcome == refused }) {
		return
	}
	t.faults = slices.DeleteFunc(t.faults, isAbout)
	t.add(fault{
		rule: ruleid.MissingField, path: t.keyless, remedy: fmt.Sprintf("Add %s, or remove the item.", lastKey(t.keyless)),
		problem: nameOf(t.keyless) + " is missing, so the item cannot be merged into the object in the cluster",
	})
}
