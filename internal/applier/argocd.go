package applier

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/argocd"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/schemas"
)

// serverValidatesSince is the release from which kubectl leaves unknown fields to the server. Argo CD
// never asks that to be strict.
const serverValidatesSince schemas.Version = 25

const trackingAnnotation = "argocd.argoproj.io/tracking-id"

var argoPhases = []string{"PreSync", "Sync", "PostSync"}

func argoCD(b *bundle.Bundle) *Applier {
	return &Applier{
		arrange: arrangeArgo, Stop: AfterPhase, ChecksFirst: true, AwaitsClaims: true,
		NeedsNamespace: applicationOf(b).HasNoNamespace(),
		prunes:         b.Sync != nil && b.Sync.Prunes, spares: func(item *cluster.Item, isUninstall bool) bool { return argoSpares(b, item, isUninstall) },
		PrunesFirst: !applicationOf(b).HasOption("PruneLast=true"), keepsAllIfEmpty: !applicationOf(b).Get("spec", "syncPolicy", "automated", "allowEmpty").Bool(), cascades: applicationOf(b).Cascades(),
		isPassing: func(item *cluster.Item) bool { return argocd.IsPassing(item.Object) }, placeDeletion: placeArgoDeletion,
	}
}

// placeArgoDeletion puts the last wave first. Each is gone before the next is begun.
func placeArgoDeletion(item *cluster.Item) placement {
	wave := argocd.Wave(item.Object)
	return placement{phase: [3]int{-wave}, phaseName: fmt.Sprintf("delete wave %d", wave)}
}

// trackingApplication returns the Application that an object's marks name, unless they were copied from another object.
func trackingApplication(item *cluster.Item) string {
	object := item.Object
	if parts := strings.SplitN(object.Annotation(trackingAnnotation), ":", 3); len(parts) == 3 {
		if parts[1] != object.GVK().Group+"/"+item.Kind || !strings.HasSuffix(parts[2], "/"+item.Name) {
			return ""
		}
		return parts[0][strings.Index(parts[0], "_")+1:]
	}
	if isWrittenBy(object, "argocd-controller", "") {
		return cmp.Or(object.Labels()["argocd.argoproj.io/instance"], object.Labels()["app.kubernetes.io/instance"])
	}
	return ""
}

// applicationOf returns one that sets nothing for a bundle that none declares.
func applicationOf(b *bundle.Bundle) argocd.Application {
	if b.Sync == nil {
		return argocd.Application{Object: &manifest.Object{}}
	}
	return argocd.Application{Object: b.Sync.Declaration}
}

func argoSpares(b *bundle.Bundle, item *cluster.Item, isUninstall bool) bool {
	object := item.Object
	// It does not mark a CRD as its own.
	if _, isHook := argocd.Hooks(object); item.Is(cluster.KindDefinition) || argocd.IsManagedNamespace(object) || isHook && !isUninstall {
		return true
	}
	if isUninstall {
		return argocd.HasOption(object, "Delete=false") || applicationOf(b).HasOption("Delete=false") || argocd.HasOption(object, "Delete=confirm") ||
			applicationOf(b).HasOption("Delete=confirm") || object.Annotation("helm.sh/resource-policy") == "keep"
	}
	return argocd.HasOption(object, "Prune=false") || argocd.HasOption(object, "Prune=confirm")
}

func arrangeArgo(a *Applier, ops []*Op) {
	placements := map[*Op]placement{}
	for _, op := range ops {
		phase, isHook := argoPhase(op.Item.Object)
		wave := argocd.Wave(op.Item.Object)
		place := placement{phase: [3]int{phase, wave}, phaseName: "not in a sync", within: rankIn(helm3Order[1:], op.Item.Kind), tie: op.Item.Name}
		if op.Skipped = phase == len(argoPhases); !op.Skipped {
			place.phaseName = fmt.Sprintf("%s wave %d", argoPhases[phase], wave)
		}
		if argocd.IsManagedNamespace(op.Item.Object) {
			place.phase, place.phaseName = [3]int{-1}, "namespace"
		}
		placements[op], op.Awaited = place, runsAtOnce(op.Item)
		op.Recreates, op.GeneratesName = isHook, isHook
		a.heedSyncOptions(op)
	}
	pullForward(ops, placements)
	sortOps(ops, placements)
}

func argoPhase(object *manifest.Object) (phase int, isHook bool) {
	hooks, isHook := argocd.Hooks(object)
	if !isHook {
		return rankIn(argoPhases, "Sync"), false
	}
	phase = len(argoPhases)
	for _, hook := range hooks {
		phase = min(phase, rankIn(argoPhases, hook))
	}
	return phase, true
}

func (a *Applier) heedSyncOptions(op *Op) {
	object, sync, application := op.Item.Object, cmp.Or(a.bundle.Sync, &bundle.Sync{}), applicationOf(a.bundle)
	has := func(option string) bool { return argocd.HasOption(object, option) }
	// These two are read from the live object too.
	hasOrHad := func(option string) bool {
		return has(option) || op.Existing != nil && argocd.HasOption(op.Existing.Object, option)
	}
	// "kubectl auth reconcile" comes first, and makes a binding anew to give it another role.
	op.Forces = hasOrHad("Force=true") || op.Item.Is("RoleBinding", "ClusterRoleBinding")
	op.Unchecked = has("SkipDryRunOnMissingResource=true") || sync.SkipDryRun || argocd.HasUnknownOptions(object)
	// To skip the dry run is to say that something installs the kind during the sync.
	op.ExpectsKind = op.Unchecked
	validates := !has("Validate=false") && !application.HasOption("Validate=false")
	switch {
	case hasOrHad("Replace=true") || sync.Replace:
		if op.Mode, op.DropsUnknownFields = apiserver.Create, true; op.Existing != nil && !op.Recreates {
			op.Mode = apiserver.Replace
		}
	case !has("ServerSideApply=false") && (has("ServerSideApply=true") || sync.ServerSide):
		op.Mode = apiserver.ServerSide
		op.MayBePartial = !validates || op.Item.Is("Deployment", "StatefulSet", "DaemonSet") && !object.Get("spec", "template").Exists()
		if has("Force=true") {
			op.Objection = forcedServerSide(object)
		}
	default:
		op.DropsUnknownFields = !validates || a.state.Version() >= serverValidatesSince
	}
	if application.IgnoresDifferencesOf(object) || op.Mode == apiserver.Replace && application.HasOption("ApplyOutOfSyncOnly=true") {
		op.UpdateDoubts = op.UpdateDoubts.With(finding.Inferred, "Argo CD may leave what it takes for no difference as it is")
	}
}

func forcedServerSide(object *manifest.Object) *finding.Finding {
	return new(finding.Finding{
		Rule: ruleid.InvalidValue, Effect: finding.Refused, Cure: finding.CureEdit,
		Message: fmt.Sprintf("Force=true does not go with a server-side apply, so Argo CD fails on this %s with \"--force cannot be used with --server-side\"", object.Kind()),
		Remedy:  "Add Replace=true or ServerSideApply=false to the annotation, or take Force=true out.",
	}.On(object, manifest.NewPath("metadata", "annotations").Key("argocd.argoproj.io/sync-options")))
}

// pullForward moves each Namespace and CRD into the wave of its first user, ahead of all else there.
func pullForward(ops []*Op, placements map[*Op]placement) {
	providers := map[cluster.ID]*Op{}
	for _, op := range ops {
		if op.Item.Is(cluster.KindNamespace) {
			providers[op.Item.ID] = op
		} else if op.Item.Is(cluster.KindDefinition) {
			providers[cluster.KindID(cluster.DefinedKind(op.Item.Object))] = op
		}
	}
	for _, op := range ops {
		for _, id := range []cluster.ID{cluster.NamespaceID(op.Item.Namespace), cluster.KindID(op.Item.GroupKind())} {
			provider := providers[id]
			if provider == nil || provider.Skipped {
				continue
			}
			user, place := placements[op], placements[provider]
			if order := slices.Compare(user.phase[:], place.phase[:]); order < 0 || order == 0 && user.within <= place.within {
				place.phase, place.phaseName, place.within = user.phase, user.phaseName, -1
				placements[provider] = place
			}
		}
	}
}
