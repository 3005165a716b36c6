package cluster

import (
	"cmp"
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

type provider func(*Item) []Provision

var provisionsByKind = map[schema.GroupKind]provider{
	{Kind: KindNamespace}:                                         namespaceContents,
	{Kind: KindService}:                                           servingCertificate,
	{Kind: KindSecret}:                                            copies,
	{Kind: KindConfigMap}:                                         copies,
	{Kind: "PersistentVolume"}:                                    volumeClass,
	{Group: "apps", Kind: "Deployment"}:                           meshCertificates,
	{Group: "apps", Kind: "StatefulSet"}:                          statefulSetClaims,
	{Group: "apiextensions.k8s.io", Kind: KindDefinition}:         definedKind,
	{Group: "apiregistration.k8s.io", Kind: KindAPIService}:       aggregatedAPI,
	{Group: groupNetworking, Kind: "Ingress"}:                     ingressCertificates,
	{Group: "cert-manager.io", Kind: "Certificate"}:               certificateSecret,
	{Group: "certmanager.k8s.io", Kind: "Certificate"}:            certificateSecret,
	{Group: "trust.cert-manager.io", Kind: "Bundle"}:              trustBundle,
	{Group: "external-secrets.io", Kind: "ExternalSecret"}:        externalSecret,
	{Group: "external-secrets.io", Kind: "ClusterExternalSecret"}: clusterExternalSecret,
	{Group: "kubernetes-client.io", Kind: "ExternalSecret"}:       secretNamedBy("metadata", "name"),
	{Group: "bitnami.com", Kind: "SealedSecret"}:                  sealedSecret,
	{Group: "onepassword.com", Kind: "OnePasswordItem"}:           secretNamedBy("metadata", "name"),
	{Group: "secrets.hashicorp.com", Kind: "VaultStaticSecret"}:   secretNamedBy("spec", "destination", "name"),
	{Group: "secrets.hashicorp.com", Kind: "VaultDynamicSecret"}:  secretNamedBy("spec", "destination", "name"),
	{Group: "secrets.hashicorp.com", Kind: "VaultPKISecret"}:      secretNamedBy("spec", "destination", "name"),
	{Group: "isindir.github.com", Kind: "SopsSecret"}:             secretsListedIn("secretTemplates", "name"),

	{Group: "secrets-store.csi.x-k8s.io", Kind: "SecretProviderClass"}: secretsListedIn("secretObjects", "secretName"),

	{Group: groupFluxGenerators, Kind: "ArtifactGenerator"}: generatedArtifacts,
	{Group: "fluxcd.controlplane.io", Kind: "FluxInstance"}: instanceSource,
}

// Provisions returns what controllers make once the item exists.
func Provisions(item *Item) []Provision {
	if provide := provisionsByKind[item.GroupKind()]; provide != nil {
		return provide(item)
	}
	return nil
}

// made returns the provision of a core object that field names, or else the item's own name.
func made(item *Item, kind, namespace string, field manifest.Value) Provision {
	name := cmp.Or(field.Text(), item.Name)
	if !item.Knows(field) {
		name = anyName
	}
	return Provision{ID: CoreID(kind, namespace, name), Field: field}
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

func hasAnnotation(item *Item, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return item.Object.Annotation(key) != "" })
}

func servingCertificate(item *Item) []Provision {
	const key = "service.beta.openshift.io/serving-cert-secret-name"
	if !hasAnnotation(item, key) {
		return nil
	}
	return []Provision{made(item, KindSecret, item.Namespace, item.Object.Get("metadata", "annotations").Key(key))}
}

// copies are those that a replicating controller is asked to make in other namespaces.
func copies(item *Item) []Provision {
	if !hasAnnotation(item, "reflector.v1.k8s.emberstack.com/reflection-auto-enabled", "kubed.appscode.com/sync",
		"replicator.v1.mittwald.de/replicate-to", "replicator.v1.mittwald.de/replicate-to-matching") {
		return nil
	}
	return []Provision{made(item, item.Kind, anyName, item.Object.Get("metadata", "name"))}
}

func ingressCertificates(item *Item) []Provision {
	if !hasAnnotation(item, "cert-manager.io/issuer", "cert-manager.io/cluster-issuer", "kubernetes.io/tls-acme",
		"certmanager.k8s.io/issuer", "certmanager.k8s.io/cluster-issuer") {
		return nil
	}
	return secretsListedIn("tls", "secretName")(item)
}

func certificateSecret(item *Item) []Provision {
	spec := item.Object.Get("spec")
	secret := made(item, KindSecret, item.Namespace, spec.Get("secretName"))
	secret.Labels = spec.Get("secretTemplate", "labels").TextMap()
	return []Provision{secret}
}

// meshCertificates are what Istio's control plane publishes in every namespace.
func meshCertificates(item *Item) []Provision {
	if item.Pods == nil || item.Pods.Labels["app"] != "istiod" {
		return nil
	}
	return []Provision{{ID: CoreID(KindConfigMap, anyName, "istio-ca-root-cert"), Field: item.Object.Get("metadata", "name")}}
}

func trustBundle(item *Item) []Provision {
	name := item.Object.Get("metadata", "name")
	return []Provision{made(item, KindConfigMap, anyName, name), made(item, KindSecret, anyName, name)}
}

func sealedSecret(item *Item) []Provision {
	spec := item.Object.Get("spec")
	secret := made(item, KindSecret, item.Namespace, item.Object.Get("metadata", "name"))
	secret.Keys = slices.Concat(spec.Get("encryptedData").Keys(), spec.Get("template", "data").Keys())
	return []Provision{secret}
}

func externalSecret(item *Item) []Provision {
	spec := item.Object.Get("spec")
	secret := made(item, KindSecret, item.Namespace, spec.Get("target", "name"))
	if !spec.Get("dataFrom").Exists() && !spec.Get("target", "template").Exists() && len(item.Object.Unknown) == 0 {
		for _, entry := range spec.Get("data").Items() {
			secret.Keys = append(secret.Keys, entry.Get("secretKey").Text())
		}
	}
	return []Provision{secret}
}

func clusterExternalSecret(item *Item) []Provision {
	name := item.Object.Get("spec", "externalSecretSpec", "target", "name")
	if !name.Exists() {
		name = item.Object.Get("spec", "externalSecretName")
	}
	return []Provision{made(item, KindSecret, anyName, name)}
}

func secretNamedBy(field ...string) provider {
	return func(item *Item) []Provision {
		return []Provision{made(item, KindSecret, item.Namespace, item.Object.Get(field...))}
	}
}

func secretsListedIn(list, name string) provider {
	return func(item *Item) []Provision {
		var secrets []Provision
		for _, entry := range item.Object.Get("spec", list).Items() {
			secrets = append(secrets, made(item, KindSecret, item.Namespace, entry.Get(name)))
		}
		return secrets
	}
}
