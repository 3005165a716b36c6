package argocd

import (
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
)

const (
	hookAnnotation          = "argocd.argoproj.io/hook"
	deletePolicyAnnotation  = "argocd.argoproj.io/hook-delete-policy"
	waveAnnotation          = "argocd.argoproj.io/sync-wave"
	optionsAnnotation       = "argocd.argoproj.io/sync-options"
	skipReconcileAnnotation = "argocd.argoproj.io/skip-reconcile"
	helmHookAnnotation      = "helm.sh/hook"

	skipHook = "Skip"
)

var (
	hookTypes      = []string{"PreSync", "Sync", "PostSync", "SyncFail", "PreDelete", "PostDelete", skipHook}
	deletePolicies = []string{"HookSucceeded", "HookFailed", "BeforeHookCreation"}
	// helmHooks gives the type that each of Helm's hooks has. Argo CD never runs those with none.
	helmHooks = map[string]string{
		"pre-install": "PreSync", "pre-upgrade": "PreSync", "post-install": "PostSync", "post-upgrade": "PostSync",
		"pre-delete": "PreDelete", "post-delete": "PostDelete",
		"pre-rollback": "", "post-rollback": "", "test": "", "test-success": "", "test-failure": "",
	}
)

// Orders reports whether an object counts on Argo CD's phases or waves.
func Orders(object *manifest.Object) bool {
	return object.Annotation(waveAnnotation) != "" || object.Annotation(hookAnnotation) != ""
}

// IsMeantForIt reports whether an object has an annotation that changes how Argo CD applies it.
func IsMeantForIt(object *manifest.Object) bool {
	return Orders(object) || object.Annotation(optionsAnnotation) != ""
}

// Hooks returns an object's hook types. A hook may have none that Argo CD knows. One whose annotation
// cannot be known offline counts as a hook of the main phase.
func Hooks(object *manifest.Object) (types []string, isHook bool) {
	key := hookAnnotation
	if !annotationOf(object, key).Exists() {
		if key = helmHookAnnotation; !annotationOf(object, key).Exists() || object.Annotation(key) == "crd-install" {
			return nil, false
		}
	}
	if !knowsAnnotation(object, key) {
		return []string{"Sync"}, true
	}
	types = slices.DeleteFunc(listIn(object, hookAnnotation), func(name string) bool { return !slices.Contains(hookTypes, name) })
	if len(types) == 0 {
		for _, event := range listIn(object, helmHookAnnotation) {
			if helmHooks[event] != "" {
				types = append(types, helmHooks[event])
			}
		}
	}
	return types, true
}

// Wave returns an object's sync wave, for which the weight of a Helm hook may stand in.
func Wave(object *manifest.Object) int {
	wave, err := strconv.Atoi(object.Annotation(waveAnnotation))
	if err != nil {
		wave, _ = strconv.Atoi(object.Annotation("helm.sh/hook-weight"))
	}
	return wave
}

func annotationOf(object *manifest.Object, key string) manifest.Value {
	return object.Get("metadata", "annotations").Key(key)
}

func knowsAnnotation(object *manifest.Object, key string) bool {
	return declared.IsKnown(object, annotationOf(object, key))
}

// listIn splits an annotation at its commas, and at nothing else.
func listIn(object *manifest.Object, key string) []string {
	var items []string
	for item := range strings.SplitSeq(object.Annotation(key), ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
