package argocd

import (
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
)

const resourcesFinalizer = "resources-finalizer.argocd.argoproj.io"

// Set returns the ApplicationSet that generates the Application, or nil.
func (a Application) Set() *manifest.Object {
	for origin := a.Origin; origin != nil; {
		if generated, ok := origin.(*templateOrigin); ok {
			return generated.set
		}
		wrapper, ok := origin.(interface{ Unwrap() manifest.Origin })
		if !ok {
			break
		}
		origin = wrapper.Unwrap()
	}
	return nil
}

// Cascades reports whether the Application's objects are deleted with it.
func (a Application) Cascades() bool {
	finalizers := a.Get("metadata", "finalizers").Texts()
	if set := a.Set(); set != nil && len(finalizers) == 0 {
		return !set.Get("spec", "syncPolicy", "preserveResourcesOnDeletion").Bool()
	}
	return slices.ContainsFunc(finalizers, func(name string) bool { return strings.HasPrefix(name, resourcesFinalizer) })
}

// DeletesApplications reports whether a set deletes those that it no longer generates.
func DeletesApplications(set *manifest.Object) bool {
	policy := set.Get("spec", "syncPolicy", "applicationsSync").Text()
	return policy != "create-only" && policy != "create-update"
}

// IsPassing reports whether a sync leaves nothing of a hook: it is not run, or is deleted once it has.
func IsPassing(object *manifest.Object) bool {
	types, isHook := Hooks(object)
	isRun := slices.ContainsFunc(types, func(name string) bool { return strings.HasSuffix(name, "Sync") })
	return isHook && (!isRun || slices.Contains(listIn(object, deletePolicyAnnotation), "HookSucceeded") ||
		slices.Contains(listIn(object, "helm.sh/hook-delete-policy"), "hook-succeeded"))
}
