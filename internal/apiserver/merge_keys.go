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
	// The library's errors have no types of their own. The second is for a null among mappings.
	_, key, lacksKey := strings.Cut(failure.Error(), "does not contain declared merge key: ")
	if t.request.Mode != ClientSide || !lacksKey && !strings.Contains(failure.Error(), "list element types are not identical") {
		return nil
	}
	return firstKeyless(t.request.Object.Root(), t.kind.shape, func(item manifest.Value, itsKey string) bool {
		return item.Data() == nil || itsKey == key && item.Get(key).Data() == nil
	})
}

// firstKeyless returns the path of the key in the first item of a keyed list that lacks it.
func firstKeyless(value manifest.Value, expected *shape, lacks func(item manifest.Value, key string) bool) manifest.Path {
	if expected == nil {
		return nil
	}
	for _, name := range value.Keys() {
		child, _ := expected.child(name)
		if path := firstKeyless(value.Get(name), child, lacks); path != nil {
			return path
		}
	}
	for _, item := range value.Items() {
		if keys := expected.listKeys; len(keys) > 0 && lacks(item, keys[0]) {
			return item.Path().Child(keys[0])
		}
		if path := firstKeyless(item, expected.item(), lacks); path != nil {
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
