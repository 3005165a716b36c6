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
func isWorthReporting(run *rehearsal.Run, webhook *rehearsal.Webhook) bool {
	if webhook.Backend.Fault == rehearsal.Sound || webhook.Backend.Creator.Excuses(run) {
		return false
	}
	owner := webhook.Source.Item
	return len(webhook.Hits) > 0 || webhook.Source.Timing == rehearsal.Own && webhook.IsCurrent() && !webhook.Source.Step.Skipped ||
		webhook.Source.Timing == rehearsal.Held && owner.Is(cluster.KindAPIService) && run.Nearest(owner.ID) == owner
}

func backendFinding(webhook *rehearsal.Webhook) finding.Finding {
	backend, owner := webhook.Backend, webhook.Source.Item
	found := finding.Finding{Rule: ruleid.WebhookBackend, Effect: effectOf(webhook), Doubts: backend.Doubts, Cure: finding.CureEdit}
	if backend.Fault == rehearsal.BadCertificates {
		found.Message = fmt.Sprintf("the caBundle of %s holds no certificate, so the server accepts the CRD and never serves its kind", webhook.Name)
		found.Remedy = "Take the placeholder out, or have a controller such as cert-manager inject the certificate."
		return phrase.At(owner, cluster.Certificates(owner), found)
	}
	trouble := describeFault(webhook, &found)
	found.Message = fmt.Sprintf("%s calls %s, %s, so %s", webhook.Name, webhook.Service, trouble, consequence(webhook))
	if backend.Fault == rehearsal.NoService || backend.Fault == rehearsal.NoPods {
		found.Message += phrase.Unless(backend.Doubts, backend.Creator)
		found.Subject = owner.String() + " calls " + webhook.Service.String()
	}
	if webhook.Source.Timing == rehearsal.Held && !owner.Is(cluster.KindDefinition) {
		found.Remedy += "\nIf it is left over from something that was uninstalled, remove it:\n" + deletion(webhook)
	}
	hits := slices.Compact(webhook.Hits)
	for _, hit := range hits[:min(len(hits), mostShown)] {
		found.Related = append(found.Related, phrase.Related(hit.Item, phrase.Name(hit.Item), hit.Item.String()+" fails on it"))
	}
	field := webhook.Reference.Get("name")
	if port := webhook.Reference.Get("port"); backend.Fault == rehearsal.NoPort && port.Exists() {
		field = port
	}
	return phrase.At(owner, field, found)
}

func effectOf(webhook *rehearsal.Webhook) finding.Effect {
	switch {
	case !webhook.FailsClosed():
		return finding.DoesNothing
	case len(webhook.Hits) > 0:
		return finding.Refused
	case webhook.Backend.Fault == rehearsal.BadCertificates:
	case !webhook.IsEverCalled() && webhook.Admission == nil:
		// A CRD of one version has nothing to convert.
		return finding.Advice
	case webhook.Source.Timing == rehearsal.Own && webhook.IsEverCalled():
		return finding.NeverRuns
	}
	return finding.FailsLater
}

// describeFault gives found its remedy and related places, and returns what is wrong with the Service.
func describeFault(webhook *rehearsal.Webhook, found *finding.Finding) string {
	service := webhook.Backend.Service
	at := func(message string, field ...string) {
		found.Related = append(found.Related, phrase.Related(service, service.Object.Get(field...), message))
	}
	switch webhook.Backend.Fault {
	case rehearsal.NoPort:
		at("the Service's ports", "spec", "ports")
		found.Remedy = "Name one of the Service's ports in the service reference; it is 443 when none is named."
		return fmt.Sprintf("which has no port %d", webhook.Port)
	case rehearsal.NoPods:
		at("the Service's selector", "spec", "selector")
		found.Remedy = "Make the selector match the labels of the backend's pod template, and run at least one replica."
		return fmt.Sprintf("whose selector %s picks no running pods", labels.Set(cluster.Selector(service)))
	case rehearsal.Unavailable:
		evidence := webhook.Backend.Evidence
		found.Related = append(found.Related, phrase.Related(evidence, evidence.Object.Get("status"), "the status of "+evidence.String()))
		found.Remedy = "Bring the backend up before the apply. If it has recovered since, save the snapshot anew."
		return "which the snapshot shows with no available pod"
	case rehearsal.NoTargetPort:
		target := webhook.Backend.Port.Get("targetPort")
		found.Related = append(found.Related, phrase.Related(service, target, "the Service's target port"))
		found.Remedy = "Give a port of the backend's container that name, or target its number."
		return fmt.Sprintf("which targets a port named %q that its pods do not have", target.Text())
	default:
		found.Remedy = "Add the Service, or correct the name and namespace here. A name prefix or a namespace set by an overlay often misses this field."
		return "which nothing creates"
	}
}

func consequence(webhook *rehearsal.Webhook) string {
	switch {
	case webhook.Source.Item.Is(cluster.KindAPIService):
		return "its API is unavailable and discovery fails"
	case webhook.Admission == nil:
		return "every conversion between its versions fails"
	case webhook.FailsClosed():
		return "the server refuses all that the webhook matches"
	}
	return "the webhook is skipped without a word"
}
