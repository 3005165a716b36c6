package rehearsal

import (
	"math"
	"slices"

	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// Webhook is a backend that the server calls: an admission webhook, a conversion webhook or an
// aggregated API.
type Webhook struct {
	// Name describes it for a person: webhook "check.example.com".
	Name string
	// Admission is nil unless it is an admission webhook.
	Admission *admission.Webhook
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
func (w *Webhook) FailsClosed() bool { return w.Admission == nil || w.Admission.FailsClosed }

// isActiveAt reports whether the server calls the webhook for what is written just after a step.
func (w *Webhook) isActiveAt(step *Step) bool {
	registration := w.Source.Step
	return (w.Source.Timing != Own || registration.Precedes(step) && registration.Outcome == Applied) && step.Index <= w.until
}

func configuresAdmission(item *cluster.Item) bool {
	return item.Is(cluster.KindMutatingWebhooks, cluster.KindValidatingWebhooks, cluster.KindPolicyBinding)
}

// admissionConfigurations returns the webhook configurations and policy bindings that are there during the run, oldest first.
func (r *Run) admissionConfigurations(kinds ...string) []Source {
	indexes := []*cluster.Index{r.state.Held}
	for _, other := range r.rehearsal.admitting {
		if r.Follows(other) {
			indexes = append(indexes, other.index)
		}
	}
	var configurations []Source
	for _, index := range append(indexes, r.index) {
		for _, kind := range kinds {
			for _, item := range index.OfKind(cluster.ID{Group: cluster.GroupAdmission, Kind: kind}.GroupKind(), "") {
				if source := r.sourceOf(cluster.Supply{Item: item}); source.Step == nil || source.Step.isAccepted() {
					configurations = append(configurations, source)
				}
			}
		}
	}
	return configurations
}

// isAccepted reports whether the step's object is sent, and passes the server's own checks.
func (s *Step) isAccepted() bool {
	return !s.Skipped && s.unservedRule().IsZero() && (s.Verdict == nil || !s.Verdict.Refused)
}

func (r *Run) gatherWebhooks() {
	r.registered = map[*Step][]*Webhook{}
	latest := map[cluster.ID][]*Webhook{}
	previous := map[cluster.ID]*manifest.Object{}
	for _, source := range r.admissionConfigurations(cluster.KindMutatingWebhooks, cluster.KindValidatingWebhooks) {
		id := source.Item.ID
		for _, replaced := range latest[id] {
			if replaced.until = -1; source.Timing == Own {
				replaced.until = source.Step.Index
			}
		}
		parsed, ok := r.rehearsal.webhooks[source.Item]
		if !ok {
			parsed = admission.ParseWebhooks(source.Item.Object, previous[id], &r.rehearsal.costs)
			r.rehearsal.webhooks[source.Item] = parsed
		}
		latest[id], previous[id] = nil, source.Item.Object
		for _, entry := range parsed {
			webhook := r.addWebhook(`webhook "`+entry.Name+`"`, source, entry.Entry.Get("clientConfig", "service"))
			webhook.Admission, webhook.Deadlocked = entry, r.rehearsal.deadlocked[entry]
			webhook.Backend = r.webhookBackend(webhook)
			latest[id] = append(latest[id], webhook)
			r.registered[source.Step] = append(r.registered[source.Step], webhook)
			r.admitters.Add(entry.Filter, webhook)
		}
	}
	r.callees = map[*cluster.Item]*Webhook{}
	services := r.state.Held.OfKind(cluster.ID{Group: "apiregistration.k8s.io", Kind: cluster.KindAPIService}.GroupKind(), "")
	for _, item := range slices.Concat(services, r.index.Items()) {
		if item.Is(cluster.KindDefinition, cluster.KindAPIService) {
			r.callee(item)
		}
	}
}

// callee returns the webhook of a CRD or an APIService, or nil if it calls no Service.
func (r *Run) callee(item *cluster.Item) *Webhook {
	webhook, ok := r.callees[item]
	if ok {
		return webhook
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
		webhook = r.addWebhook(name, r.sourceOf(cluster.Supply{Item: item}), reference)
		webhook.Backend = r.backendOf(webhook)
		r.checkCertificates(webhook)
	}
	r.callees[item] = webhook
	return webhook
}

func (r *Run) addWebhook(name string, source Source, reference manifest.Value) *Webhook {
	webhook := &Webhook{Name: name, Source: source, Reference: reference, Port: 443, run: r, until: math.MaxInt}
	webhook.Service = cluster.CoreID(cluster.KindService, reference.Get("namespace").Text(), reference.Get("name").Text())
	if port, ok := reference.Get("port").Int(); ok {
		webhook.Port = port
	}
	r.Webhooks = append(r.Webhooks, webhook)
	return webhook
}

// IsCurrent reports whether the webhook is still registered when the run ends.
func (w *Webhook) IsCurrent() bool { return w.until == math.MaxInt }

// IsEverCalled is false for a webhook with no rules, and for a CRD with nothing to convert.
func (w *Webhook) IsEverCalled() bool {
	if owner := w.Source.Item; owner.Is(cluster.KindDefinition) {
		return len(cluster.ServedVersions(owner.Object)) > 1
	}
	return w.Admission == nil || w.Admission.HasRules()
}
