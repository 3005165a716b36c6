package cluster

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/manifest"
)

const (
	defaultAccount   = "default"
	rootCertificates = "kube-root-ca.crt"
	// mostClaims is the number of replicas past which a StatefulSet is taken to provide any claim.
	mostClaims = 256
)

// Provision is an object that a controller makes because of another.
type Provision struct {
	ID
	// Field holds its name, or is the nearest thing to it.
	Field  manifest.Value
	Labels map[string]string
	// Keys are those of a Secret, and nil when they are not known.
	Keys []string
}

// provisionsByKind are those of Kubernetes itself. Package ecosystem has those of operators.
var provisionsByKind = map[schema.GroupKind]func(*Item) []Provision{
	{Kind: KindNamespace}:                                   namespaceContents,
	{Kind: "PersistentVolume"}:                              volumeClass,
	{Group: "apps", Kind: "StatefulSet"}:                    statefulSetClaims,
	{Group: "apiextensions.k8s.io", Kind: KindDefinition}:   definedKind,
	{Group: "apiregistration.k8s.io", Kind: KindAPIService}: aggregatedAPI,
}

// Provisions returns what controllers make once the item exists.
func Provisions(item *Item) []Provision {
	if provide := provisionsByKind[item.GroupKind()]; provide != nil {
		return append(provide(item), products(item)...)
	}
	return products(item)
}

func namespaceContents(item *Item) []Provision {
	name := item.Object.Get("metadata", "name")
	return []Provision{
		{ID: CoreID(KindServiceAccount, item.Name, defaultAccount), Field: name},
		{ID: CoreID(KindConfigMap, item.Name, rootCertificates), Field: name},
	}
}

func definedKind(item *Item) []Provision {
	return []Provision{{ID: KindID(DefinedKind(item.Object)), Field: item.Object.Get("spec", "names", "kind")}}
}

func aggregatedAPI(item *Item) []Provision {
	spec := item.Object.Get("spec")
	if !spec.Get("service").Exists() {
		return nil
	}
	api := schema.GroupVersion{Group: spec.Get("group").Text(), Version: spec.Get("version").Text()}
	return []Provision{{ID: APIID(api), Field: spec.Get("group")}}
}

// volumeClass stands for a class that only serves to pair claims with volumes made by hand.
func volumeClass(item *Item) []Provision {
	class := item.Object.Get("spec", "storageClassName")
	return []Provision{{ID: StorageClassID(class.Text()), Field: class}}
}

func statefulSetClaims(item *Item) []Provision {
	templates := item.Object.Get("spec", "volumeClaimTemplates").Items()
	if item.Pods == nil || len(templates) == 0 {
		return nil
	}
	hasUnknowns := item.IsPartlyUnknown("metadata", "name") || item.IsPartlyUnknown("spec", "replicas") || item.IsPartlyUnknown("spec", "ordinals") ||
		slices.ContainsFunc(templates, func(template manifest.Value) bool { return !item.Knows(template.Get("metadata", "name")) })
	if item.Pods.Count > mostClaims || hasUnknowns {
		return []Provision{{ID: CoreID(KindClaim, item.Namespace, anyName), Field: item.Object.Get("spec", "replicas")}}
	}
	first, _ := item.Object.Get("spec", "ordinals", "start").Int()
	var claims []Provision
	for _, template := range templates {
		name := template.Get("metadata", "name")
		for ordinal := range item.Pods.Count {
			id := CoreID(KindClaim, item.Namespace, fmt.Sprintf("%s-%s-%d", name.Text(), item.Name, first+ordinal))
			claims = append(claims, Provision{ID: id, Field: name})
		}
	}
	return claims
}
