package argocd

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// unfilled is what a template leaves of a parameter that it was not given.
var unfilled = regexp.MustCompile(`\{\{.*?\}\}|<no value>`)

// isAccepted reports what keeps one generated Application from being created or synced.
func (g *generation) isAccepted(a Application, origin *templateOrigin, given parameters) bool {
	report := func(field manifest.Value, problem, remedy string) {
		g.report(finding.Finding{
			Rule: ruleid.InvalidValue, Effect: finding.Refused, Cure: finding.CureEdit, Remedy: remedy, Doubts: given.allDoubts(),
			Message: fmt.Sprintf("ApplicationSet %s generates an Application that cannot be deployed: %s", g.set.Name(), problem),
		}.On(g.set, origin.inSet(field.Path())))
	}
	name, labels := a.Get("metadata", "name"), a.Get("metadata", "labels")
	vital := []manifest.Value{name, a.Get("spec", "project"), a.Get("spec", "destination", "server"), a.Get("spec", "destination", "name")}
	for _, source := range a.Sources() {
		vital = append(vital, source.Get("repoURL"), source.Get("path"), source.Get("chart"), source.Get("targetRevision"))
	}
	if a.HasOption("CreateNamespace=true") {
		vital = append(vital, a.Get("spec", "destination", "namespace"))
	}
	for _, key := range labels.Keys() {
		vital = append(vital, labels.Key(key))
	}
	for _, field := range vital {
		if left := unfilled.FindString(field.Text()); left != "" && !a.IsUnknown(field.Path()[:1]) {
			report(field, fmt.Sprintf("its %s is %q", field.Path(), field.Text()), g.unfilledRemedy(left, given))
			return false
		}
	}
	for _, key := range labels.Keys() {
		if value := declared.KnownText(a.Object, labels.Key(key)); len(validation.IsValidLabelValue(value)) > 0 {
			report(labels.Key(key), fmt.Sprintf("%q is no valid value for a label", value), "Use at most 63 letters, digits, -, _ and dots, with a letter or a digit at each end.")
		}
	}
	switch text := name.Text(); {
	case !declared.IsKnown(a.Object, name), a.IsUnknown(manifest.NewPath("spec")):
	case len(validation.IsDNS1123Subdomain(text)) > 0:
		report(name, fmt.Sprintf("%q is no valid name", text), "Use lower-case letters, digits, - and dots. Parameters that end in Normalized, and the function normalize, give such names.")
	case len(given.guesses) > 0:
	case g.names[text]:
		report(name, fmt.Sprintf("another already has the name %q", text), "Put a parameter into the name that differs for each result of the generators.")
	default:
		g.names[text] = true
	}
	return true
}

func (g *generation) unfilledRemedy(left string, given parameters) string {
	name := strings.Trim(left, "{}- ")
	switch {
	case g.isGo:
		return "The template reads a parameter that the generator does not give. Correct its name, or give it a default."
	case strings.HasPrefix(name, ".") || strings.ContainsAny(name, " |"):
		return "This is the syntax of a Go template. Set goTemplate: true in the ApplicationSet."
	}
	return fmt.Sprintf("The generator gives no parameter %q%s.", name, hint(name, slices.Sorted(maps.Keys(given.data))))
}

// patchTypes are the types of the fields that patches commonly set, by the last part of their path.
var patchTypes = map[string][]string{
	"a string":  {"name", "value", "path", "repoURL", "targetRevision", "chart", "namespace", "server", "values", "releaseName"},
	"a boolean": {"prune", "selfHeal", "allowEmpty", "recurse", "forceString", "ignoreMissingValueFiles", "skipCrds"},
	"a list":    {"sources", "valueFiles", "parameters", "syncOptions", "images", "patches", "ignoreDifferences"},
}

func typeOf(data any) string {
	switch data.(type) {
	case string:
		return "a string"
	case bool:
		return "a boolean"
	case []any:
		return "a list"
	}
	return ""
}

// wrongType names the first field of a patch that Argo CD cannot decode, or returns "".
func wrongType(patch manifest.Value) string {
	fields := patch.Items()
	for _, key := range patch.Keys() {
		field, wanted := patch.Get(key), ""
		for kind, names := range patchTypes {
			if slices.Contains(names, key) {
				wanted = kind
			}
		}
		switch {
		case key == "labels" || key == "annotations":
			for _, name := range field.Keys() {
				if pair := field.Key(name); pair.Exists() && typeOf(pair.Data()) != "a string" {
					return fmt.Sprintf("%s is not a string", pair.Path())
				}
			}
		case wanted != "" && field.Exists() && typeOf(field.Data()) != wanted && !declared.HoldsPlaceholder(field.Text()):
			return fmt.Sprintf("%s is not %s", field.Path(), wanted)
		case slices.Contains([]string{"spec", "metadata", "source", "sources", "destination", "helm", "kustomize", "directory", "parameters", "syncPolicy", "automated"}, key):
			fields = append(fields, field)
		}
	}
	for _, field := range fields {
		if fault := wrongType(field); fault != "" {
			return fault
		}
	}
	return ""
}
