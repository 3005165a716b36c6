package applier

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
)

const (
	argoGroup             = "argoproj.io"
	argoHookAnnotation    = "argocd.argoproj.io/hook"
	argoWaveAnnotation    = "argocd.argoproj.io/sync-wave"
	argoOptionsAnnotation = "argocd.argoproj.io/sync-options"
)

var (
	argoPhases = []string{"PreSync", "Sync", "PostSync"}
	// argoHelmHooks are the Helm hooks that Argo CD runs during a sync.
	argoHelmHooks = map[string]string{
		"pre-install": "PreSync", "pre-upgrade": "PreSync", "crd-install": "Sync", "post-install": "PostSync", "post-upgrade": "PostSync",
	}
)

func argoCD(b *bundle.Bundle) *Applier {
	return &Applier{
		arrange: arrangeArgo, Stop: AfterPhase, ChecksFirst: true, GeneratesNames: true, AwaitsClaims: true,
		prunes: b.Sync != nil && b.Sync.Prunes,
	}
}

func arrangeArgo(a *Applier, ops []*Op) {
	placements := map[*Op]placement{}
	for _, op := range ops {
		phase, isHook := argoPhase(op.Item.Object)
		wave, err := strconv.Atoi(op.Item.Object.Annotation(argoWaveAnnotation))
		if err != nil {
			wave = annotationNumber(op.Item.Object, helmWeightAnnotation)
		}
		place := placement{phase: [3]int{phase, wave}, phaseName: "not in a sync", within: rankIn(helm3Order[1:], op.Item.Kind), tie: op.Item.Name}
		if op.Skipped = phase == len(argoPhases); !op.Skipped {
			place.phaseName = fmt.Sprintf("%s wave %d", argoPhases[phase], wave)
		}
		placements[op], op.Awaited = place, runsAtOnce(op.Item)
		a.heedSyncOptions(op, isHook)
	}
	pullForward(ops, placements)
	sortOps(ops, placements)
}

func argoPhase(object *manifest.Object) (phase int, isHook bool) {
	hooks := annotationList(object, argoHookAnnotation)
	if len(hooks) == 0 {
		for _, event := range annotationList(object, helmHookAnnotation) {
			hooks = append(hooks, argoHelmHooks[event])
		}
	}
	if len(hooks) == 0 {
		return rankIn(argoPhases, "Sync"), false
	}
	phase = len(argoPhases)
	for _, hook := range hooks {
		phase = min(phase, rankIn(argoPhases, hook))
	}
	return phase, true
}

func (a *Applier) heedSyncOptions(op *Op, isHook bool) {
	object, sync := op.Item.Object, cmp.Or(a.bundle.Sync, &bundle.Sync{})
	options := annotationList(object, argoOptionsAnnotation)
	has := func(option string) bool { return slices.Contains(options, option) }
	op.Recreates, op.Forces = isHook, has("Force=true") || sync.Force
	op.Unchecked = has("SkipDryRunOnMissingResource=true") || sync.SkipDryRun ||
		object.IsPartlyUnknown(object.Get("metadata", "annotations").Key(argoOptionsAnnotation))
	// To skip the dry run is to say that something installs the kind during the sync.
	op.ExpectsKind = op.Unchecked
	switch {
	case has("Replace=true") || sync.Replace || object.Name() == "":
		op.Mode = apiserver.Create
	case has("ServerSideApply=true") || sync.ServerSide && !has("ServerSideApply=false"):
		op.Mode = apiserver.ServerSide
	}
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
