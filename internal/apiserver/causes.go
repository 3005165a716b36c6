package apiserver

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// blindSpot is a field whose value validation did not see.
type blindSpot struct {
	path manifest.Path
	// steers is true where validation may have gone another way for it, as for a type or a switch.
	steers bool
}

// isBlind reports whether a blind spot lies at, above or below path.
func (t *trial) isBlind(path manifest.Path) bool {
	return slices.ContainsFunc(t.blind, func(spot blindSpot) bool { return overlap(spot.path, path) })
}

// linkedRelease is that of the k8s.io/kubernetes module, whose validation is run for every target.
const linkedRelease = 37

// blindNewFields marks the fields of a later target, which the linked validation cannot see.
func (t *trial) blindNewFields(content map[string]any) {
	if t.kind.release <= linkedRelease {
		return
	}
	if linked := builtInEndpoint(t.kind.gvk, linkedRelease); linked != nil {
		older := newTrial(t.server, t.request, linked)
		older.screen(content)
		for _, found := range older.faults {
			t.blind = append(t.blind, blindSpot{path: found.path, steers: true})
		}
	}
}

// blindSteeringVariables marks the unresolved fields that turn out to choose among alternatives.
func (t *trial) blindSteeringVariables(objections []objection) {
	for _, found := range objections {
		if found.Type == field.ErrorTypeNotSupported && t.request.Object.IsUnresolved(found.path) {
			t.blind = append(t.blind, blindSpot{path: found.path, steers: true})
		}
	}
}

func (t *trial) followsFromBlindSpot(found objection) bool {
	if len(t.blind) == 0 {
		return false
	}
	if t.isBlind(found.path) || slices.ContainsFunc(found.rivals, t.isBlind) || slices.ContainsFunc(t.premisesOf(found), t.isBlind) {
		return true
	}
	if isFormatError(found.Error) || isSelectorMismatch(found.Error) || found.Type == field.ErrorTypeNotFound {
		return false
	}
	return slices.ContainsFunc(t.blind, func(spot blindSpot) bool { return spot.steers && t.isSteeredBy(found, spot.path) })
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

// premisesOf returns the fields elsewhere that an error is drawn from, beside its rivals.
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

// isEcho reports whether an error only repeats another of the same object.
func (t *trial) isEcho(found objection, all []objection) bool {
	another := func(matches func(objection) bool) bool {
		return slices.ContainsFunc(all, func(other objection) bool {
			return other.Error != found.Error && (other.laxity == nil || found.laxity != nil) && matches(other)
		})
	}
	bad, _ := badScalar(found.Error)
	switch {
	case isSkippedRules(found.Error):
		return true
	case isMountName(found.path) && found.Type == field.ErrorTypeNotFound:
		// The server does not count a volume that has a fault of its own.
		return slices.Contains(t.volumeNames(found.path), bad)
	case isSelectorMismatch(found.Error), lastKey(found.path) == "selector" && found.Type == field.ErrorTypeInvalid:
		selector := manifest.NewPath("spec", "selector")
		return another(func(other objection) bool {
			return other.path.HasPrefix(selector) && (len(other.path) > len(found.path) || isSelectorMismatch(found.Error))
		})
	case !t.written(found.path).Exists() || lastKey(found.path) == "labels":
		// A value that the server copies, such as a port into targetPort, is at fault where it is written.
		return another(func(other objection) bool {
			isPort := lastKey(found.path) == "targetPort" && samePath(other.path, parentOf(found.path).Child("port"))
			return isPort || bad != "" && holds(t.written(other.path), bad)
		})
	}
	return false
}

// rivalsOf returns the written fields that an error sets against its own.
func (t *trial) rivalsOf(found objection) []manifest.Path {
	parent := parentOf(found.path)
	switch {
	case isSelectorMismatch(found.Error):
		return t.unmatchedLabels(found.path)
	case found.Type == field.ErrorTypeDuplicate:
		return t.earlierTwin(found.path)
	case pattern(`more than (1|one) `).MatchString(found.Detail):
		return slices.DeleteFunc(t.mappingsIn(parent, found.path), func(path manifest.Path) bool { return samePath(path, found.path) })
	case lastKey(parent) == "requests" || lastKey(found.path) == "requests":
		return t.comparedResources(found)
	case isFormatError(found.Error) || found.Type == field.ErrorTypeNotSupported || found.Type == field.ErrorTypeRequired:
		return nil
	}
	return t.fieldsNamedIn(found)
}

func (t *trial) mappingsIn(parent, own manifest.Path) []manifest.Path {
	if lastKey(own) == "valueFrom" {
		parent = own
	}
	var paths []manifest.Path
	for _, key := range t.written(parent).Keys() {
		if t.written(parent).Get(key).Map() != nil {
			paths = append(paths, parent.Child(key))
		}
	}
	return paths
}

func (t *trial) comparedResources(found objection) []manifest.Path {
	resources := parentOf(found.path)
	if lastKey(resources) == "requests" {
		resources = parentOf(resources)
	}
	var paths []manifest.Path
	for _, name := range t.written(resources.Child("limits")).Keys() {
		if strings.Contains(found.Detail, " "+name+" limit") {
			paths = append(paths, resources.Child("limits").Key(name), resources.Child("requests").Key(name))
		}
	}
	return slices.DeleteFunc(paths, func(path manifest.Path) bool { return samePath(path, found.path) })
}

// fieldsNamedIn returns the fields below, beside and above an error's own that its reason names.
func (t *trial) fieldsNamedIn(found objection) []manifest.Path {
	const levelsUp = 3
	words := pattern(`[A-Za-z]+`).FindAllString(found.Detail, -1)
	var paths []manifest.Path
	for scope := found.path; len(scope) > 0 && len(found.path)-len(scope) <= levelsUp; scope = parentOf(scope) {
		for _, key := range t.written(scope).Keys() {
			named := slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, key) })
			// These are everyday words too.
			if plain := key == "name" || key == "value" || key == "key"; plain {
				named = strings.Contains(found.Detail, "`"+key+"`")
			}
			if path := scope.Child(key); named && !found.path.HasPrefix(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func (t *trial) unmatchedLabels(labels manifest.Path) []manifest.Path {
	selector := manifest.NewPath("spec", "selector")
	if t.kind.gvk.Kind != "ReplicationController" {
		selector = selector.Child("matchLabels")
	}
	var paths []manifest.Path
	for _, key := range t.written(selector).Keys() {
		if t.written(labels).Key(key).Text() != t.written(selector).Key(key).Text() {
			paths = append(paths, selector.Key(key), labels.Key(key))
		}
	}
	return paths
}

// earlierTwin returns the same field of the first list item that has the same value in it.
func (t *trial) earlierTwin(path manifest.Path) []manifest.Path {
	value := t.written(path).Data()
	for at := len(path) - 1; at >= 0 && isScalar(value); at-- {
		if !path[at].IsIndex {
			continue
		}
		for i := range path[at].Index {
			if twin := append(path[:at].Index(i), path[at+1:]...); t.written(twin).Data() == value {
				return []manifest.Path{twin}
			}
		}
		break
	}
	return nil
}

func isSelectorMismatch(err *field.Error) bool {
	return strings.HasPrefix(err.Detail, "`selector` does not match template")
}

// isSkippedRules matches the server's remark that other errors kept it from a CRD's CEL rules.
func isSkippedRules(err *field.Error) bool {
	return strings.HasPrefix(err.Detail, "some validation rules were not checked")
}

// isFormatError reports whether an error is about the spelling of one value, whatever stands around it.
func isFormatError(err *field.Error) bool {
	return err.Type == field.ErrorTypeTooLong || strings.HasPrefix(err.Origin, "format=") ||
		pattern(`regex used for validation|must be no more than|must be between|should match`).MatchString(err.Detail)
}

func isMountName(path manifest.Path) bool {
	const below = 3
	return len(path) > below && lastKey(path) == "name" &&
		(path[len(path)-below].Key == "volumeMounts" || path[len(path)-below].Key == "volumeDevices")
}

// podSpecOf returns the pod spec that a container's field lies in.
func podSpecOf(path manifest.Path) manifest.Path {
	end := slices.IndexFunc(path, func(step manifest.Segment) bool { return step.Key == "containers" || step.Key == "initContainers" })
	return path[:max(end, 0):max(end, 0)]
}

func (t *trial) volumeNames(mount manifest.Path) []string {
	var names []string
	for _, path := range t.namesIn(podSpecOf(mount).Child("volumes"), manifest.NewPath("spec", "volumeClaimTemplates")) {
		if name := t.written(path).Text(); name != "" {
			names = append(names, name)
		}
	}
	return names
}
