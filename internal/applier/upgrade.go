package applier

import (
	"reflect"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// Earlier is an object as the base revision applied it.
type Earlier struct {
	Item *cluster.Item
	// Lasts is false for what is gone once it has run, as many hooks are.
	Lasts bool
	// Owner is set when another bundle applied it, and Doubts say why the cluster may not hold it.
	Owner  *bundle.Bundle
	Doubts finding.Doubts
}

// Past is what a bundle was before.
type Past struct {
	// Bundle is its earlier self. It is nil for a new one, which may still take objects over.
	Bundle  *bundle.Bundle
	Objects map[cluster.ID]Earlier
	// IsInstalled is true when the cluster shows a release of it, and IsClientSide when Helm patched that on the client.
	IsInstalled, IsClientSide bool
}

// After returns the applier for a bundle with that past.
func After(past Past, b *bundle.Bundle, state *cluster.State) *Applier {
	a := For(b, state)
	a.past = past
	return a
}

// recall says what the cluster holds under the name of an operation's object.
func (a *Applier) recall(op *Op) {
	if op.Item.Object.Name() != "" {
		op.Live = a.state.Lookup(op.Item.ID).Item
	}
	op.Existing = op.Live
	earlier, ok := a.past.Objects[op.Item.ID]
	if !ok {
		return
	}
	op.Previous = earlier.Item
	op.IsUnchanged = earlier.Item.Object == op.Item.Object || reflect.DeepEqual(earlier.Item.Object.Content, op.Item.Object.Content)
	if !earlier.Lasts {
		return
	}
	op.Existing, op.UpdateDoubts = earlier.Item, earlier.Doubts
	if earlier.Item.Object.Provisional {
		op.UpdateDoubts = op.UpdateDoubts.And(finding.ProvisionalDoubts)
	}
	if op.Item.Is("Job") && earlier.Item.Object.Get("spec", "ttlSecondsAfterFinished").Exists() {
		op.UpdateDoubts = op.UpdateDoubts.With(finding.Race, "the earlier Job is deleted some time after it has finished")
	}
}

// Stands reports whether the base revision has left the object in the cluster.
func (op *Op) Stands() bool { return op.Previous != nil && op.Existing == op.Previous }

// Owner names who manages an object, as the marks that Helm, Flux and Argo CD leave on it say.
type Owner struct {
	Applier         bundle.Applier
	Namespace, Name string
}

// OwnersOf reads those marks. Controllers copy them to what they make, which no applier deletes.
func OwnersOf(item *cluster.Item) []Owner {
	object := item.Object
	if object.Get("metadata", "ownerReferences").Exists() || item.Is("Endpoints", "EndpointSlice") {
		return nil
	}
	var owners []Owner
	labels := object.Labels()
	if name := object.Annotation(helmReleaseAnnotation); name != "" && labels["app.kubernetes.io/managed-by"] == "Helm" {
		owners = append(owners, Owner{bundle.Helm, object.Annotation(helmNamespaceAnnotation), name})
	}
	if name := labels[fluxPrefix+"name"]; name != "" && mayBeWrittenBy(object, "kustomize-controller") {
		owners = append(owners, Owner{bundle.Flux, labels[fluxPrefix+"namespace"], name})
	}
	if name := trackingApplication(item); name != "" {
		owners = append(owners, Owner{Applier: bundle.ArgoCD, Name: name})
	}
	return owners
}

// Owner returns the marks that the applier leaves. They have no name for one that leaves none.
func (a *Applier) Owner() Owner {
	switch b := a.bundle; {
	case b.IsByHelm() && b.Release != nil:
		return Owner{bundle.Helm, b.Namespace, b.Release.Name}
	case b.Sync == nil:
	case b.Applier == bundle.Flux && b.Sync.Declaration.Kind() == "Kustomization":
		return Owner{bundle.Flux, b.DeclarationNamespace(), b.Sync.Declaration.Name()}
	case b.Applier == bundle.ArgoCD:
		return Owner{Applier: bundle.ArgoCD, Name: b.Sync.Declaration.Name()}
	}
	return Owner{}
}

// mayBeWrittenBy is true of an object that shows no managers at all.
func mayBeWrittenBy(object *manifest.Object, manager string) bool {
	return !object.Get("metadata", "managedFields").Exists() || isWrittenBy(object, manager, "")
}

// isWrittenBy takes any operation if none is given.
func isWrittenBy(object *manifest.Object, manager, operation string) bool {
	return slices.ContainsFunc(object.Get("metadata", "managedFields").Items(), func(entry manifest.Value) bool {
		return entry.Get("manager").Text() == manager && (operation == "" || entry.Get("operation").Text() == operation)
	})
}
