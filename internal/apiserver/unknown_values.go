package apiserver

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// unknownValue is a field whose value validation did not see.
type unknownValue struct {
	path manifest.Path
	// steers is true where validation may have gone another way for it, as for a type or a switch.
	steers bool
}

// isUnknown reports whether an unknown value lies at, above or below path.
func (t *trial) isUnknown(path manifest.Path) bool {
	return slices.ContainsFunc(t.unknown, func(value unknownValue) bool { return overlap(value.path, path) })
}

// linkedRelease is that of the k8s.io/kubernetes module, whose validation is run for every target.
const linkedRelease = 37

// markNewFieldsUnknown marks the fields of a later target, which the linked validation cannot see.
func (t *trial) markNewFieldsUnknown(content map[string]any) {
	if t.kind.release <= linkedRelease {
		return
	}
	if linked := builtInEndpoint(t.kind.gvk, linkedRelease); linked != nil {
		older := newTrial(t.server, t.request, linked)
		older.screen(content)
		for _, found := range older.faults {
			t.unknown = append(t.unknown, unknownValue{path: found.path, steers: true})
		}
	}
}

// markSteeringVariables marks the unknown values that turn out to choose among alternatives.
func (t *trial) markSteeringVariables(objections []objection) {
	for _, found := range objections {
		if found.Type == field.ErrorTypeNotSupported && t.request.Object.IsUnknown(found.path) {
			t.unknown = append(t.unknown, unknownValue{path: found.path, steers: true})
		}
	}
}

func (t *trial) followsFromUnknown(found objection) bool {
	if len(t.unknown) == 0 {
		return false
	}
	if t.isUnknown(found.path) || slices.ContainsFunc(found.conflicting, t.isUnknown) || slices.ContainsFunc(t.premisesOf(found), t.isUnknown) {
		return true
	}
	mayDepend := !isFormatError(found.Error) && !isSelectorMismatch(found.Error) && found.Type != field.ErrorTypeNotFound
	return slices.ContainsFunc(t.unknown, func(value unknownValue) bool {
		return t.quotesVariable(found, value.path) ||
			mayDepend && (value.steers && t.isSteeredBy(found, value.path) || dependsOn(found, value.path))
	})
}

// quotesVariable reports whether an error is about something that the server made of the variable at path.
func (t *trial) quotesVariable(found objection, path manifest.Path) bool {
	text := t.written(path).Text()
	bad, _ := badScalar(found.Error)
	return strings.Contains(text, "$") && (strings.Contains(bad, text) || strings.Contains(found.Detail, text))
}

// unspokenPremises pair the fields of errors with those that they depend on and do not name.
var unspokenPremises = []struct{ field, premise string }{
	{`\.(seccomp|appArmor)Profile\b`, `annotations.*\.security\.`},
	{`annotations.*\.security\.`, `ontainers\[\d+\]\.name$`},
	{`\.devices\.(config|constraints)\b`, `\.devices\.requests.*\.name$`},
	{`\.(successPolicy|maxFailedIndexes)\b`, `\.completions$`},
	{`^spec\.ports$`, `^spec\.(clusterIP|type)$`},
	{`\.scaleTargetRef\.apiVersion$`, `\.scaleTargetRef\.kind$`},
}

// dependsOn reports whether an error sets its own field against the one at path.
func dependsOn(found objection, path manifest.Path) bool {
	for _, pair := range unspokenPremises {
		if pattern(pair.field).MatchString(found.Field) && pattern(pair.premise).MatchString(path.String()) {
			return true
		}
	}
	key := lastKey(path)
	// A field this common is meant only where it is marked as one.
	if key == "type" || key == "port" || key == "path" || key == "image" {
		return strings.Contains(found.Detail, "`"+key+"`")
	}
	return namesField(found.Detail, key)
}

// isSteeredBy reports whether an error may be there only because the field at path was not seen.
func (t *trial) isSteeredBy(found objection, path manifest.Path) bool {
	const choosers = `^(type|operator|kind|scope|effect|action|os|clusterIP|strategy|whenUnsatisfiable)$|Type$|Mode$|^(restart|dns|externalTraffic|ipFamily)Policy$`
	parent, at := parentOf(path), shapeAt(t.kind.shape, path)
	_, isBuiltIn := t.kind.codec.(typedCodec)
	if !isBuiltIn || at == nil || len(parent) == 0 || !found.path.HasPrefix(parent) || found.Type == field.ErrorTypeNotSupported {
		return false
	}
	chooses := at.form == booleanForm || pattern(choosers).MatchString(lastKey(path))
	isSibling := len(found.path) == len(path)
	if found.Type == field.ErrorTypeRequired {
		// A field that is required for a reason may be one of several alternatives.
		return isSibling && (found.Detail != "" || chooses)
	}
	return chooses && len(found.path) <= len(path)+2 || isSibling && !t.isLeaf(path) && found.Type == field.ErrorTypeForbidden
}

// premisesOf returns the fields elsewhere that an error is drawn from, beside its conflicting fields.
func (t *trial) premisesOf(found objection) []manifest.Path {
	spec := manifest.NewPath("spec")
	name := manifest.NewPath("metadata", "name")
	switch {
	case isSelectorMismatch(found.Error):
		return []manifest.Path{spec.Child("selector")}
	case lastKey(found.path) == "targetPort" && !t.written(found.path).Exists():
		return []manifest.Path{parentOf(found.path).Child("port")}
	case isMountName(found.path) && found.Type == field.ErrorTypeNotFound:
		return t.namesIn(podSpecOf(found.path).Child("volumes"), spec.Child("volumeClaimTemplates"))
	case strings.Contains(found.Detail, "container") && strings.Contains(found.Detail, "name"), found.Type == field.ErrorTypeNotFound:
		return t.namesIn(spec.Child("containers"), spec.Child("template", "spec", "containers"), podSpecOf(found.path).Child("resourceClaims"))
	case strings.Contains(found.Field, "labels") && found.BadValue == t.request.Object.Name():
		// A Job's or a Namespace's name is copied into labels.
		return []manifest.Path{name}
	case samePath(found.path, name) && strings.Contains(found.Detail, "spec."):
		return []manifest.Path{spec.Child("group"), spec.Child("version"), spec.Child("names", "plural")}
	case t.kind.gvk.GroupKind() == crdKind && found.path.HasPrefix(spec.Child("names")) && pattern(`\.(singular|listKind)$`).MatchString(found.Field):
		return []manifest.Path{spec.Child("names", "kind")}
	case t.kind.gvk.Kind == "Secret" && found.path.HasPrefix(manifest.NewPath("data")):
		return []manifest.Path{manifest.NewPath("stringData").Child(lastKey(found.path))}
	case t.kind.gvk.GroupKind() == crdKind && strings.Contains(found.Field, "x-kubernetes-validations"):
		return []manifest.Path{parentOf(parentOf(parentOf(found.path)))}
	}
	return nil
}

// namesIn returns the paths of the names of the lists' items, or of a list itself if it has none.
func (t *trial) namesIn(lists ...manifest.Path) []manifest.Path {
	var names []manifest.Path
	for _, list := range lists {
		items := t.written(list).Items()
		if len(items) == 0 {
			names = append(names, list)
		}
		for i := range items {
			names = append(names, list.Index(i).Child("name"), list.Index(i).Child("metadata", "name"))
		}
	}
	return names
}
