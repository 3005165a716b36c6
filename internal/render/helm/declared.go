package helm

import (
	"fmt"
	"strings"

	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/render/helm/expand"
)

// checkReleaseName refuses a name as Helm does, in `helm template` too.
func checkReleaseName(request Request, chart expand.Chart) (found finding.Finding, isRefused bool) {
	name := request.ReleaseName
	if name == "" || strings.ContainsAny(name, "${") || chartutil.ValidateReleaseName(name) == nil {
		return found, false
	}
	found = expand.Failed(topOfChart(chart), fmt.Sprintf("Helm refuses the release name %q", name),
		"Use at most 53 lower-case letters, digits, dashes and dots, with a letter or a digit at each end.")
	if request.Declaration != nil {
		found = found.On(request.Declaration, request.ReleaseNameField)
	}
	return found, true
}

// atInlineValue moves a finding whose field is one of the inline values to the declaration.
func atInlineValue(found finding.Finding, request Request) finding.Finding {
	value := found.Field
	if found.Field = nil; value == nil || request.Declaration == nil {
		return found
	}
	if field := append(request.ValuesField.Child(), value...); request.Declaration.Root().At(field).Exists() {
		return found.Remembered().OnKey(request.Declaration, field)
	}
	return found
}
