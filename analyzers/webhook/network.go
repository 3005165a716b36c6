package webhook

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
)

var policyKind = schema.GroupKind{Group: "networking.k8s.io", Kind: "NetworkPolicy"}

// otherPolicyKinds can let in what a NetworkPolicy does not.
var otherPolicyKinds = []schema.GroupKind{
	{Group: "cilium.io", Kind: "CiliumNetworkPolicy"}, {Group: "cilium.io", Kind: "CiliumClusterwideNetworkPolicy"},
	{Group: "projectcalico.org", Kind: "NetworkPolicy"}, {Group: "projectcalico.org", Kind: "GlobalNetworkPolicy"},
	{Group: "crd.projectcalico.org", Kind: "NetworkPolicy"}, {Group: "crd.projectcalico.org", Kind: "GlobalNetworkPolicy"},
	{Group: "policy.networking.k8s.io", Kind: "AdminNetworkPolicy"}, {Group: "policy.networking.k8s.io", Kind: "ClusterNetworkPolicy"},
}

// checkNetworkPolicies reports the policies that together keep the server from every pod of a backend.
func checkNetworkPolicies(run *rehearsal.Run, webhook *rehearsal.Webhook) []finding.Finding {
	if !webhook.FailsClosed() {
		return nil
	}
	var isolating []*cluster.Item
	for _, workload := range webhook.Backend.Workloads {
		policies := policiesOver(run, workload)
		if len(policies) == 0 || slices.ContainsFunc(policies, func(policy *cluster.Item) bool { return mayAdmitServer(policy, workload, webhook.Backend.Port) }) {
			return nil
		}
		isolating = append(isolating, policies...)
	}
	owner := webhook.Source.Item
	found := finding.Finding{
		Remedy: "Add an ingress rule for the backend's port with no from, or with an ipBlock that holds the control plane. The API server is no pod, so no selector picks it.",
		Doubts: finding.Doubts{{Kind: finding.Inferred, Reason: "the network may not enforce policies, or may let the control plane through"}},
	}
	own := slices.IndexFunc(isolating, func(policy *cluster.Item) bool { return run.StepOf(policy) != nil && run.StepOf(policy).Run == run })
	policy := isolating[max(own, 0)]
	found.Message = fmt.Sprintf("%s keeps the API server from the pods behind %s, so %s", policy.ID, webhook.Name, consequence(webhook))
	found.Subject = "the policies over " + webhook.Service.String()
	switch {
	case own >= 0:
		found.Related = []finding.Related{phrase.Related(owner, webhook.Reference.Get("name"), "the Service that is called")}
		return []finding.Finding{phrase.At(policy, policy.Object.Get("spec", "ingress"), found)}
	case webhook.Source.Timing == rehearsal.Own:
		found.Related = []finding.Related{phrase.Related(policy, policy.Object.Get("spec", "ingress"), "the policy")}
		return []finding.Finding{phrase.At(owner, webhook.Reference.Get("name"), found)}
	}
	return nil
}

// policiesOver returns the policies that limit what reaches a workload's pods, or none where more than those may decide.
func policiesOver(run *rehearsal.Run, workload *cluster.Item) (policies []*cluster.Item) {
	if workload.Pods.Spec().Get("hostNetwork").Bool() || !workload.KnowsPodLabels() {
		return nil
	}
	for _, index := range run.Indexes() {
		for _, kind := range otherPolicyKinds {
			// Without its CRD, a cluster-scoped kind is taken to be in the bundle's namespace.
			if len(index.OfKind(kind, ""))+len(index.OfKind(kind, workload.Namespace))+len(index.OfKind(kind, run.Bundle.Namespace)) > 0 {
				return nil
			}
		}
		for _, policy := range index.OfKind(policyKind, workload.Namespace) {
			spec := policy.Object.Get("spec")
			types := spec.Get("policyTypes").Texts()
			if policy.IsPartlyUnknown("spec") {
				return nil
			}
			if run.Nearest(policy.ID) == policy && (len(types) == 0 || slices.Contains(types, "Ingress")) && selects(spec.Get("podSelector"), workload.Pods.Labels) {
				policies = append(policies, policy)
			}
		}
	}
	return policies
}

func selects(field manifest.Value, set labels.Set) bool {
	var written metav1.LabelSelector
	if runtime.DefaultUnstructuredConverter.FromUnstructured(field.Map(), &written) != nil {
		return false
	}
	selector, err := metav1.LabelSelectorAsSelector(&written)
	return err == nil && selector.Matches(set)
}

func mayAdmitServer(policy, workload *cluster.Item, servicePort manifest.Value) bool {
	return slices.ContainsFunc(policy.Object.Get("spec", "ingress").Items(), func(rule manifest.Value) bool {
		peers, ports := rule.Get("from").Items(), rule.Get("ports").Items()
		return (len(peers) == 0 || slices.ContainsFunc(peers, mayBeServer)) &&
			(len(ports) == 0 || slices.ContainsFunc(ports, func(port manifest.Value) bool { return opens(port, workload, servicePort) }))
	})
}

// mayBeServer allows for the platforms that send the server's calls through a pod of their own, or give the host network a namespace.
func mayBeServer(peer manifest.Value) bool {
	namespaces := peer.Get("namespaceSelector")
	if !namespaces.Exists() {
		return peer.Get("ipBlock").Exists()
	}
	written := fmt.Sprint(namespaces.Data())
	return selects(namespaces, labels.Set{"kubernetes.io/metadata.name": cluster.SystemNamespace, "name": cluster.SystemNamespace}) ||
		strings.Contains(written, "host-network") || strings.Contains(written, "apiserver")
}

// opens reports whether a port of a policy is the one of the pods that a Service's port leads to.
func opens(port manifest.Value, workload *cluster.Item, servicePort manifest.Value) bool {
	target := servicePort.Get("targetPort")
	if !target.Exists() {
		target = servicePort.Get("port")
	}
	number := func(field manifest.Value) int64 {
		for _, container := range workload.Pods.Containers() {
			for _, declared := range container.Get("ports").Items() {
				if field.Text() != "" && declared.Get("name").Text() == field.Text() {
					field = declared.Get("containerPort")
				}
			}
		}
		number, _ := field.Int()
		return number
	}
	first, wanted := number(port.Get("port")), number(target)
	return cluster.Protocol(port) == "TCP" && (!port.Get("port").Exists() || wanted == 0 || first <= wanted && wanted <= max(first, number(port.Get("endPort"))))
}
