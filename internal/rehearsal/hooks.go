package rehearsal

import (
	"math"
	"slices"

	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// Hook is a backend that the server calls: an admission webhook, a conversion webhook or an
// aggregated API.
type Hook struct {
	// Name describes it for a person: webhook "check.example.com".
	Name string
	// Webhook is nil unless it is an admission webhook.
	Webhook *admission.Webhook
	// Source is the object that registers it, and Reference the field there that names the Service.
	Source    Source
	Reference manifest.Value
	Service   cluster.ID
	Port      int64
	Backend   *Backend
	// Deadlocked is true when its backend cannot start in this apply, because of a cycle.
	Deadlocked bool
	// Hits are the steps that fail, or get no pods, because it does not answer.
	Hits []*Step

	// run is the one whose view of the backend this is.
	run *Run
	// until is the index of the step that replaces it.
	until int
}

// FailsClosed reports whether a request fails when the backend does not answer.
func (h *Hook) FailsClosed() bool { return h.Webhook == nil || h.Webhook.FailsClosed }

// isActiveAt reports whether the server calls the hook for what is written just after a step.
func (h *Hook) isActiveAt(step *Step) bool {
	registration := h.Source.Step
	return (h.Source.Timing != Own || registration.Precedes(step) && registration.Outcome == Applied) && step.Index <= h.until
}

func isGate(item *cluster.Item) bool {
	return item.Is(cluster.KindMutatingWebhooks, cluster.KindValidatingWebhooks, cluster.KindPolicyBinding)
}

// gates returns the webhook configurations and policy bindings that are there during the run, oldest first.
func (r *Run) gates(kinds ...string) []Source {
	indexes := []*cluster.Index{r.site.existing}
	for _, other := range r.rehearsal.gated {
		if r.Follows(other) {
			indexes = append(indexes, other.index)
		}
	}
	var gates []Source
	for _, index := range append(indexes, r.index) {
		for _, kind := range kinds {
			for _, item := range index.OfKind(cluster.ID{Group: cluster.GroupAdmission, Kind: kind}.GroupKind(), "") {
				if source := r.sourceOf(cluster.Supply{Item: item}); source.Step == nil || source.Step.isAccepted() {
					gates = append(gates, source)
				}
			}
		}
	}
	return gates
}

// isAccepted reports whether the step's object is sent, and passes the server's own checks.
func (s *Step) isAccepted() bool {
	return !s.Idle && s.unservedRule().IsZero() && (s.Verdict == nil || !s.Verdict.Refused)
}

func (r *Run) gatherHooks() {
	r.registered = map[*Step][]*Hook{}
	latest := map[cluster.ID][]*Hook{}
	previous := map[cluster.ID]*manifest.Object{}
	for _, source := range r.gates(cluster.KindMutatingWebhooks, cluster.KindValidatingWebhooks) {
		id := source.Item.ID
		for _, replaced := range latest[id] {
			if replaced.until = -1; source.Timing == Own {
				replaced.until = source.Step.Index
			}
		}
		parsed, ok := r.rehearsal.webhooks[source.Item]
		if !ok {
			parsed = admission.ParseWebhooks(source.Item.Object, previous[id], &r.rehearsal.Costs)
			r.rehearsal.webhooks[source.Item] = parsed
		}
		latest[id], previous[id] = nil, source.Item.Object
		for _, webhook := range parsed {
			hook := r.addHook(`webhook "`+webhook.Name+`"`, source, webhook.Entry.Get("clientConfig", "service"))
			hook.Webhook, hook.Deadlocked = webhook, r.rehearsal.deadlocked[webhook]
			hook.Backend = r.webhookBackend(hook)
			latest[id] = append(latest[id], hook)
			r.registered[source.Step] = append(r.registered[source.Step], hook)
			r.webhooks.Add(webhook.Filter, hook)
		}
	}
	r.callees = map[*cluster.Item]*Hook{}
	services := r.site.existing.OfKind(cluster.ID{Group: "apiregistration.k8s.io", Kind: cluster.KindAPIService}.GroupKind(), "")
	for _, item := range slices.Concat(services, r.index.Items) {
		if item.Is(cluster.KindDefinition, cluster.KindAPIService) {
			r.callee(item)
		}
	}
}

// callee returns the hook of a CRD or an APIService, or nil if it calls no Service.
func (r *Run) callee(item *cluster.Item) *Hook {
	hook, ok := r.callees[item]
	if ok {
		return hook
	}
	spec := item.Object.Get("spec")
	name, reference := item.String(), spec.Get("service")
	if conversion := spec.Get("conversion"); conversion.Get("strategy").Text() == "Webhook" {
		name, reference = "the conversion webhook of "+item.Name, conversion.Get("webhook", "clientConfig", "service")
		if !reference.Exists() {
			reference = conversion.Get("webhookClientConfig", "service")
		}
	}
	if reference.Exists() {
		hook = r.addHook(name, r.sourceOf(cluster.Supply{Item: item}), reference)
		hook.Backend = r.backendOf(hook)
		r.checkCertificates(hook)
	}
	r.callees[item] = hook
	return hook
}

func (r *Run) addHook(name string, source Source, reference manifest.Value) *Hook {
	hook := &Hook{Name: name, Source: source, Reference: reference, Port: 443, run: r, until: math.MaxInt}
	hook.Service = cluster.CoreID(cluster.KindService, reference.Get("namespace").Text(), reference.Get("name").Text())
	if port, ok := reference.Get("port").Int(); ok {
		hook.Port = port
	}
	r.Hooks = append(r.Hooks, hook)
	return hook
}

// IsCurrent reports whether the hook is still registered when the run ends.
func (h *Hook) IsCurrent() bool { return h.until == math.MaxInt }

// IsEverCalled is false for a webhook with no rules, and for a CRD with nothing to convert.
func (h *Hook) IsEverCalled() bool {
	if owner := h.Source.Item; owner.Is(cluster.KindDefinition) {
		return len(cluster.ServedVersions(owner.Object)) > 1
	}
	return h.Webhook == nil || h.Webhook.HasRules()
}
