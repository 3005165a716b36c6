package admission

import (
	"slices"

	registration "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/matching"
)

// Match says whether a webhook or a policy takes a request.
type Match int

// Maybe is for what depends on something that the input does not show.
const (
	No Match = iota
	Maybe
	Yes
)

// Filter is the rules and selectors of a webhook, a policy or a binding.
type Filter struct {
	resources          registration.MatchResources
	namespaces, labels labels.Selector
}

func newFilter(resources registration.MatchResources) *Filter {
	if resources.MatchPolicy == nil {
		resources.MatchPolicy = new(registration.Equivalent)
	}
	return &Filter{resources, parseSelector(resources.NamespaceSelector), parseSelector(resources.ObjectSelector)}
}

// parseSelector takes an absent selector for one that matches everything, as the server's defaults do.
func parseSelector(written *metav1.LabelSelector) labels.Selector {
	if written == nil {
		return labels.Everything()
	}
	selector, err := metav1.LabelSelectorAsSelector(written)
	if err != nil {
		return labels.Nothing()
	}
	return selector
}

type criteria struct{ *Filter }

func (c criteria) GetParsedNamespaceSelector() (labels.Selector, error) { return c.namespaces, nil }
func (c criteria) GetParsedObjectSelector() (labels.Selector, error)    { return c.labels, nil }
func (c criteria) GetMatchResources() registration.MatchResources       { return c.resources }

// match also reports whether the request would be converted to another version on the way.
func (f *Filter) match(request *Request) (matches, converted bool) {
	if request.NamespaceUnknown && readsMoreThanName(f.namespaces) {
		return false, false
	}
	around := surroundings{request}
	interfaces := &admission.RuntimeObjectInterfaces{EquivalentResourceMapper: around}
	matches, resource, _, err := matching.NewMatcher(around, nil).Matches(request.attributes(), interfaces, criteria{f})
	return matches && err == nil, resource != request.Resource
}

// readsOpen reports whether a selector looks at a part of the request that is not known offline.
func (f *Filter) readsOpen(request *Request) bool {
	return request.Unknown.Namespace && !f.namespaces.Empty() || request.Unknown.Labels && !f.labels.Empty()
}

func readsMoreThanName(selector labels.Selector) bool {
	requirements, _ := selector.Requirements()
	return slices.ContainsFunc(requirements, func(r labels.Requirement) bool { return r.Key() != corev1.LabelMetadataName })
}

// optsIn reports whether the filter takes only what is labelled for it.
func (f *Filter) optsIn() bool {
	return !f.labels.Matches(labels.Set{}) || !f.namespaces.Matches(labels.Set{})
}
