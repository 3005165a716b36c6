package webhook

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// mostShown is how many of the objects that a backend fails get a place of their own.
const mostShown = 3

// isWorthReporting passes over what the cluster holds and this apply never calls. An APIService
// is the exception: discovery calls it for every client.
func isWorthReporting(run *rehearsal.Run, hook *rehearsal.Hook) bool {
	if hook.Backend.Fault == rehearsal.Sound || hook.Backend.Maker.Excuses(run) {
		return false
	}
	owner := hook.Source.Item
	return len(hook.Hits) > 0 || hook.Source.Timing == rehearsal.Own && hook.IsCurrent() && !hook.Source.Step.Idle ||
		hook.Source.Timing == rehearsal.Held && owner.Is(cluster.KindAPIService) && run.Nearest(owner.ID) == owner
}

func backendFinding(run *rehearsal.Run, hook *rehearsal.Hook) finding.Finding {
	backend, owner := hook.Backend, hook.Source.Item
	found := finding.Finding{Rule: ruleid.WebhookBackend, Cure: finding.CureEdit}
	if backend.Fault == rehearsal.BadCertificates {
		found.Message = fmt.Sprintf("the caBundle of %s holds no certificate, so the server accepts the CRD and never serves its kind", hook.Name)
		found.Remedy = "Take the placeholder out, or have a controller such as cert-manager inject the certificate."
		return phrase.At(owner, cluster.Certificates(owner), backend.Certain && len(hook.Hits) > 0, found)
	}
	trouble := describeFault(hook, &found)
	found.Message = fmt.Sprintf("%s calls %s, %s, so %s", hook.Name, hook.Service, trouble, consequence(hook))
	if backend.Fault == rehearsal.NoService || backend.Fault == rehearsal.NoPods {
		found.Message += phrase.Unless(run, backend.Certain, backend.Maker)
		found.Subject = owner.String() + " calls " + hook.Service.String()
	}
	if hook.Source.Timing == rehearsal.Held && !owner.Is(cluster.KindDefinition) {
		found.Remedy += "\nIf it is left over from something that was uninstalled, remove it:\n" + deletion(hook)
	}
	hits := slices.Compact(hook.Hits)
	for _, hit := range hits[:min(len(hits), mostShown)] {
		found.Related = append(found.Related, phrase.Related(hit.Item, phrase.Name(hit.Item), hit.Item.String()+" fails on it"))
	}
	field := hook.Reference.Get("name")
	if port := hook.Reference.Get("port"); backend.Fault == rehearsal.NoPort && port.Exists() {
		field = port
	}
	isCalled := len(hits) > 0 || hook.Source.Timing == rehearsal.Own && hook.IsEverCalled()
	return phrase.At(owner, field, backend.Certain && hook.FailsClosed() && isCalled, found)
}

// describeFault gives found its remedy and related places, and returns what is wrong with the Service.
func describeFault(hook *rehearsal.Hook, found *finding.Finding) string {
	service := hook.Backend.Service
	at := func(message string, field ...string) {
		found.Related = append(found.Related, phrase.Related(service, service.Object.Get(field...), message))
	}
	switch hook.Backend.Fault {
	case rehearsal.NoPort:
		at("the Service's ports", "spec", "ports")
		found.Remedy = "Name one of the Service's ports in the service reference; it is 443 when none is named."
		return fmt.Sprintf("which has no port %d", hook.Port)
	case rehearsal.NoPods:
		at("the Service's selector", "spec", "selector")
		found.Remedy = "Make the selector match the labels of the backend's pod template, and run at least one replica."
		return fmt.Sprintf("whose selector %s picks no running pods", labels.Set(cluster.Selector(service)))
	case rehearsal.NoTargetPort:
		target := hook.Backend.Port.Get("targetPort")
		found.Related = append(found.Related, phrase.Related(service, target, "the Service's target port"))
		found.Remedy = "Give a port of the backend's container that name, or target its number."
		return fmt.Sprintf("which targets a port named %q that its pods do not have", target.Text())
	default:
		found.Remedy = "Add the Service, or correct the name and namespace here. A name prefix or a namespace set by an overlay often misses this field."
		return "which nothing creates"
	}
}

func consequence(hook *rehearsal.Hook) string {
	switch {
	case hook.Source.Item.Is(cluster.KindAPIService):
		return "its API is unavailable and discovery fails"
	case hook.Webhook == nil:
		return "every conversion between its versions fails"
	case hook.FailsClosed():
		return "the server refuses all that the webhook matches"
	}
	return "the webhook is skipped without a word"
}
