package applier

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/argocd"
)

// Sent returns an operation's object with what the applier adds: its namespace, where that is known,
// and the marks by which it later knows the object for its own.
func (a *Applier) Sent(op *Op) *manifest.Object {
	item, metadata := op.Item, maps.Clone(op.Item.Object.Get("metadata").Map())
	if metadata == nil {
		return item.Object
	}
	mark := func(section, key, value string) {
		marks := map[string]any{}
		maps.Copy(marks, manifest.NewValue(metadata[section]).Map())
		marks[key], metadata[section] = value, marks
	}
	if item.Namespace != "" && !a.bundle.NamespaceGuessed {
		metadata["namespace"] = item.Namespace
	}
	switch owner := a.Owner(); {
	case owner.Applier == bundle.Helm && !op.isOutsideRelease && !op.isHelmHook:
		mark("labels", "app.kubernetes.io/managed-by", "Helm")
		mark("annotations", helmReleaseAnnotation, owner.Name)
		mark("annotations", helmNamespaceAnnotation, owner.Namespace)
	case owner.Applier == bundle.Flux:
		mark("labels", fluxPrefix+"name", owner.Name)
		mark("labels", fluxPrefix+"namespace", owner.Namespace)
	case owner.Applier == bundle.ArgoCD && !item.Is(cluster.KindDefinition) && !argocd.IsManagedNamespace(item.Object):
		namespace := cmp.Or(item.Namespace, applicationOf(a.bundle).DestinationNamespace())
		mark("annotations", trackingAnnotation, fmt.Sprintf("%s:%s/%s:%s/%s", owner.Name, item.Object.GVK().Group, item.Kind, namespace, item.Object.Name()))
	}
	sent := *item.Object
	sent.Content = maps.Clone(sent.Content)
	sent.Content["metadata"] = metadata
	return &sent
}
