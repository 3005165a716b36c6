package cluster

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// Effect is what the lack of a needed object does.
type Effect int

const (
	// Dangles means that the reference leads nowhere, and all else goes on.
	Dangles Effect = iota
	// LosesObject means that a controller deletes the object as soon as it sees it.
	LosesObject
	// NeverReady means that Flux applies a Kustomization, and never counts it as ready.
	NeverReady
	// StallsFlux means that Flux never carries its object out.
	StallsFlux
	// StallsPods means that the pods exist, and do not start.
	StallsPods
	// RefusesPods means that the server refuses each pod.
	RefusesPods
	// RefusesObject means that the server refuses the object itself.
	RefusesObject
)

// Need is one object's reference to another.
type Need struct {
	ID
	// Key is the entry of a ConfigMap or Secret that must be there too.
	Key string
	// Field holds the name, or the key if one is needed.
	Field manifest.Value
	// Relation reads between the two objects' names: "mounts".
	Relation string
	Effect   Effect
	// IsOperators is true for a reference that an operator follows. Port may then name a Service's.
	IsOperators bool
	Port        manifest.Value
}

type needCollector struct {
	item  *Item
	needs []Need
}

var needsByKind = map[schema.GroupKind]func(*needCollector){
	{Kind: KindClaim}:                                       func(c *needCollector) { c.storageClass(c.spec()) },
	{Kind: KindSecret}:                                      (*needCollector).tokenAccount,
	{Group: "apps", Kind: "StatefulSet"}:                    (*needCollector).claimTemplates,
	{Group: GroupRBAC, Kind: KindRoleBinding}:               (*needCollector).binding,
	{Group: GroupRBAC, Kind: KindClusterRoleBinding}:        (*needCollector).binding,
	{Group: groupNetworking, Kind: "Ingress"}:               (*needCollector).ingress,
	{Group: groupGateway, Kind: "HTTPRoute"}:                (*needCollector).routes,
	{Group: groupGateway, Kind: "GRPCRoute"}:                (*needCollector).routes,
	{Group: groupGateway, Kind: "TLSRoute"}:                 (*needCollector).routes,
	{Group: groupGateway, Kind: "TCPRoute"}:                 (*needCollector).routes,
	{Group: groupGateway, Kind: "UDPRoute"}:                 (*needCollector).routes,
	{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"}: (*needCollector).scaleTarget,
	{Group: GroupAdmission, Kind: KindPolicyBinding}:        (*needCollector).policy,
}

// Needs returns what an item refers to, apart from its namespace and kind. Optional references
// are left out.
func Needs(item *Item) []Need {
	collector := &needCollector{item: item}
	if item.Pods != nil {
		collector.pods()
	}
	if item.IsFlux() {
		collector.flux()
	}
	if collect := needsByKind[item.GroupKind()]; collect != nil {
		collect(collector)
	}
	collector.operator()
	return collector.needs
}

func (c *needCollector) spec() manifest.Value { return c.item.Object.Get("spec") }

// add notes that field names an object like id.
func (c *needCollector) add(id ID, field manifest.Value, relation string, effect Effect) {
	if id.Name = field.Text(); id.Name != "" && c.item.Knows(field) {
		c.needs = append(c.needs, Need{ID: id, Field: field, Relation: relation, Effect: effect})
	}
}

// Knows reports whether a field's text is final, and no placeholder for something to fill in.
func (i *Item) Knows(field manifest.Value) bool {
	return !IsPlaceholder(field.Text()) && (len(i.Object.Unknown) == 0 || !i.Object.IsUnknown(field.Path()))
}

// IsPlaceholder reports whether a name holds what no object's name can, and only a variable does.
func IsPlaceholder(name string) bool { return strings.ContainsAny(name, "${") }

func (c *needCollector) local(kind string) ID { return CoreID(kind, c.item.Namespace, "") }

func (c *needCollector) storageClass(claimSpec manifest.Value) {
	// A claim that names its volume binds to it whether or not the class exists.
	if claimSpec.Get("volumeName").Text() == "" {
		c.add(StorageClassID(""), claimSpec.Get("storageClassName"), "asks for storage of", Dangles)
	}
}

// StorageClassID returns the ID of a StorageClass.
func StorageClassID(name string) ID {
	return ID{Group: "storage.k8s.io", Kind: "StorageClass", Name: name}
}

func (c *needCollector) claimTemplates() {
	for _, claim := range c.spec().Get("volumeClaimTemplates").Items() {
		c.storageClass(claim.Get("spec"))
	}
}

func (c *needCollector) binding() {
	if role := BoundRole(c.item); role.Kind == KindRole || role.Kind == KindClusterRole {
		c.add(role, c.item.Object.Get("roleRef", "name"), "grants", Dangles)
	}
	for _, subject := range c.item.Object.Get("subjects").Items() {
		namespace := cmp.Or(subject.Get("namespace").Text(), c.item.Namespace)
		if subject.Get("kind").Text() == KindServiceAccount && namespace != "" && c.item.Knows(subject.Get("namespace")) {
			c.add(CoreID(KindServiceAccount, namespace, ""), subject.Get("name"), "grants a role to", Dangles)
		}
	}
}

func (c *needCollector) ingress() {
	c.routes()
	c.add(ID{Group: groupNetworking, Kind: "IngressClass"}, c.spec().Get("ingressClassName"), "is served by", Dangles)
	for _, tls := range c.spec().Get("tls").Items() {
		c.add(c.local(KindSecret), tls.Get("secretName"), "takes its certificate from", Dangles)
	}
}

func (c *needCollector) routes() {
	for _, route := range Routes(c.item) {
		c.add(route.Service, route.Name, "routes to", Dangles)
	}
}

func (c *needCollector) scaleTarget() {
	target := c.spec().Get("scaleTargetRef")
	kind := schema.FromAPIVersionAndKind(target.Get("apiVersion").Text(), target.Get("kind").Text()).GroupKind()
	if kind.Group != "" || kind.Kind == "ReplicationController" {
		c.add(NewID(kind, c.item.Namespace, ""), target.Get("name"), "scales", Dangles)
	}
}

func (c *needCollector) tokenAccount() {
	if IsToken(c.item) {
		c.add(c.local(KindServiceAccount), c.item.Object.Get("metadata", "annotations").Key("kubernetes.io/service-account.name"), "is a token of", LosesObject)
	}
}

func (c *needCollector) policy() {
	c.add(ID{Group: GroupAdmission, Kind: KindPolicy}, c.spec().Get("policyName"), "enforces", Dangles)
}
