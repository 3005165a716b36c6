package admission

import (
	"slices"

	registration "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/matching"

	"github.com/slipway-lint/slipway/internal/parallel"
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
	answers            parallel.Memo[likeness, answer]
}

// likeness is all of a request that a filter's answer depends on. Thousands of objects share a few.
type likeness struct {
	kind               schema.GroupVersionKind
	resource           schema.GroupVersionResource
	subresource        string
	equivalents        int
	update, namespaced bool
	// The selectors are asked about each request.
	namespaceFits, labelsFit, oldLabelsFit bool
}

type answer struct{ matches, converted bool }

func newFilter(resources registration.MatchResources) *Filter {
	if resources.MatchPolicy == nil {
		resources.MatchPolicy = new(registration.Equivalent)
	}
	return &Filter{resources: resources, namespaces: parseSelector(resources.NamespaceSelector), labels: parseSelector(resources.ObjectSelector)}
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
	// A policy's rule may name objects.
	if slices.ContainsFunc(f.resources.ResourceRules, namesObjects) || slices.ContainsFunc(f.resources.ExcludeResourceRules, namesObjects) {
		return f.ask(request)
	}
	found := f.answers.Get(likeness{
		request.Kind, request.Resource, request.Subresource, len(request.Equivalents), request.Update, request.Namespace != "",
		f.namespaces.Matches(labels.Set(request.NamespaceLabels)), f.labels.Matches(labels.Set(request.Labels)), f.labels.Matches(labels.Set(request.OldLabels)),
	}, func() (found answer) {
		found.matches, found.converted = f.ask(request)
		return found
	})
	return found.matches, found.converted
}

func namesObjects(rule registration.NamedRuleWithOperations) bool { return len(rule.ResourceNames) > 0 }

// ask has the server's own code match a request.
func (f *Filter) ask(request *Request) (matches, converted bool) {
	around := surroundings{request}
	interfaces := &admission.RuntimeObjectInterfaces{EquivalentResourceMapper: around}
	matches, resource, _, err := matching.NewMatcher(around, nil).Matches(request.attributes(), interfaces, criteria{f})
	return matches && err == nil, resource != request.Resource
}

// readsUnknown reports whether a selector looks at a part of the request that is not known offline.
func (f *Filter) readsUnknown(request *Request) bool {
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
