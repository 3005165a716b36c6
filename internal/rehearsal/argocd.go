package rehearsal

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/slipway-lint/slipway/internal/apiserver"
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

func arrangeArgo(r *Run) {
	placements := map[*Step]placement{}
	for _, step := range r.Steps {
		phase, isHook := argoPhase(step.Object)
		wave, err := strconv.Atoi(step.Object.Annotation(argoWaveAnnotation))
		if err != nil {
			wave = annotationNumber(step.Object, helmWeightAnnotation)
		}
		place := placement{phase: [3]int{phase, wave}, phaseName: "not in a sync", within: rankIn(helm3Order[1:], step.Item.Kind), tie: step.Item.Name}
		if step.Idle = phase == len(argoPhases); !step.Idle {
			place.phaseName = fmt.Sprintf("%s wave %d", argoPhases[phase], wave)
		}
		placements[step], step.Awaited = place, runsAtOnce(step.Item)
		step.sending = r.argoSending(step.Object, isHook)
	}
	pullForward(r.Steps, placements)
	r.sortSteps(placements)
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

func (r *Run) argoSending(object *manifest.Object, isHook bool) sending {
	options := annotationList(object, argoOptionsAnnotation)
	has := func(option string) bool { return slices.Contains(options, option) }
	how := sending{recreates: isHook, forces: has("Force=true"), unchecked: has("SkipDryRunOnMissingResource=true")}
	how.unchecked = how.unchecked || object.HidesPartOf(object.Get("metadata", "annotations").Key(argoOptionsAnnotation))
	serverSide := has("ServerSideApply=true")
	if sync := r.Bundle.Sync; sync != nil {
		how.forces, how.unchecked = how.forces || sync.Force, how.unchecked || sync.SkipDryRun
		serverSide = serverSide || sync.ServerSide && !has("ServerSideApply=false")
	}
	switch {
	case has("Replace=true") || r.Bundle.Sync != nil && r.Bundle.Sync.Replace || object.Name() == "":
		how.mode = apiserver.Create
	case serverSide:
		how.mode = apiserver.ServerSide
	}
	return how
}

// pullForward moves each Namespace and CRD into the wave of its first user, ahead of all else there.
func pullForward(steps []*Step, placements map[*Step]placement) {
	providers := map[cluster.ID]*Step{}
	for _, step := range steps {
		if step.Item.Is(cluster.KindNamespace) {
			providers[step.Item.ID] = step
		} else if step.Item.Is(cluster.KindDefinition) {
			providers[cluster.KindID(cluster.DefinedKind(step.Object))] = step
		}
	}
	for _, step := range steps {
		for _, id := range []cluster.ID{cluster.NamespaceID(step.Namespace), cluster.KindID(step.Item.GroupKind())} {
			provider := providers[id]
			if provider == nil || provider.Idle {
				continue
			}
			user, place := placements[step], placements[provider]
			if order := slices.Compare(user.phase[:], place.phase[:]); order < 0 || order == 0 && user.within <= place.within {
				place.phase, place.phaseName, place.within = user.phase, user.phaseName, -1
				placements[provider] = place
			}
		}
	}
}
