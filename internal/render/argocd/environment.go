package argocd

import (
	"os"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
)

// expand fills in Argo CD's build environment, in which any other name is empty. What cannot be known
// offline, such as the commit, is left as ${NAME}.
func (a Application) expand(spec, field manifest.Value) (text string, isKnown bool) {
	if a.IsPartlyUnknown(field) {
		return field.Text(), false
	}
	return a.expandText(spec, field.Text())
}

func (a Application) expandText(spec manifest.Value, written string) (text string, isKnown bool) {
	if !strings.Contains(written, "$") {
		return written, true
	}
	variables := map[string]manifest.Value{
		"ARGOCD_APP_NAME": a.Get("metadata", "name"), "ARGOCD_APP_NAMESPACE": a.Get("spec", "destination", "namespace"),
		"ARGOCD_APP_PROJECT_NAME": a.Get("spec", "project"), "ARGOCD_APP_SOURCE_PATH": spec.Get("path"),
		"ARGOCD_APP_SOURCE_REPO_URL": spec.Get("repoURL"), "ARGOCD_APP_SOURCE_TARGET_REVISION": spec.Get("targetRevision"),
	}
	isKnown = true
	return os.Expand(written, func(name string) string {
		value, isDefined := variables[name]
		switch {
		case name == "$":
			return name
		case isDefined && declared.IsKnown(a.Object, value):
			return value.Text()
		// Another name in braces is more likely meant for whatever applies the Application.
		case isDefined, strings.HasPrefix(name, "ARGOCD_APP_REVISION"), !strings.HasPrefix(name, "ARGOCD_") && strings.Contains(written, "${"+name+"}"):
			isKnown = false
			return "${" + name + "}"
		}
		return ""
	}), isKnown
}
