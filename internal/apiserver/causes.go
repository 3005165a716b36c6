package apiserver

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// isEcho reports whether an error only repeats another of the same object.
func (t *trial) isEcho(found objection, all []objection) bool {
	another := func(matches func(objection) bool) bool {
		return slices.ContainsFunc(all, func(other objection) bool {
			return other.Error != found.Error && (other.added == nil || found.added != nil) && matches(other)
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

func isSelectorMismatch(err *field.Error) bool {
	return strings.HasPrefix(err.Detail, "`selector` does not match template")
}

const mustBeUnique = "must be unique"

func isDuplicate(err *field.Error) bool {
	return err.Type == field.ErrorTypeDuplicate || err.Detail == mustBeUnique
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
