package admission

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	registration "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/predicates/rules"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// Webhook is one entry of a webhook configuration.
type Webhook struct {
	Name string
	// Entry is its place in the configuration.
	Entry       manifest.Value
	FailsClosed bool
	Filter      *Filter

	meter       *Meter
	undecidable bool
	// isOpen is true when a variable stands in its selectors or conditions.
	isOpen     bool
	conditions func() matchconditions.Matcher
}

// ParseWebhooks returns the webhooks of a configuration. previous is the configuration that it is
// applied over, or nil; an apply keeps the fields that it does not name, such as rules that the
// backend filled in.
func ParseWebhooks(configuration, previous *manifest.Object, meter *Meter) []*Webhook {
	var webhooks []*Webhook
	for _, entry := range configuration.Get("webhooks").Items() {
		var written registration.ValidatingWebhook
		fields := maps.Clone(entryNamed(previous, entry.Get("name").Text()))
		if fields == nil {
			fields = map[string]any{}
		}
		maps.Copy(fields, entry.Map())
		// A certificate that is still a placeholder must not hide the rest.
		delete(fields, "clientConfig")
		if runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &written) == nil {
			webhooks = append(webhooks, newWebhook(entry, written, account{meter, configuration}))
		}
	}
	return webhooks
}

func entryNamed(configuration *manifest.Object, name string) map[string]any {
	if configuration != nil {
		for _, entry := range configuration.Get("webhooks").Items() {
			if entry.Get("name").Text() == name {
				return entry.Map()
			}
		}
	}
	return nil
}

func newWebhook(entry manifest.Value, written registration.ValidatingWebhook, costs account) *Webhook {
	isBeta := costs.owner.GVK().Version == "v1beta1"
	if isBeta && written.FailurePolicy == nil {
		written.FailurePolicy = new(registration.Ignore)
	}
	if isBeta && written.MatchPolicy == nil {
		written.MatchPolicy = new(registration.Exact)
	}
	resources := registration.MatchResources{
		NamespaceSelector: written.NamespaceSelector, ObjectSelector: written.ObjectSelector, MatchPolicy: written.MatchPolicy,
	}
	for _, rule := range written.Rules {
		resources.ResourceRules = append(resources.ResourceRules, registration.NamedRuleWithOperations{RuleWithOperations: rule})
	}
	return &Webhook{
		Name: written.Name, Entry: entry, Filter: newFilter(resources),
		FailsClosed: written.FailurePolicy == nil || *written.FailurePolicy == registration.Fail,
		meter:       costs.Meter, undecidable: anyUndecidable(written.MatchConditions),
		isOpen: slices.ContainsFunc([]string{"namespaceSelector", "objectSelector", "matchConditions"}, func(field string) bool {
			return costs.owner.IsPartlyUnknown(entry.Get(field))
		}),
		conditions: sync.OnceValue(func() matchconditions.Matcher {
			if len(written.MatchConditions) == 0 {
				return nil
			}
			return costs.compileConditions(cel.NewConditionCompiler(baseEnvironment()), written.MatchConditions,
				cel.OptionalVariableDeclarations{HasAuthorizer: true}, written.FailurePolicy)
		}),
	}
}

// HasRules reports whether the webhook is ever called as it stands.
func (w *Webhook) HasRules() bool { return len(w.Filter.resources.ResourceRules) > 0 }

// Names reports whether a rule asks for a resource's own API group, and not for all of them.
func (w *Webhook) Names(resource schema.GroupResource) bool {
	return slices.ContainsFunc(w.Filter.resources.ResourceRules, func(rule registration.NamedRuleWithOperations) bool {
		return slices.Contains(rule.APIGroups, resource.Group)
	})
}

// Takes reports whether the server would call the webhook for a request.
func (w *Webhook) Takes(ctx context.Context, request *Request) Match {
	matches, converted := w.Filter.match(request)
	if !matches || !w.HasRules() || rules.IsExemptAdmissionConfigurationResource(request.attributes()) {
		return No
	}
	selected := Yes
	if w.isOpen || w.Filter.readsUnknown(request) {
		selected = Maybe
	}
	conditions := w.conditions()
	if conditions == nil {
		return selected
	}
	if w.meter.Culprit() != nil {
		return No
	}
	versioned, whole := request.versioned()
	result := conditions.Match(ctx, versioned, nil, allowsAll{})
	switch {
	case !result.Matches && result.Error == nil:
		return No
	case w.undecidable || converted || request.Unknown != (Parts{}) || !whole && result.Error != nil:
		return Maybe
	}
	return selected
}

// namedResources maps the words in a webhook's name to the core resource that they speak of.
var namedResources = map[string]string{
	"config": "configmaps", "configs": "configmaps", "configmap": "configmaps", "configmaps": "configmaps",
	"settings": "configmaps", "secret": "secrets", "secrets": "secrets",
	"pod": "pods", "pods": "pods", "sidecar": "pods", "inject": "pods", "injector": "pods",
}

// Inferred returns the webhook with the rules that its backend is likely to give it, judged by its
// name or else by selectors that pick settings out, or nil if nothing tells.
func (w *Webhook) Inferred() *Webhook {
	var resources []string
	first, _, _ := strings.Cut(w.Name, ".")
	for word := range strings.SplitSeq(first, "-") {
		if resource := namedResources[word]; resource != "" {
			resources = append(resources, resource)
		}
	}
	if resources == nil && w.Filter.optsIn() {
		resources = []string{"configmaps", "secrets"}
	}
	if resources == nil {
		return nil
	}
	inferred, filter := *w, Filter{resources: w.Filter.resources, namespaces: w.Filter.namespaces, labels: w.Filter.labels}
	filter.resources.ResourceRules = []registration.NamedRuleWithOperations{{RuleWithOperations: registration.RuleWithOperations{
		Operations: []registration.OperationType{registration.Create, registration.Update},
		Rule:       registration.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: resources},
	}}}
	inferred.Filter = &filter
	return &inferred
}
