package applier

import (
	"slices"

	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	charts "github.com/slipway-lint/slipway/internal/render/helm"
	"github.com/slipway-lint/slipway/internal/render/helm/expand"
)

const helmManager = "helm"

// isHelmUpgrade reports whether the release is there already.
func (a *Applier) isHelmUpgrade(ops []*Op) bool {
	return a.past.Bundle != nil || a.past.IsInstalled || slices.ContainsFunc(ops, func(op *Op) bool { return op.Live != nil && a.ownsInHelm(op.Live.Object) })
}

// wasInstalledClientSide reports whether Helm 4 goes on patching, as it does for a release of Helm 3.
func (a *Applier) wasInstalledClientSide(ops []*Op) bool {
	isBy := func(operation string) func(*Op) bool {
		return func(op *Op) bool { return op.Live != nil && isWrittenBy(op.Live.Object, helmManager, operation) }
	}
	return !slices.ContainsFunc(ops, isBy("Apply")) && (a.past.IsClientSide || slices.ContainsFunc(ops, isBy("Update")))
}

// helmSpares is true of what is no part of the release's manifest, and of what asks to be kept.
func (a *Applier) helmSpares(item *cluster.Item, _ bool) bool {
	return item.Object.Annotation("helm.sh/resource-policy") == "keep" || isOutsideManifest(a.bundle, item) || isOutsideManifest(a.past.Bundle, item)
}

// isOutsideManifest is true of a hook and of a CRD of the crds folder, which Helm does not mark as the release's own.
func isOutsideManifest(b *bundle.Bundle, item *cluster.Item) bool {
	return len(charts.HookEvents(item.Object)) > 0 || b != nil && b.Release != nil && slices.Contains(b.Release.CRDs, item.Object)
}

func isPassingInHelm(item *cluster.Item) bool {
	events := charts.HookEvents(item.Object)
	isRun := func(event string) bool {
		return slices.Contains([]string{"pre-install", "post-install", "pre-upgrade", "post-upgrade"}, event)
	}
	return len(events) > 0 && (!slices.ContainsFunc(events, isRun) || slices.Contains(annotationList(item.Object, "helm.sh/hook-delete-policy"), "hook-succeeded"))
}

func (a *Applier) placeHelmDeletion(item *cluster.Item) placement {
	order := releaseutil.UninstallOrder
	if a.bundle.Applier == bundle.Helm3 {
		order = order[rankIn(order, cluster.KindAPIService):]
	}
	return placement{phaseName: "delete", within: rankIn(order, item.Kind), tie: item.Kind}
}

// doubtRendering is for what a rendering as an install cannot show, such as a name that is new at each upgrade.
func doubtRendering(op *Op) {
	if op.Item.Object.MayDifferInUpgrade {
		op.UpdateDoubts = op.UpdateDoubts.With(finding.UnknownValue, "its template may render otherwise in an upgrade")
	}
	name := op.Item.Name
	endsInRevision := len(name) > 1 && name[len(name)-1] == '1' && (name[len(name)-2] < '0' || name[len(name)-2] > '9')
	if op.Stands() && (expand.HoldsChance(name) || endsInRevision && op.Item.Is("Job", cluster.KindPod)) {
		op.UpdateDoubts = op.UpdateDoubts.With(finding.UnknownValue, "its name may hold the revision, the time or a random text, and so be new")
	}
}

// foreignInBase finds an object that the base revision applied for another owner, or for none.
func (a *Applier) foreignInBase(op *Op) *Foreign {
	earlier := a.past.Objects[op.Item.ID]
	if a.ownsInHelm(earlier.Item.Object) {
		return nil
	}
	foreign := &Foreign{Doubts: earlier.Doubts}
	if earlier.Owner == nil {
		if !isOutsideManifest(a.past.Bundle, earlier.Item) || op.Live != nil && a.ownsInHelm(op.Live.Object) {
			return nil
		}
		if events := charts.HookEvents(earlier.Item.Object); len(events) > 0 && !slices.Contains(events, "pre-install") && !slices.Contains(events, "post-install") {
			foreign.Doubts = foreign.Doubts.With(finding.UnknownCluster, "the hook has left it only if the release was upgraded before")
		}
		return foreign
	}
	if a.ownsInHelm(op.Item.Object) {
		return nil
	}
	if owner := For(earlier.Owner, a.state).Owner(); owner == a.Owner() {
		return nil
	} else if owner.Applier == bundle.Helm {
		foreign.Release = owner.Name
	}
	if earlier.Owner.Sync == nil {
		foreign.Doubts = foreign.Doubts.With(finding.GuessedApplier, "it may be deleted by hand first, or taken over with --take-ownership")
	}
	return foreign
}
