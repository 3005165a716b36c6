package input

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

type identity struct {
	kind            schema.GroupKind
	namespace, name string
}

func duplicateObjects(run *rehearsal.Run) []finding.Finding {
	var found []finding.Finding
	namePath, namespacePath := manifest.NewPath("metadata", "name"), manifest.NewPath("metadata", "namespace")
	earlier := make(map[identity]*manifest.Object, len(run.Steps))
	for _, step := range run.Steps {
		object := step.Object
		if object.Name() == "" || object.IsUnknown(namePath) || object.IsUnknown(namespacePath) || isHook(run.Bundle.Applier, object) {
			continue
		}
		id := identity{object.GVK().GroupKind(), step.Namespace, object.Name()}
		if first := earlier[id]; first != nil {
			duplicate := judgeDuplicate(run.Bundle, first, object).On(object, namePath)
			duplicate.Namespace = step.Namespace
			duplicate.Related = []finding.Related{{At: first.Locate(namePath).Value, Message: "it is also defined here"}}
			found = append(found, duplicate)
		}
		earlier[id] = object
	}
	return found
}

// isHook tells the objects that are deleted and made anew for each phase, and so may share a name.
func isHook(applier bundle.Applier, object *manifest.Object) bool {
	forHelm := object.Annotation("helm.sh/hook") != ""
	switch applier {
	case bundle.Helm, bundle.Helm3:
		return forHelm
	case bundle.ArgoCD:
		return forHelm || object.Annotation("argocd.argoproj.io/hook") != ""
	default:
		return false
	}
}

func judgeDuplicate(in *bundle.Bundle, first, second *manifest.Object) finding.Finding {
	f := finding.Finding{
		Rule: ruleid.DuplicateObject, Effect: finding.DoesNothing,
		Message: fmt.Sprintf("%s %q is defined twice", second.Kind(), second.Name()),
		Remedy:  "Remove one of the two, or give it another name.",
	}
	field, differs := firstDifference(first.Root(), second.Root())
	// Helm passes over a CRD from a crds folder that is there already.
	skipped := in.Release != nil && slices.Contains(in.Release.CRDs, first)
	switch {
	case in.Applier == bundle.Create:
		f.Effect, f.Cure = finding.Refused, finding.CureEdit
		f.Message += "; kubectl create refuses the second, which already exists"
	case in.Sync != nil && !in.IsByHelmfile() && in.Applier == bundle.Helm && in.Release != nil && !skipped && first.APIVersion() == second.APIVersion() && first.Namespace() == second.Namespace():
		f.Effect, f.Cure = finding.Refused, finding.CureEdit
		f.Message += "; Flux post-renders every release with kustomize, which refuses the second"
	case in.Applier == bundle.Helm3 && !skipped:
		f.Effect, f.Cure = finding.Refused, finding.CureEdit
		f.Message += "; Helm 3 cannot create the second, which already exists, and the install fails"
	case !differs:
		f.Effect = finding.Advice
		f.Message += ", and both are alike; the second changes nothing"
	case in.Release != nil:
		f.Message += fmt.Sprintf(", and they differ at %s; only one of them takes effect", field)
	default:
		f.Message += fmt.Sprintf(", and they differ at %s; the one applied last replaces the other", field)
	}
	return f
}

// firstDifference passes over metadata.namespace, which one of two copies may leave to the default.
func firstDifference(a, b manifest.Value) (manifest.Path, bool) {
	if reflect.DeepEqual(a.Data(), b.Data()) || a.Path().HasPrefix(manifest.NewPath("metadata", "namespace")) {
		return nil, false
	}
	if a.Map() == nil || b.Map() == nil {
		return a.Path(), true
	}
	both := maps.Clone(a.Map())
	maps.Copy(both, b.Map())
	for _, key := range slices.Sorted(maps.Keys(both)) {
		if field, differs := firstDifference(a.Get(key), b.Get(key)); differs {
			return field, true
		}
	}
	return nil, false
}
