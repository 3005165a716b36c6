package argocd

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// Sift takes out the objects that Argo CD never sends, and reports the annotations that it passes over.
func Sift(result *render.Result) {
	var sent []*manifest.Object
	for _, object := range result.Objects {
		types, isHook := Hooks(object)
		switch {
		case isHook && len(types) == 0:
			result.Findings = append(result.Findings, droppedHook(object)...)
		case !slices.Equal(types, []string{skipHook}):
			sent, result.Findings = append(sent, withPlaceholdersUnknown(object)), append(result.Findings, annotationFaults(object)...)
		}
	}
	result.Objects = sent
}

// droppedHook is silent on Helm's tests and rollback hooks, which nobody expects a sync to run.
func droppedHook(object *manifest.Object) []finding.Finding {
	key, known := hookAnnotation, hookTypes
	if !annotationOf(object, key).Exists() {
		key, known = helmHookAnnotation, slices.Sorted(maps.Keys(helmHooks))
	}
	if slices.ContainsFunc(listIn(object, key), func(name string) bool { return slices.Contains(known, name) }) {
		return nil
	}
	return []finding.Finding{finding.Finding{
		Rule: ruleid.ObjectDropped, Effect: finding.DoesNothing,
		Message: fmt.Sprintf("Argo CD knows no hook %q%s, so it never applies this %s", object.Annotation(key), hint(object.Annotation(key), known), object.Kind()),
		Remedy:  "Use one of " + strings.Join(known, ", ") + ", or take the annotation out.",
	}.On(object, annotationOf(object, key).Path())}
}

func annotationFaults(object *manifest.Object) []finding.Finding {
	var found []finding.Finding
	ignored := func(key, problem, remedy string) {
		if knowsAnnotation(object, key) {
			found = append(found, finding.Finding{Rule: ruleid.InvalidValue, Effect: finding.DoesNothing, Message: problem, Remedy: remedy}.On(object, annotationOf(object, key).Path()))
		}
	}
	choose := func(key, what string, known []string) {
		for _, name := range listIn(object, key) {
			if !slices.Contains(known, name) {
				ignored(key, fmt.Sprintf("Argo CD knows no %s %q%s, and passes over it", what, name, hint(name, known)), "Use one of "+strings.Join(known, ", ")+".")
			}
		}
	}
	choose(hookAnnotation, "hook", hookTypes)
	choose(deletePolicyAnnotation, "delete policy", deletePolicies)
	if wave := object.Annotation(waveAnnotation); wave != "" {
		if _, err := strconv.Atoi(wave); err != nil {
			ignored(waveAnnotation, fmt.Sprintf("the sync wave %q is no whole number, so Argo CD takes wave %d", wave, Wave(object)), "Write a whole number, in quotes.")
		}
	}
	if options := listIn(object, optionsAnnotation); len(options) > 0 && !HasUnknownOptions(object) {
		for _, option := range options {
			found = append(found, optionFaults(object, annotationOf(object, optionsAnnotation).Path(), option, onObject)...)
		}
	}
	return found
}

var vaultPlaceholder = regexp.MustCompile(`<[^<>\n]+>`)

// withPlaceholdersUnknown leaves unjudged what the build environment or argocd-vault-plugin fills in.
// Argo CD finds that plugin by itself, so no field of the Application shows it.
func withPlaceholdersUnknown(object *manifest.Object) *manifest.Object {
	hasVaultPath := object.Annotation("avp.kubernetes.io/path") != ""
	return render.WithUnknown(object, func(_ manifest.Path, text string) bool {
		return strings.Contains(text, "${ARGOCD_") || strings.Contains(text, "<path:") || hasVaultPath && vaultPlaceholder.MatchString(text)
	})
}

// ManagedNamespace returns the Namespace that managedNamespaceMetadata has Argo CD apply, or nil. One
// among the Application's objects takes its place.
func (a Application) ManagedNamespace(objects []*manifest.Object) *manifest.Object {
	spec, name := a.Get("spec", "syncPolicy", "managedNamespaceMetadata"), a.DestinationNamespace()
	isDefined := func(object *manifest.Object) bool { return object.Kind() == "Namespace" && object.Name() == name }
	if !spec.Exists() || name == "" || a.IsPaused() || !a.HasOption("CreateNamespace=true") || slices.ContainsFunc(objects, isDefined) {
		return nil
	}
	annotations := map[string]any{}
	maps.Copy(annotations, spec.Get("annotations").Map())
	annotations[optionsAnnotation] = "ServerSideApply=true"
	metadata := map[string]any{"name": name, "annotations": annotations}
	if labels := spec.Get("labels").Map(); labels != nil {
		metadata["labels"] = labels
	}
	namespace := &manifest.Object{
		Content: map[string]any{"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}, Origin: namespaceOrigin{a.Object, spec.Path()},
	}
	for _, field := range []string{"labels", "annotations"} {
		if a.IsPartlyUnknown(spec.Get(field)) {
			namespace.Unknown = append(namespace.Unknown, manifest.NewPath("metadata", field))
		}
	}
	return namespace
}

// IsManagedNamespace reports whether an object came from ManagedNamespace.
func IsManagedNamespace(object *manifest.Object) bool {
	_, isManaged := object.Origin.(namespaceOrigin)
	return isManaged
}

type namespaceOrigin struct {
	application *manifest.Object
	metadata    manifest.Path
}

func (o namespaceOrigin) Locate(path manifest.Path) manifest.Place {
	place := o.application.Locate(slices.Concat(o.metadata, path[min(1, len(path)):]))
	place.Literal = false
	return place
}
