package helmfile

import (
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
)

// unknown stands for a text that cannot be known offline. It is a plain scalar and a valid name, so
// that it passes through YAML and charts.
const unknown = "slipwayunknown"

func isUnknown(value any) bool {
	text, _ := value.(string)
	return strings.Contains(text, unknown)
}

func known(text string) string {
	if isUnknown(text) {
		return ""
	}
	return text
}

// WithUnknown returns the object with each field left unjudged that holds an unknown value.
func WithUnknown(object *manifest.Object) *manifest.Object {
	return render.WithUnknown(object, func(_ manifest.Path, text string) bool { return isUnknown(strings.ToLower(text)) })
}

// isSecretReference reports whether helmfile would look a text up in a secret store.
func isSecretReference(text string) bool {
	_, rest, found := strings.Cut(text, "ref+")
	return found && strings.Contains(rest, "://")
}
