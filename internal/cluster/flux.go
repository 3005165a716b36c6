package cluster

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// Flux's API groups.
const (
	GroupFluxSource       = "source.toolkit.fluxcd.io"
	groupFluxKustomize    = "kustomize.toolkit.fluxcd.io"
	groupFluxImage        = "image.toolkit.fluxcd.io"
	groupFluxNotification = "notification.toolkit.fluxcd.io"
	groupFluxGenerators   = "source.extensions.fluxcd.io"
)

// FluxSystem is the name that Flux's bootstrap gives its namespace, its source and that source's Secret.
const FluxSystem = "flux-system"

// IsFlux reports whether an object is one of Flux's own, all of which live in a namespace.
func (id ID) IsFlux() bool { return strings.HasSuffix(id.Group, ".fluxcd.io") }

// fluxSecrets are the fields by which a source, an image repository, a provider or a receiver names a Secret.
var fluxSecrets = [][]string{
	{"secretRef"}, {"certSecretRef"}, {"proxySecretRef"}, {"verify", "secretRef"}, {"verify", "trustedRootSecretRef"},
	{"sts", "secretRef"}, {"sts", "certSecretRef"}, {"git", "commit", "signingKey", "secretRef"},
}

// flux collects the references of Flux's objects.
func (c *needCollector) flux() {
	spec := c.spec()
	if spec.Get("suspend").Bool() {
		return
	}
	switch c.item.Group {
	case groupFluxKustomize:
		c.fluxKustomization()
	case groupFluxHelm:
		c.helmRelease()
	case groupFluxGenerators:
		for _, source := range spec.Get("sources").Items() {
			c.fluxSource(source, "")
		}
	case GroupFluxSource, groupFluxImage, groupFluxNotification:
		for _, field := range fluxSecrets {
			c.fluxLocal(KindSecret, spec.Get(field...), "reads")
		}
		if c.item.Kind != "ExternalArtifact" {
			c.fluxSource(spec.Get("sourceRef"), "GitRepository")
		}
		for _, included := range spec.Get("include").Items() {
			c.fluxSource(included.Get("repository"), "GitRepository")
		}
		c.add(c.local(KindServiceAccount), spec.Get("serviceAccountName"), "authenticates as", StallsFlux)
		c.fluxReference(schema.GroupKind{Group: groupFluxImage, Kind: "ImageRepository"}, spec.Get("imageRepositoryRef"), "picks a tag of", StallsFlux)
		c.fluxReference(schema.GroupKind{Group: groupFluxNotification, Kind: "Provider"}, spec.Get("providerRef"), "sends its events to", StallsFlux)
	}
}

func (c *needCollector) fluxKustomization() {
	spec := c.spec()
	c.fluxSource(spec.Get("sourceRef"), "")
	for _, from := range spec.Get("postBuild", "substituteFrom").Items() {
		if kind := from.Get("kind").Text(); !from.Get("optional").Bool() && (kind == KindConfigMap || kind == KindSecret) {
			c.fluxLocal(kind, from, "takes its variables from")
		}
	}
	c.fluxLocal(KindSecret, spec.Get("decryption", "secretRef"), "decrypts with")
	c.fluxKubeConfig()
	if spec.Get("kubeConfig").Exists() || spec.Get("wait").Bool() {
		return
	}
	for _, check := range spec.Get("healthChecks").Items() {
		// With no namespace it is cluster-scoped, and with no apiVersion it is taken for apps/v1.
		kind := schema.FromAPIVersionAndKind(cmp.Or(check.Get("apiVersion").Text(), "apps/v1"), check.Get("kind").Text()).GroupKind()
		if check.Get("namespace").Text() != "" && !c.item.Object.IsPartlyUnknown(check) && slices.Contains(checkedKinds, kind.Kind) {
			c.fluxReference(kind, check, "waits for", NeverReady)
		}
	}
}

func (c *needCollector) fluxKubeConfig() {
	access := c.spec().Get("kubeConfig")
	c.fluxLocal(KindConfigMap, access.Get("configMapRef"), "reaches its cluster by")
	secret := access.Get("secretRef")
	c.fluxLocal(KindSecret, secret, "reaches its cluster by")
	if name, key := secret.Get("name"), secret.Get("key"); key.Text() != "" && c.item.Knows(key) && c.item.Knows(name) {
		c.needs = append(c.needs, Need{ID: CoreID(KindSecret, c.item.Namespace, name.Text()), Key: key.Text(), Field: key, Effect: StallsFlux})
	}
}

// checkedKinds are those that a health check names, and that only a manifest or a chart is likely to make.
var checkedKinds = []string{"Deployment", "StatefulSet", "DaemonSet", "Job", "HelmRelease", "Kustomization"}

func (c *needCollector) fluxLocal(kind string, reference manifest.Value, relation string) {
	if name := reference.Get("name"); kind != KindSecret || !c.isBootstrapped(reference) {
		c.add(c.local(kind), name, relation, StallsFlux)
	}
}

func (c *needCollector) fluxSource(reference manifest.Value, defaultKind string) {
	kind := reference.Get("kind")
	if name := cmp.Or(kind.Text(), defaultKind); name != "" && c.item.Knows(kind) && !c.isBootstrapped(reference) {
		c.fluxReference(schema.GroupKind{Group: GroupFluxSource, Kind: name}, reference, "reads from", StallsFlux)
	}
}

// isBootstrapped reports whether a reference may be to what Flux's bootstrap creates.
func (c *needCollector) isBootstrapped(reference manifest.Value) bool {
	return reference.Get("name").Text() == FluxSystem && cmp.Or(reference.Get("namespace").Text(), c.item.Object.Namespace(), FluxSystem) == FluxSystem
}

func (c *needCollector) fluxReference(kind schema.GroupKind, reference manifest.Value, relation string, effect Effect) {
	if namespace := reference.Get("namespace"); c.item.Knows(namespace) {
		c.add(NewID(kind, cmp.Or(namespace.Text(), c.item.Namespace), ""), reference.Get("name"), relation, effect)
	}
}
