package admission

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
)

// Index narrows many webhooks or policies down to those that could take a request.
type Index[T any] struct {
	values  []T
	entries map[indexKey][]int
}

// indexKey pairs a resource with a label that a request must have, on itself or on its namespace.
type indexKey struct {
	resource    string
	onNamespace bool
	key, value  string
}

// Add files a value under the resources and labels that its filter asks for.
func (x *Index[T]) Add(filter *Filter, value T) {
	if x.entries == nil {
		x.entries = map[indexKey][]int{}
	}
	anchors := requiredLabels(filter.labels, false)
	if anchors == nil {
		if anchors = requiredLabels(filter.namespaces, true); anchors != nil {
			// A namespace selector does not hold back requests that are outside every namespace.
			anchors = append(anchors, indexKey{onNamespace: true})
		}
	}
	if anchors == nil {
		anchors = []indexKey{{}}
	}
	for _, rule := range filter.resources.ResourceRules {
		for _, resource := range rule.Resources {
			for _, key := range anchors {
				key.resource, _, _ = strings.Cut(resource, "/")
				x.entries[key] = append(x.entries[key], len(x.values))
			}
		}
	}
	x.values = append(x.values, value)
}

// requiredLabels returns labels of which whatever the selector matches has one, or nil.
func requiredLabels(selector labels.Selector, onNamespace bool) []indexKey {
	requirements, _ := selector.Requirements()
	for _, requirement := range requirements {
		if operator := requirement.Operator(); operator == selection.In || operator == selection.Equals {
			var keys []indexKey
			for _, value := range requirement.ValuesUnsorted() {
				keys = append(keys, indexKey{onNamespace: onNamespace, key: requirement.Key(), value: value})
			}
			return keys
		}
	}
	return nil
}

// Empty reports whether nothing was added.
func (x *Index[T]) Empty() bool { return len(x.values) == 0 }

// Candidates returns the values whose filters could match a request, in the order they were added.
func (x *Index[T]) Candidates(request *Request) []T {
	if x.Empty() {
		return nil
	}
	keys := []indexKey{{}}
	if request.Namespace == "" {
		keys = append(keys, indexKey{onNamespace: true})
	}
	for i, set := range []map[string]string{request.NamespaceLabels, request.Labels, request.OldLabels} {
		for key, value := range set {
			keys = append(keys, indexKey{onNamespace: i == 0, key: key, value: value})
		}
	}
	var found []int
	for _, key := range keys {
		for _, key.resource = range []string{request.Resource.Resource, "*"} {
			found = append(found, x.entries[key]...)
		}
	}
	slices.Sort(found)
	var candidates []T
	for _, i := range slices.Compact(found) {
		candidates = append(candidates, x.values[i])
	}
	return candidates
}
