package flux

import "github.com/slipway-lint/slipway/internal/render/declared"

// HelmAnnotations says what becomes of the annotations that Helm and helm-controller read on a chart's objects.
func HelmAnnotations() declared.Table {
	return declared.Table{Title: "Helm's annotations", Fields: []declared.Field{
		{Path: "helm.sh/hook", Treatment: declared.Modelled, Note: "Sets the phase. One event that Helm does not know drops the object."},
		{Path: "helm.sh/hook-weight", Treatment: declared.Modelled, Note: "Orders the hooks of one event. What is no number counts as 0."},
		{Path: "helm.sh/hook-delete-policy", Treatment: declared.Modelled, Note: "With `hook-succeeded`, the hook is gone for what comes later."},
		{Path: "helm.sh/hook-output-log-policy", Treatment: declared.NoBearing, Note: "It only prints logs."},
		{Path: "helm.sh/resource-policy", Treatment: declared.Modelled, Note: "With `keep`, Helm does not delete the object."},
		{Path: "meta.helm.sh/release-name", Treatment: declared.Modelled, Note: "Says which release owns an object in `--cluster`."},
		{Path: "meta.helm.sh/release-namespace", Treatment: declared.Modelled, Note: "Says which release owns an object in `--cluster`."},
		{Path: "helm.toolkit.fluxcd.io/driftDetection", Treatment: declared.NoBearing, Note: "It acts between applies, on what the cluster has changed."},
	}}
}
