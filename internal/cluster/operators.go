package cluster

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/ecosystem"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/schemas/catalog"
)

// Traits returns what operators do with objects of the item's kind.
func (i *Item) Traits() *ecosystem.Kind { return i.kinds.Of(i.GroupKind()) }

// Under gives a new item the kinds that the settings declare, and returns it. kinds may be nil.
func (i *Item) Under(kinds *ecosystem.Table) *Item {
	if i.kinds = kinds; i.Custom && i.Traits().ClusterScoped {
		i.Namespace = ""
	}
	return i
}

// Top returns the place from which the paths of the item's traits are followed.
func (i *Item) Top() ecosystem.Place { return ecosystem.Top(i.Object, i.Knows) }

// clusterScopedKinds are the built-in ones that an operator's object may well name.
var clusterScopedKinds = []string{
	KindNamespace, KindClusterRole, KindClusterRoleBinding, KindDefinition, "IngressClass", "Node", "PersistentVolume", "PriorityClass", "RuntimeClass", "StorageClass",
}

func (i *Item) isClusterScoped(kind schema.GroupKind) bool {
	if known := catalog.FindAnyVersion(kind); known != nil {
		return !known.Namespaced
	}
	isBuiltIn := !strings.Contains(kind.Group, ".") || strings.HasSuffix(kind.Group, ".k8s.io")
	return isBuiltIn && slices.Contains(clusterScopedKinds, kind.Kind) || i.kinds.Of(kind).ClusterScoped
}

// kindAt returns the kind that a target names, and the field for it. It has no name where that is not known.
func kindAt(place ecosystem.Place, target ecosystem.Target) (schema.GroupKind, manifest.Value) {
	kind, group := place.Fill(target.Kind), place.Fill(target.Group)
	name, _, _ := strings.Cut(group.Text, "/")
	if name == "v1" {
		name = ""
	}
	if group.IsUnknown {
		return schema.GroupKind{}, kind.Field
	}
	return schema.GroupKind{Group: name, Kind: kind.Text}, kind.Field
}

// named returns the object that a name stands for, with anyName for each part that is not known, and the field with its name.
func (i *Item) named(place ecosystem.Place, written ecosystem.Object) (id ID, field manifest.Value, ok bool) {
	kind, _ := kindAt(place, written.Target)
	name := place.Fill(written.Name)
	inName, plain := written.Form.Split(name.Text)
	if name.IsUnknown {
		plain = anyName
	}
	if kind.Kind == "" || plain == "" {
		return id, field, false
	}
	namespace := place.Fill(written.Namespace)
	if id = NewID(kind, cmp.Or(inName, namespace.Text, i.Namespace, anyName), plain); i.isClusterScoped(kind) {
		id.Namespace = ""
	} else if namespace.IsUnknown || name.IsUnknown && written.Form != "" {
		id.Namespace = anyName
	}
	return id, name.Field, true
}

// operator collects the references that the item's traits tell of.
func (c *needCollector) operator() {
	traits := c.item.Traits()
	for _, reference := range traits.Needs {
		for _, place := range c.item.Top().Within(reference.Scope) {
			id, field, ok := c.item.named(place, reference.Object)
			// Traefik writes NAME@PROVIDER for what is no object of the cluster.
			if !ok || place.IsUncertain || id.Name == anyName || id.Namespace == anyName || strings.Contains(id.Name, "@") {
				continue
			}
			need := Need{ID: id, Field: field, Relation: cmp.Or(reference.Relation, "refers to"), Port: place.First(reference.Port), IsOperators: true}
			c.needs = append(c.needs, need)
			if key := place.Fill(reference.Key); key.Text != "" {
				need.Key, need.Field, need.Port = key.Text, key.Field, manifest.Value{}
				c.needs = append(c.needs, need)
			}
		}
	}
	if traits.Pods != "" && c.item.Pods == nil {
		workload := *c.item
		workload.Pods = &Pods{Template: c.item.Top().First(traits.Pods)}
		pods := needCollector{item: &workload}
		pods.pods()
		c.needs = append(c.needs, pods.needs...)
	}
}

// products returns what the item's traits say that its operator makes.
func products(item *Item) (provisions []Provision) {
	traits := item.Traits()
	for _, product := range traits.Makes {
		for _, place := range item.Top().Within(product.Scope) {
			id, field, ok := item.named(place, product.Object)
			if !ok {
				continue
			}
			if !item.KnowsNamespace() && id.Namespace == item.Namespace {
				id.Namespace = anyName
			}
			provision := Provision{ID: id, Field: field, Labels: place.First(product.Labels).TextMap()}
			if !slices.ContainsFunc(item.Object.Unknown, mayHideKeys(item)) {
				provision.Keys = place.Keys(product.Keys)
			}
			provisions = append(provisions, provision)
		}
	}
	for _, target := range traits.Defines {
		for _, place := range item.Top().Within(target.Scope) {
			if kind, field := kindAt(place, target); kind.Kind != "" || !item.Knows(field) {
				provisions = append(provisions, Provision{ID: KindID(schema.GroupKind{Group: kind.Group, Kind: cmp.Or(kind.Kind, anyName)}), Field: field})
			}
		}
	}
	return provisions
}

// mayHideKeys is true of an unknown value that may be a whole list or mapping.
func mayHideKeys(item *Item) func(manifest.Path) bool {
	return func(path manifest.Path) bool {
		text := item.Object.Root().At(path).Text()
		return text == "" || strings.HasPrefix(text, "$") && strings.HasSuffix(text, "}")
	}
}

// ServesKind reports whether the source of a kind serves a version of it, or may. What an operator's CRD serves is not known.
func (s Supply) ServesKind(version string) bool {
	return s.IsOperatorsKind() || Serves(s.Item.Object, version)
}

// IsOperatorsKind reports whether the source of a kind is no CRD, but has an operator make one.
func (s Supply) IsOperatorsKind() bool {
	return s.Made != nil && IsKindID(s.Made.ID) && !s.Item.Is(KindDefinition)
}
