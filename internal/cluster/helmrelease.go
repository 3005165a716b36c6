package cluster

import (
	"cmp"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/manifest"
)

const groupFluxHelm = "helm.toolkit.fluxcd.io"

func (c *needCollector) helmRelease() {
	spec := c.spec()
	template := spec.Get("chart", "spec")
	c.fluxSource(template.Get("sourceRef"), "")
	if reference := spec.Get("chartRef"); reference.Get("kind").Text() != "" && c.item.Knows(reference.Get("kind")) && !c.isBootstrapped(reference) {
		c.fluxReference(schema.GroupKind{Group: GroupFluxSource, Kind: reference.Get("kind").Text()}, reference, "takes its chart from", StallsFlux)
	}
	// The HelmChart is made beside its source, and reads the keys there.
	if namespace := template.Get("sourceRef", "namespace"); c.item.Knows(namespace) {
		c.add(CoreID(KindSecret, cmp.Or(namespace.Text(), c.item.Namespace), ""), template.Get("verify", "secretRef", "name"), "verifies its chart with", StallsFlux)
	}
	for _, from := range spec.Get("valuesFrom").Items() {
		c.valuesFrom(from)
	}
	// The release's own namespace is looked for with its objects, and may be created for it.
	if storage := spec.Get("storageNamespace"); storage.Text() != spec.Get("targetNamespace").Text() && storage.Text() != c.item.Namespace {
		c.add(NamespaceID(""), storage, "keeps its record in", StallsFlux)
	}
	c.fluxKubeConfig()
}

// valuesFrom leaves an optional entry alone, which may lack its object or its key.
func (c *needCollector) valuesFrom(from manifest.Value) {
	kind, name, key := from.Get("kind").Text(), from.Get("name"), from.Get("valuesKey")
	if from.Get("optional").Bool() || kind != KindConfigMap && kind != KindSecret || name.Text() == "" || !c.item.Knows(name) {
		return
	}
	c.add(c.local(kind), name, "takes values from", StallsFlux)
	need := Need{ID: CoreID(kind, c.item.Namespace, name.Text()), Key: cmp.Or(key.Text(), "values.yaml"), Field: key, Effect: StallsFlux}
	if !key.Exists() {
		need.Field = name
	}
	if c.item.Knows(key) {
		c.needs = append(c.needs, need)
	}
}
