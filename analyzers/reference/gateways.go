package reference

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/suggest"
)

const gatewayGroup = "gateway.networking.k8s.io"

const gatewayAndRoute = `apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: front, namespace: default}
spec:
  gatewayClassName: edge
  listeners:
  - {name: web, port: 80, protocol: HTTP, hostname: "*.example.com"}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop, namespace: default}
spec:
  parentRefs:
  - name: front
`

var unattachedRule = &analyzers.Rule{
	Name:     ruleid.RouteUnattached.Name,
	Severity: finding.Warning,
	Summary:  "A Gateway API route or an Istio VirtualService names a Gateway that has no listener for it.",
	Why: "The server accepts the route, and only its status says that no listener takes it, so it gets no traffic. " +
		"A listener must fit the route's section name, port, kind and host names, and by default takes routes of its own namespace only.",
	Remedy: "Correct the route's reference or host names, or widen the listener's hostname or allowedRoutes.",
	Example: analyzers.Example{
		Failing: gatewayAndRoute + "  hostnames: [shop.example.org]\n",
		Mended:  gatewayAndRoute + "  hostnames: [shop.example.com]\n",
	},
}

func reportGatewayAPI(step *rehearsal.Step, report func(finding.Finding)) {
	if step.Item.Group != gatewayGroup {
		return
	}
	for _, need := range step.Needs {
		switch {
		case need.Kind == "Gateway":
			path := need.Field.Path()
			reportAttachment(step, need, step.Object.Root().At(path[:len(path)-1]), report)
		case need.Group == "" && need.Namespace != step.Namespace:
			reportGrant(step, need, report)
		}
	}
}

// refusal is why a listener does not take a route. Of several, the one that got furthest is told.
type refusal struct {
	stage          int
	field          manifest.Value
	reason, remedy string
}

func reportAttachment(step *rehearsal.Step, need cluster.Need, parent manifest.Value, report func(finding.Finding)) {
	var furthest *refusal
	var gateway *cluster.Item
	for _, candidate := range variants(step.Run, need.ID) {
		listeners := candidate.Object.Get("spec", "listeners").Items()
		if len(listeners) == 0 {
			return
		}
		for _, listener := range listeners {
			refused := attachment{step, parent, candidate, listener}.refusal()
			if refused == nil {
				return
			}
			if furthest == nil || refused.stage > furthest.stage {
				furthest, gateway = refused, candidate
			}
		}
	}
	if furthest != nil {
		report(phrase.At(step.Item, furthest.field, finding.Finding{
			Rule: ruleid.RouteUnattached, Effect: finding.DoesNothing, Remedy: furthest.remedy,
			Message: fmt.Sprintf("%s gets no traffic from %s: %s", step.Item.ID, gateway.ID, furthest.reason),
			Related: []finding.Related{phrase.Related(gateway, gateway.Object.Get("spec", "listeners"), "the Gateway's listeners")},
		}))
	}
}

// attachment is one of a route's parentRefs, held against one listener.
type attachment struct {
	*rehearsal.Step
	parent   manifest.Value
	gateway  *cluster.Item
	listener manifest.Value
}

// differs reports whether a field of the reference is set, and is known not to be the listener's.
func (a attachment) differs(inParent, inListener string) bool {
	wanted, has := a.parent.Get(inParent), a.listener.Get(inListener)
	return wanted.Exists() && a.Item.Knows(wanted) && a.gateway.Knows(has) && fmt.Sprint(wanted.Data()) != fmt.Sprint(has.Data())
}

func (a attachment) refusal() *refusal {
	name, hosts := a.listener.Get("name").Text(), a.Object.Get("spec", "hostnames")
	switch section, host := a.parent.Get("sectionName"), a.listener.Get("hostname"); {
	case a.differs("sectionName", "name"):
		var names []string
		for _, listener := range a.gateway.Object.Get("spec", "listeners").Items() {
			names = append(names, listener.Get("name").Text())
		}
		return &refusal{0, section, fmt.Sprintf("no listener is named %q", section.Text()),
			phrase.Sentence(suggest.DidYouMean(section.Text(), names)) + "The listeners are " + phrase.List(names) + "."}
	case a.differs("port", "port"):
		return &refusal{1, a.parent.Get("port"), fmt.Sprintf("no such listener has port %v", a.parent.Get("port").Data()), "Give the port of a listener, or none."}
	case !a.takesKind():
		return &refusal{2, a.parent.Get("name"), fmt.Sprintf("listener %q takes no %s", name, a.Item.Kind),
			"Attach it to a listener whose protocol and allowedRoutes.kinds fit it."}
	case host.Text() != "" && a.gateway.Knows(host) && len(hosts.Items()) > 0 && !slices.ContainsFunc(hosts.Items(), func(own manifest.Value) bool {
		return !a.Item.Knows(own) || hostsOverlap(own.Text(), host.Text())
	}):
		return &refusal{3, hosts, fmt.Sprintf("listener %q is for %s, which none of the route's hostnames fits", name, host.Text()),
			"Correct the hostnames, or attach it to a listener for them. *.example.com does not cover example.com."}
	case !a.takesNamespace():
		return &refusal{4, a.parent.Get("name"), fmt.Sprintf("listener %q takes no routes from namespace %s", name, a.Namespace),
			"Set the listener's allowedRoutes.namespaces, whose default is the Gateway's own namespace, or give the namespace the labels that it selects."}
	}
	return nil
}

// routesByProtocol are the kinds that any implementation lets a listener take.
var routesByProtocol = map[string][]string{
	"HTTP": {"HTTPRoute", "GRPCRoute"}, "HTTPS": {"HTTPRoute", "GRPCRoute"}, "TLS": {"TLSRoute", "TCPRoute"}, "TCP": {"TCPRoute", "TLSRoute"}, "UDP": {"UDPRoute"},
}

func (a attachment) takesKind() bool {
	allowed := a.listener.Get("allowedRoutes", "kinds")
	if len(allowed.Items()) > 0 || !a.gateway.Knows(allowed) {
		return a.gateway.Object.IsPartlyUnknown(allowed) ||
			slices.ContainsFunc(allowed.Items(), func(kind manifest.Value) bool { return kind.Get("kind").Text() == a.Item.Kind })
	}
	kinds, isStandard := routesByProtocol[a.listener.Get("protocol").Text()]
	return !isStandard || slices.Contains(kinds, a.Item.Kind)
}

func (a attachment) takesNamespace() bool {
	allowed := a.listener.Get("allowedRoutes", "namespaces")
	if a.gateway.Object.IsPartlyUnknown(allowed) || isNamespaceGuessed(a.Run, a.Item) {
		return true
	}
	switch cmp.Or(allowed.Get("from").Text(), "Same") {
	case "Same":
		return a.Namespace == a.gateway.Namespace
	case "Selector":
		selector := parseSelector(allowed.Get("selector"))
		return selector == nil || a.mayFitNamespace(selector)
	}
	return true
}

func (a attachment) mayFitNamespace(selector labels.Selector) bool {
	merged := labels.Set{corev1.LabelMetadataName: a.Namespace}
	manifests := variants(a.Run, cluster.NamespaceID(a.Namespace))
	for _, namespace := range manifests {
		if merged = labels.Merge(merged, namespace.Object.Labels()); namespace.IsPartlyUnknown("metadata") || selector.Matches(merged) {
			return true
		}
	}
	requirements, _ := selector.Requirements()
	return len(manifests) == 0 && !slices.ContainsFunc(requirements, func(r labels.Requirement) bool {
		return r.Key() == corev1.LabelMetadataName && !r.Matches(merged)
	})
}

// hostsOverlap reports whether some host fits both names, either of which may start with a wildcard.
func hostsOverlap(a, b string) bool {
	covers := func(wide, narrow string) bool {
		suffix, isWild := strings.CutPrefix(wide, "*")
		return isWild && strings.HasSuffix(narrow, suffix)
	}
	a, b = strings.ToLower(a), strings.ToLower(b)
	return a == b || covers(a, b) || covers(b, a)
}

// reportGrant finds a reference into another namespace that no ReferenceGrant there permits.
func reportGrant(step *rehearsal.Step, need cluster.Need, report func(finding.Finding)) {
	run, id := step.Run, cluster.ID{Group: gatewayGroup, Kind: "ReferenceGrant", Namespace: need.Namespace}
	if cluster.IsPlaceholder(need.Namespace) || isNamespaceGuessed(run, step.Item) || run.Lookup(id).Presence == cluster.Present {
		return
	}
	var near *cluster.Item
	for _, index := range run.Indexes() {
		for _, grant := range index.OfKind(id.GroupKind(), cluster.AnyNamespace) {
			isThere := grant.Namespace == need.Namespace || isNamespaceGuessed(run, grant)
			if isThere && grants(grant, step.Item, need.ID) {
				return
			}
			if isThere || grants(grant, step.Item, need.ID) {
				near = grant
			}
		}
	}
	found := finding.Finding{
		Rule: ruleid.ReferenceMissing, Effect: finding.DoesNothing, Doubts: run.ClusterDoubts(),
		Message: fmt.Sprintf("%s %s %s, which no ReferenceGrant in namespace %s permits, so the reference is refused", step.Item.ID, need.Relation, need.ID, need.Namespace),
		Remedy: fmt.Sprintf("Add a ReferenceGrant to namespace %s, from the kind %s in namespace %s to the kind %s.",
			need.Namespace, step.Item.Kind, step.Namespace, need.Kind) + phrase.Declare(run, "objects"),
	}
	if near != nil {
		found.Related = []finding.Related{phrase.Related(near, near.Object.Get("spec"), near.String()+" does not cover it")}
	} else if creator := run.CreatorOf(id); creator.Excuses(run) || !run.Target.Complete && run.Nearest(need.ID) == nil {
		found.Doubts = found.Doubts.With(finding.UnseenSupplier, "whatever brings the "+need.Kind+" may well supply it")
	}
	report(phrase.At(step.Item, need.Field, found))
}

func grants(grant, user *cluster.Item, target cluster.ID) bool {
	spec := grant.Object.Get("spec")
	return grant.IsPartlyUnknown("spec") || slices.ContainsFunc(spec.Get("from").Items(), func(from manifest.Value) bool {
		return from.Get("group").Text() == user.Group && from.Get("kind").Text() == user.Kind && from.Get("namespace").Text() == user.Namespace
	}) && slices.ContainsFunc(spec.Get("to").Items(), func(to manifest.Value) bool {
		return slices.Contains([]string{"", "core"}, to.Get("group").Text()) && to.Get("kind").Text() == target.Kind && cmp.Or(to.Get("name").Text(), target.Name) == target.Name
	})
}
