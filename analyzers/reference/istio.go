package reference

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/ecosystem"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/suggest"
)

const istioGroup = "networking.istio.io"

func reportVirtualService(step *rehearsal.Step, report func(finding.Finding)) {
	if step.Item.Group != istioGroup || step.Item.Kind != "VirtualService" {
		return
	}
	for _, need := range step.Needs {
		if path := need.Field.Path(); need.Kind == cluster.KindService {
			reportSubset(step, need.ID, step.Object.Root().At(path[:len(path)-1]).Get("subset"), report)
		} else if need.Kind == "Gateway" {
			reportHosts(step, need, report)
		}
	}
}

// reportHosts finds a Gateway none of whose servers takes any of a VirtualService's hosts.
func reportHosts(step *rehearsal.Step, need cluster.Need, report func(finding.Finding)) {
	hosts, gateways := step.Object.Get("spec", "hosts"), variants(step.Run, need.ID)
	var served []string
	for _, gateway := range gateways {
		for _, entry := range gateway.Top().All("spec.servers.*.hosts.*") {
			if !gateway.Knows(entry) || slices.ContainsFunc(hosts.Items(), func(host manifest.Value) bool { return serves(gateway, entry.Text(), step, host) }) {
				return
			}
			served = append(served, entry.Text())
		}
	}
	if len(served) > 0 && len(hosts.Items()) > 0 {
		report(phrase.At(step.Item, need.Field, finding.Finding{
			Rule: ruleid.RouteUnattached, Effect: finding.DoesNothing,
			Message: fmt.Sprintf("%s gets no traffic from %s: none of its servers takes any of the hosts from namespace %s", step.Item.ID, need.ID, step.Namespace),
			Remedy:  "Correct the hosts, or add them to a server. The Gateway takes " + phrase.List(slices.Compact(slices.Sorted(slices.Values(served)))) + ".",
			Related: []finding.Related{phrase.Related(gateways[0], gateways[0].Object.Get("spec", "servers"), "the Gateway's servers")},
		}))
	}
}

// serves reports whether a server's entry, [NAMESPACE/]HOST, may take one host of a step.
func serves(gateway *cluster.Item, entry string, step *rehearsal.Step, host manifest.Value) bool {
	namespace, pattern, isLimited := strings.Cut(entry, "/")
	if !isLimited {
		namespace, pattern = "*", entry
	} else if namespace == "." {
		namespace = gateway.Namespace
	}
	// A short name is completed with the cluster's domain.
	fits := !step.Item.Knows(host) || hostsOverlap(pattern, host.Text()) || hostsOverlap(pattern, host.Text()+"."+step.Namespace+".svc.cluster.local")
	return fits && (namespace == "*" || namespace == step.Namespace || isNamespaceGuessed(step.Run, step.Item))
}

// reportSubset finds a subset that no DestinationRule of the Service defines.
func reportSubset(step *rehearsal.Step, service cluster.ID, subset manifest.Value, report func(finding.Finding)) {
	if subset.Text() == "" || !step.Item.Knows(subset) {
		return
	}
	run, kind := step.Run, schema.GroupKind{Group: istioGroup, Kind: "DestinationRule"}
	var defined []string
	for _, index := range run.Indexes() {
		rules := index.OfKind(kind, cluster.AnyNamespace)
		if len(rules) > mostSelectable {
			return
		}
		for _, rule := range slices.DeleteFunc(slices.Clone(rules), func(rule *cluster.Item) bool { return !mayGovern(run, rule, service) }) {
			for _, name := range rule.Top().All("spec.subsets.*.name") {
				if name.Text() == subset.Text() || !rule.Knows(name) {
					return
				}
				defined = append(defined, name.Text())
			}
		}
	}
	found := finding.Finding{
		Rule: ruleid.ReferenceMissing, Effect: finding.DoesNothing, Doubts: run.ClusterDoubts(), Subject: fmt.Sprintf("%s subset %s", service, subset.Text()),
		Message: fmt.Sprintf("%s routes to the subset %q of %s, which no DestinationRule defines, so those requests fail", step.Item.ID, subset.Text(), service),
		Remedy:  phrase.Sentence(suggest.DidYouMean(subset.Text(), defined)) + "Add the subset to the DestinationRule for that host, or correct the name.",
	}
	if defined == nil && !run.Target.Complete && (run.Nearest(service) == nil || run.CreatorOf(cluster.NewID(kind, service.Namespace, service.Name)) != nil) {
		found.Doubts = found.Doubts.With(finding.UnseenSupplier, "whatever brings the Service may well supply it")
	}
	report(phrase.At(step.Item, subset, found))
}

func mayGovern(run *rehearsal.Run, rule *cluster.Item, service cluster.ID) bool {
	host := rule.Object.Get("spec", "host")
	namespace, name := ecosystem.Host.Split(host.Text())
	return !rule.Knows(host) || hostsOverlap(host.Text(), service.Name+"."+service.Namespace+".svc.cluster.local") ||
		name == service.Name && (cmp.Or(namespace, rule.Namespace) == service.Namespace || isNamespaceGuessed(run, rule))
}
