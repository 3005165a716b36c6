package reference

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/analyzers/internal/sample"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

func sampleIngress(name, path string) string {
	return sample.Next + fmt.Sprintf(`apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: %[1]s, namespace: shop}
spec:
  rules:
  - host: shop.example.com
    http:
      paths:
      - path: %[2]s
        pathType: Prefix
        backend:
          service: {name: %[1]s, port: {number: 443}}
`, name, path)
}

var routeConflictRule = &analyzers.Rule{
	Name:     ruleid.RouteConflict.Name,
	Severity: finding.Warning,
	Summary:  "Two Ingresses, HTTPRoutes or OpenShift Routes claim one host and path.",
	Why: "The controller sends the requests to only one of them, most often the older. " +
		"Where the webhook of ingress-nginx is in the input, it refuses the second Ingress, which is an error.",
	Remedy: "Give one of them another host, path or class.",
	Example: analyzers.Example{
		Failing: sample.Namespace + sampleIngress("web", "/") + sampleIngress("api", "/"),
		Mended:  sample.Namespace + sampleIngress("web", "/") + sampleIngress("api", "/api"),
	},
}

// address is what only one route can have. entry names the controller or listener that takes the requests.
type address struct{ kind, entry, host, match string }

// routeClaim is one rule's claim to an address.
type routeClaim struct {
	address
	item *cluster.Item
	// run is nil for what the cluster holds.
	run   *rehearsal.Run
	field manifest.Value
	// shown is the path for a person, and backend is equal for claims that lead to the same place.
	shown, backend string
}

func reportRouteConflicts(pass *analyzers.Pass) {
	claims, ofRun := map[address][]*routeClaim{}, map[*rehearsal.Run][]*routeClaim{}
	held := map[*rehearsal.Target]map[address][]*routeClaim{}
	for _, run := range pass.Rehearsal.All {
		for _, step := range run.Steps {
			for _, claim := range claimsOf(step.Item) {
				if claim.run = run; !step.Skipped {
					claims[claim.address], ofRun[run] = append(claims[claim.address], claim), append(ofRun[run], claim)
				}
			}
		}
	}
	for _, run := range pass.Rehearsal.Runs {
		if held[run.Target] == nil && len(ofRun[run]) > 0 {
			held[run.Target] = heldClaims(run)
		}
		reported := map[*cluster.Item]bool{}
		for _, claim := range ofRun[run] {
			for _, other := range slices.Concat(held[run.Target][claim.address], nearestBefore(claims[claim.address], claim)) {
				if found, isConflict := conflict(claim, other); isConflict && !reported[claim.item] {
					reported[claim.item] = true
					pass.Report(run, found)
				}
			}
		}
	}
}

func nearestBefore(claims []*routeClaim, claim *routeClaim) []*routeClaim {
	end := slices.Index(claims, claim)
	return claims[max(0, end-phrase.MostCompared):end]
}

// heldClaims leaves out the routes that the input applies anew.
func heldClaims(run *rehearsal.Run) map[address][]*routeClaim {
	claims, indexes := map[address][]*routeClaim{}, run.Indexes()
	for _, item := range indexes[1].Items() {
		for _, claim := range claimsOf(item) {
			if !slices.ContainsFunc(indexes, func(index *cluster.Index) bool { return index != indexes[1] && index.Last(item.ID) != nil }) {
				claims[claim.address] = append(claims[claim.address], claim)
			}
		}
	}
	return claims
}

// meet reports whether two runs surely serve requests side by side. Bundles that nothing declares may be alternatives.
func meet(run, other *rehearsal.Run) bool {
	return other == nil || other == run || !other.Bundle.IsIdle() && run.Bundle.SharesClusterWith(other.Bundle) &&
		(run.Follows(other) || run.Bundle.Sync != nil && other.Bundle.Sync != nil && run.Bundle.Cluster == other.Bundle.Cluster && run.Bundle.Choice == other.Bundle.Choice)
}

func conflict(claim, other *routeClaim) (found finding.Finding, isConflict bool) {
	if claim.item.ID == other.item.ID || !meet(claim.run, other.run) {
		return found, false
	}
	found = finding.Finding{
		Rule: ruleid.RouteConflict, Effect: finding.DoesNothing, Remedy: "Give one of them another host, path or class.",
		Related: []finding.Related{phrase.Related(other.item, other.field, "the other claim")},
	}
	consequence := "only one of them gets the requests"
	switch {
	case isRefusedByNginx(claim):
		found.Effect, found.Cure, consequence = finding.Refused, finding.CureEdit, "the webhook of ingress-nginx refuses the second"
		if other.run == claim.run {
			found.Doubts = found.Doubts.With(finding.Race, "the controller may not have seen the first yet, and then only one gets the requests")
		}
	case claim.backend == other.backend && claim.kind != "Route", claim.host == "" && claim.entry == "":
		// The default controller of a cloud gives each Ingress an address of its own.
		return found, false
	}
	found.Message = fmt.Sprintf("%s and %s both claim %s on %s, so %s", claim.item.ID, other.item.ID, claim.shown, cmp.Or(claim.host, "any host"), consequence)
	return phrase.At(claim.item, claim.field, found), true
}

func isRefusedByNginx(claim *routeClaim) bool {
	if claim.kind != "Ingress" || !slices.ContainsFunc(claim.run.Webhooks, func(webhook *rehearsal.Webhook) bool {
		return webhook.Admission != nil && webhook.Admission.Name == "validate.nginx.ingress.kubernetes.io"
	}) {
		return false
	}
	class := claim.run.Nearest(cluster.ID{Group: claim.item.Group, Kind: "IngressClass", Name: claim.entry})
	return class != nil && class.Object.Get("spec", "controller").Text() == "k8s.io/ingress-nginx"
}

func claimsOf(item *cluster.Item) []*routeClaim {
	var claims []*routeClaim
	switch spec := item.Object.Get("spec"); {
	case item.Is("Ingress"):
		claims = ingressClaims(item, spec)
	case item.Kind == "HTTPRoute" && item.Group == "gateway.networking.k8s.io":
		claims = httpRouteClaims(item, spec)
	case item.Kind == "Route" && item.Group == "route.openshift.io" && spec.Get("host").Text() != "":
		// Labels choose the router.
		path := cmp.Or(spec.Get("path").Text(), "/")
		claims = []*routeClaim{{address: address{entry: item.Object.Labels()["type"], host: spec.Get("host").Text(), match: path}, field: spec.Get("host"), shown: path}}
	}
	if len(claims) == 0 || item.IsPartlyUnknown("spec") || item.IsPartlyUnknown("metadata") {
		return nil
	}
	for _, claim := range claims {
		claim.item, claim.kind = item, item.Kind
	}
	return slices.DeleteFunc(claims, func(claim *routeClaim) bool { return cluster.IsPlaceholder(claim.host + claim.entry) })
}

// ownAddressClasses give each Ingress a load balancer or a name of its own.
var ownAddressClasses = []string{"alb", "gce", "tailscale"}

// sharingAnnotations end the keys by which controllers let Ingresses share a path, or tell them apart by more than it.
var sharingAnnotations = []string{"/canary", "/mergeable-ingress-type", "/router.priority", "/router.entrypoints", "/group.name", "/scheme", "/headers", "/methods", "/protocols"}

func ingressClaims(item *cluster.Item, spec manifest.Value) (claims []*routeClaim) {
	class := cmp.Or(spec.Get("ingressClassName").Text(), item.Object.Annotation("kubernetes.io/ingress.class"))
	if slices.ContainsFunc(ownAddressClasses, func(name string) bool { return strings.Contains(class, name) }) {
		return nil
	}
	for _, key := range item.Object.Get("metadata", "annotations").Keys() {
		if strings.HasPrefix(key, "alb.ingress.") || slices.ContainsFunc(sharingAnnotations, func(end string) bool { return strings.HasSuffix(key, end) }) {
			return nil
		}
	}
	for _, rule := range spec.Get("rules").Items() {
		for _, entry := range rule.Get("http", "paths").Items() {
			path := cmp.Or(entry.Get("path").Text(), "/")
			claims = append(claims, &routeClaim{
				address: address{entry: class, host: rule.Get("host").Text(), match: fmt.Sprint(path, entry.Get("pathType").Text() == "Exact")},
				field:   entry.Get("path"), shown: path, backend: fmt.Sprint(item.Namespace, entry.Get("backend").Data()),
			})
		}
	}
	return claims
}

// mostRouteClaims is above what the Gateway API allows in one route.
const mostRouteClaims = 10_000

func httpRouteClaims(item *cluster.Item, spec manifest.Value) (claims []*routeClaim) {
	hosts := spec.Get("hostnames").Texts()
	if len(hosts) == 0 {
		hosts = []string{""}
	}
	for _, parent := range spec.Get("parentRefs").Items() {
		entry := fmt.Sprint(cmp.Or(parent.Get("kind").Text(), "Gateway"), " ", cmp.Or(parent.Get("namespace").Text(), item.Namespace), "/", parent.Get("name").Text(),
			" ", parent.Get("sectionName").Text(), " ", parent.Get("port").Data())
		for _, rule := range spec.Get("rules").Items() {
			matches := rule.Get("matches").Items()
			if len(matches) == 0 {
				matches = []manifest.Value{rule.Get("matches")}
			}
			for _, match := range matches {
				path := cmp.Or(match.Get("path", "value").Text(), "/")
				key := fmt.Sprint(cmp.Or(match.Get("path", "type").Text(), "PathPrefix"), path, match.Get("headers").Data(), match.Get("queryParams").Data(), match.Get("method").Data())
				for _, host := range hosts {
					if len(claims) == mostRouteClaims {
						return nil
					}
					claims = append(claims, &routeClaim{
						address: address{entry: entry, host: host, match: key},
						field:   match, shown: path, backend: fmt.Sprint(item.Namespace, rule.Get("backendRefs").Data(), rule.Get("filters").Data()),
					})
				}
			}
		}
	}
	return claims
}
