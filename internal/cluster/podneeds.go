package cluster

import (
	"slices"

	"github.com/slipway-lint/slipway/internal/manifest"
)

func (c *needCollector) pods() {
	pods, spec := c.item.Pods, c.item.Pods.Spec()
	admitted := RefusesPods
	if c.item.Is(KindPod) {
		admitted = RefusesObject
	}
	c.add(c.local(KindServiceAccount), pods.accountField(), "runs as", admitted)
	c.add(ID{Group: "scheduling.k8s.io", Kind: "PriorityClass"}, spec.Get("priorityClassName"), "runs with", admitted)
	c.add(ID{Group: "node.k8s.io", Kind: "RuntimeClass"}, spec.Get("runtimeClassName"), "runs with", admitted)
	for _, secret := range spec.Get("imagePullSecrets").Items() {
		c.add(c.local(KindSecret), secret.Get("name"), "pulls images with", Dangles)
	}
	for _, claim := range spec.Get("resourceClaims").Items() {
		id := ID{Group: "resource.k8s.io", Kind: "ResourceClaim", Namespace: c.item.Namespace}
		c.add(id, claim.Get("resourceClaimName"), "claims", StallsPods)
		id.Kind = "ResourceClaimTemplate"
		c.add(id, claim.Get("resourceClaimTemplateName"), "claims", StallsPods)
	}
	containers := pods.Containers()
	for _, volume := range spec.Get("volumes").Items() {
		c.volume(volume, containers)
	}
	for _, container := range containers {
		c.environment(container)
	}
}

func (c *needCollector) volume(volume manifest.Value, containers []manifest.Value) {
	name := volume.Get("name").Text()
	// A StatefulSet's claim template takes the place of a volume of the same name.
	if anyNamed(c.spec().Get("volumeClaimTemplates").Items(), name, "metadata", "name") {
		return
	}
	c.add(c.local(KindClaim), volume.Get("persistentVolumeClaim", "claimName"), "mounts", StallsPods)
	first := len(c.needs)
	c.data(KindConfigMap, volume.Get("configMap"), "name", "mounts")
	c.data(KindSecret, volume.Get("secret"), "secretName", "mounts")
	c.add(c.local(KindSecret), volume.Get("csi", "nodePublishSecretRef", "name"), "mounts a volume with", StallsPods)
	for _, projection := range volume.Get("projected", "sources").Items() {
		c.data(KindConfigMap, projection.Get("configMap"), "name", "mounts")
		c.data(KindSecret, projection.Get("secret"), "name", "mounts")
	}
	// The kubelet sets up only the volumes that a container uses.
	if len(c.needs) > first && !slices.ContainsFunc(containers, func(container manifest.Value) bool {
		return anyNamed(container.Get("volumeMounts").Items(), name, "name")
	}) {
		for i := first; i < len(c.needs); i++ {
			c.needs[i].Relation, c.needs[i].Effect = "has an unused volume from", Dangles
		}
	}
}

func anyNamed(items []manifest.Value, name string, field ...string) bool {
	return slices.ContainsFunc(items, func(item manifest.Value) bool { return item.Get(field...).Text() == name })
}

func (c *needCollector) environment(container manifest.Value) {
	for _, from := range container.Get("envFrom").Items() {
		c.data(KindConfigMap, from.Get("configMapRef"), "name", "takes its environment from")
		c.data(KindSecret, from.Get("secretRef"), "name", "takes its environment from")
	}
	for _, variable := range container.Get("env").Items() {
		if from := variable.Get("valueFrom"); from.Exists() {
			c.data(KindConfigMap, from.Get("configMapKeyRef"), "name", "takes a variable from")
			c.data(KindSecret, from.Get("secretKeyRef"), "name", "takes a variable from")
		}
	}
}

// data notes the need of a ConfigMap or Secret, and of each key that the reference picks.
func (c *needCollector) data(kind string, reference manifest.Value, nameField, relation string) {
	if !reference.Exists() {
		return
	}
	if optional := reference.Get("optional"); optional.Bool() || !c.item.Knows(optional) {
		return
	}
	before := len(c.needs)
	if c.add(c.local(kind), reference.Get(nameField), relation, StallsPods); len(c.needs) == before {
		return
	}
	for _, picker := range append(reference.Get("items").Items(), reference) {
		if key := picker.Get("key"); key.Text() != "" && c.item.Knows(key) {
			need := c.needs[before]
			need.Key, need.Field = key.Text(), key
			c.needs = append(c.needs, need)
		}
	}
}

// ImpliedNeeds returns what an item's pods need without naming it.
func ImpliedNeeds(item *Item) []Need {
	spec := item.Pods.Spec()
	var needs []Need
	if item.Pods.accountField().Text() == "" {
		needs = append(needs, Need{ID: item.Account(), Field: spec, Relation: "runs as", Effect: RefusesPods})
	}
	if mount := spec.Get("automountServiceAccountToken"); !mount.Exists() || mount.Bool() {
		id := CoreID(KindConfigMap, item.Namespace, rootCertificates)
		needs = append(needs, Need{ID: id, Field: spec, Relation: "mounts, like every pod,", Effect: StallsPods})
	}
	return needs
}
