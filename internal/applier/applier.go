// Package applier turns the objects of a bundle into the requests that kubectl, Helm, Argo CD or
// Flux would make. All that is particular to one of them is in its file.
package applier

import (
	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/render/argocd"
)

// StopPolicy is what an applier does after a refusal.
type StopPolicy int

// BeforePhase is for an applier that tries a whole phase out before it writes any of it.
const (
	Never StopPolicy = iota
	AtOnce
	AfterPhase
	BeforePhase
)

// Applier applies one bundle to one cluster.
type Applier struct {
	Stop StopPolicy
	// StopsLaterPaths is true when a failure in an earlier PATH keeps it from starting.
	StopsLaterPaths bool
	// ChecksFirst is true when a kind that is not served stops it before its first write.
	ChecksFirst bool
	// RacesDefinitions is true when it does not wait for a new CRD to be served.
	RacesDefinitions bool
	// AwaitsClaims is true when a phase ends only once its claims are bound.
	AwaitsClaims bool
	// StripsCertificates is true when it takes an invalid caBundle out of a CRD.
	StripsCertificates bool
	// NeedsNamespace is true when it has no namespace for an object that names none.
	NeedsNamespace bool
	CreatesOnly    bool
	// PrunesFirst is true when it deletes before it applies, so that what is freed can be taken at once.
	PrunesFirst bool
	// EncodesSecrets is true when it sends a Secret's stringData as data.
	EncodesSecrets bool
	// Manager is its field manager, if it applies on the server and does not force conflicts.
	Manager string
	// GeneratesNames, Lenient and Retypes are as in apiserver.Request.
	GeneratesNames, Lenient, Retypes bool

	bundle *bundle.Bundle
	state  *cluster.State
	mode   apiserver.Mode
	// mapsFirst is true when it looks up every kind before its first write.
	mapsFirst bool
	past      Past
	// prunes is true when it deletes what it applied before and the bundle no longer holds, unless
	// keepsAllIfEmpty and that is everything. cascades is true when it does so once its declaration is deleted.
	prunes, keepsAllIfEmpty, cascades bool
	// isPassing reports whether an apply leaves nothing of an object. It may be nil.
	isPassing func(*cluster.Item) bool
	// placeDeletion orders the deletions. Nil keeps the order of the input.
	placeDeletion func(*cluster.Item) placement
	// spares reports whether it leaves an object that it would otherwise delete. It may be nil.
	spares func(item *cluster.Item, isUninstall bool) bool
	// arrange sorts the applies, and says how each is sent. Nil keeps the order of the input.
	arrange func(*Applier, []*Op)
}

// For returns the applier of a bundle, on a cluster in that state.
func For(b *bundle.Bundle, state *cluster.State) *Applier {
	var a *Applier
	switch b.Applier {
	case bundle.Helm, bundle.Helm3:
		a = helm(b)
	case bundle.ArgoCD:
		a = argoCD(b)
	case bundle.Flux:
		a = flux(b)
	default:
		a = kubectl(b.Applier)
	}
	a.bundle, a.state = b, state
	return a
}

// Plan returns the operations that take a cluster from the objects that the bundle applied before
// to those that it holds now: the applies in their order, and then what is deleted or orphaned. With nothing
// before it is a first install, and with nil now an uninstall.
func (a *Applier) Plan(before, now []*cluster.Item) []*Op {
	ops := make([]*Op, len(now))
	for i, item := range now {
		ops[i] = &Op{Item: item, Mode: a.mode}
		a.recall(ops[i])
	}
	if a.arrange != nil {
		a.arrange(a, ops)
	}
	a.schedule(ops)
	a.markShared(ops)
	if len(before) > 0 {
		ops = append(ops, a.deletions(before, ops, now == nil)...)
	}
	return ops
}

// schedule notes, for sorted applies, when the applier looks at what each one needs.
func (a *Applier) schedule(ops []*Op) {
	phaseStart, firstMapped := 0, -1
	for i, op := range ops {
		if op.Phase != ops[phaseStart].Phase {
			phaseStart = i
		}
		if firstMapped < 0 && !op.SkipsExisting {
			firstMapped = i
		}
		op.MappedAt, op.CheckedAt = i, i
		if a.mapsFirst && !op.isHelmHook {
			op.MappedAt = max(firstMapped, 0)
		}
		if a.Stop == BeforePhase {
			op.CheckedAt = phaseStart
		}
	}
}

// GoesOn reports whether the applier sends the rest after a refusal, and may simply be run again.
func (a *Applier) GoesOn() bool { return a.Stop == Never && !a.CreatesOnly }

// Prerequisites returns what a cluster must have for the controller of a bundle to apply anything.
func Prerequisites(b *bundle.Bundle) (namespaces, apiGroups []string) {
	switch {
	case b.Applier == bundle.ArgoCD:
		return []string{"argocd"}, []string{argocd.Group}
	case b.Applier == bundle.Flux || b.Sync != nil && !b.IsByHelmfile():
		return []string{"flux-system"}, []string{"*.toolkit.fluxcd.io", "source.extensions.fluxcd.io"}
	}
	return nil, nil
}
