package webhook

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

var certificateKind = schema.GroupKind{Group: "cert-manager.io", Kind: "Certificate"}

// injections are the annotations by which cert-manager fills in a caBundle, with the kind that each names.
var injections = []struct {
	annotation string
	kind       schema.GroupKind
}{
	{"cert-manager.io/inject-ca-from", certificateKind},
	{"cert-manager.io/inject-ca-from-secret", schema.GroupKind{Kind: cluster.KindSecret}},
}

// unreachable returns what keeps the server from talking to a backend that runs.
func unreachable(run *rehearsal.Run, webhook *rehearsal.Webhook) (all []finding.Finding) {
	if webhook.Backend.Fault != rehearsal.Sound || len(webhook.Backend.Workloads) == 0 || !webhook.IsCurrent() || !webhook.IsEverCalled() {
		return nil
	}
	if webhook.Source.Timing == rehearsal.Own && !webhook.Source.Step.Skipped && !webhook.Source.Item.Object.Get("spec", "insecureSkipTLSVerify").Bool() {
		all = checkTrust(run, webhook)
	}
	all = append(all, checkNetworkPolicies(run, webhook)...)
	for i := range all {
		all[i].Rule, all[i].Cure, all[i].Effect = ruleid.WebhookBackend, finding.CureEdit, finding.NeverRuns
		if !webhook.FailsClosed() {
			all[i].Effect = finding.DoesNothing
		}
	}
	return all
}

func checkTrust(run *rehearsal.Run, webhook *rehearsal.Webhook) []finding.Finding {
	owner := webhook.Source.Item
	if owner.Object.Annotation("service.beta.openshift.io/inject-cabundle") == "true" {
		// OpenShift makes both the certificate and the CA.
		return nil
	}
	for _, injection := range injections {
		field := owner.Object.Get("metadata", "annotations").Key(injection.annotation)
		if field.Text() == "" {
			continue
		}
		if !owner.Knows(field) {
			return nil
		}
		namespace, name, hasNamespace := strings.Cut(field.Text(), "/")
		if !hasNamespace {
			return []finding.Finding{phrase.At(owner, field, finding.Finding{
				Message: fmt.Sprintf("%s takes its CA from %q, which lacks a namespace, so none is injected and %s", owner.ID, field.Text(), consequence(webhook)),
				Remedy:  "Write it as NAMESPACE/NAME.",
			})}
		}
		id := cluster.NewID(injection.kind, namespace, name)
		if own := cluster.NewID(injection.kind, run.Bundle.Namespace, name); run.Bundle.NamespaceGuessed && !isSupplied(run, id) {
			if item := run.Nearest(own); item != nil && item.Object.Namespace() == "" {
				id = own
			}
		}
		if !isSupplied(run, id) {
			return absentAuthority(run, webhook, field, id)
		}
		return checkNames(run, webhook, run.Nearest(id))
	}
	return nil
}

func isSupplied(run *rehearsal.Run, id cluster.ID) bool {
	for _, index := range run.Indexes() {
		for range index.Supplies(id) {
			return true
		}
	}
	return run.Lookup(id).Presence == cluster.Present
}

func absentAuthority(run *rehearsal.Run, webhook *rehearsal.Webhook, field manifest.Value, id cluster.ID) []finding.Finding {
	doubts, hint := run.Lookup(id).Doubts, phrase.Nearest(run.Indexes(), id)
	if run.Bundle.Incomplete {
		doubts = doubts.With(finding.UnrenderedPart, "a part of the bundle could not be rendered")
	}
	if slices.ContainsFunc(webhook.Backend.Workloads, func(workload *cluster.Item) bool {
		return run.Allows(workload, id, "create") || run.Allows(workload, webhook.Source.Item.ID, "update", "patch")
	}) {
		// Such a backend makes its own certificate, as cert-manager's does.
		if id.Kind == cluster.KindSecret {
			return nil
		}
		doubts = doubts.With(finding.PossibleCreator, "the backend may make it, or write the caBundle itself")
	}
	return []finding.Finding{phrase.At(webhook.Source.Item, field, finding.Finding{
		Message: fmt.Sprintf("%s takes its CA from %s, which nothing creates, so %s%s", webhook.Source.Item.ID, id, consequence(webhook), phrase.Unless(doubts, nil)),
		Remedy:  hint + "Name the backend's " + id.Kind + ". A name prefix or a namespace set by an overlay does not reach this annotation.",
		Doubts:  doubts, Subject: "the CA from " + id.String(),
	})}
}

// checkNames looks for the Service's name in the Certificates that the backend may serve. injected may be nil.
func checkNames(run *rehearsal.Run, webhook *rehearsal.Webhook, injected *cluster.Item) []finding.Finding {
	var served []*cluster.Item
	var doubts finding.Doubts
	mounted := mountedSecrets(webhook.Backend.Workloads)
	for _, index := range run.Indexes() {
		for _, certificate := range index.OfKind(certificateKind, webhook.Backend.Service.Namespace) {
			if slices.Contains(mounted, certificate.Object.Get("spec", "secretName").Text()) && run.Nearest(certificate.ID) == certificate {
				served = append(served, certificate)
			}
		}
	}
	isLeaf := injected != nil && injected.GroupKind() == certificateKind && !injected.Object.Get("spec", "isCA").Bool()
	if !isLeaf || !slices.Contains(served, injected) {
		doubts = doubts.With(finding.Inferred, "the backend may serve another certificate")
	}
	if isLeaf {
		served = slices.Insert(served, 0, injected)
	}
	host := webhook.Service.Name + "." + webhook.Service.Namespace + ".svc"
	if slices.ContainsFunc(served, func(certificate *cluster.Item) bool { return mayName(certificate, host) }) {
		return nil
	}
	served = slices.DeleteFunc(served, func(certificate *cluster.Item) bool { return certificate.Object.Get("spec", "isCA").Bool() })
	if len(served) == 0 {
		return nil
	}
	return []finding.Finding{phrase.At(served[0], served[0].Object.Get("spec", "dnsNames"), finding.Finding{
		Message: fmt.Sprintf("%s lacks the name %s, by which the server calls %s, so %s", served[0].ID, host, webhook.Name, consequence(webhook)),
		Remedy:  "Add that name to dnsNames. The server checks for exactly this form.",
		Doubts:  doubts, Subject: served[0].String() + " for " + host,
		Related: []finding.Related{phrase.Related(webhook.Source.Item, webhook.Reference.Get("name"), "the Service that is called")},
	})}
}

func mountedSecrets(workloads []*cluster.Item) (names []string) {
	for _, workload := range workloads {
		for _, volume := range workload.Pods.Spec().Get("volumes").Items() {
			names = append(names, volume.Get("secret", "secretName").Text())
			for _, projection := range volume.Get("projected", "sources").Items() {
				names = append(names, projection.Get("secret", "name").Text())
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func mayName(certificate *cluster.Item, host string) bool {
	_, domain, _ := strings.Cut(host, ".")
	return certificate.IsPartlyUnknown("spec", "dnsNames") || slices.ContainsFunc(certificate.Object.Get("spec", "dnsNames").Texts(), func(name string) bool {
		return strings.EqualFold(name, host) || strings.EqualFold(name, "*."+domain) || cluster.IsPlaceholder(name)
	})
}
