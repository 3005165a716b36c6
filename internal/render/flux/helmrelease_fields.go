package flux

import (
	"slices"

	"github.com/slipway-lint/slipway/internal/render/declared"
)

// ReleaseTables say what becomes of each field of a HelmRelease and of a HelmChart.
func ReleaseTables() []declared.Table {
	return []declared.Table{
		{Title: "Flux HelmRelease", Fields: slices.Concat(releaseFields, chartFields("spec.chart.spec"), actionFields)},
		{Title: "Flux HelmChart", Fields: append(chartFields("spec"),
			declared.Field{Path: "spec.suspend", Treatment: declared.Modelled, Note: "Its references are not checked."},
			declared.Field{Path: "spec.verify.matchOIDCIdentity", Treatment: declared.NoBearing, Note: "Signatures are not checked."},
		)},
	}
}

func chartFields(spec string) []declared.Field {
	return []declared.Field{
		{Path: spec + ".chart", Treatment: declared.Modelled, Note: "A path in a repository or a bucket, or the name of a chart that `slipway vendor` fetches."},
		{Path: spec + ".version", Treatment: declared.Modelled, Note: "Picks the version of a vendored chart."},
		{Path: spec + ".sourceRef.*", Treatment: declared.Modelled, Note: "Leads to the chart. The source must exist, unless it is `flux-system`."},
		{Path: spec + ".reconcileStrategy", Treatment: declared.Modelled, Note: "`Revision` puts a plus sign and twelve digits of a commit in `.Chart.Version`."},
		{Path: spec + ".valuesFiles", Treatment: declared.Modelled, Note: "They replace the chart's `values.yaml`, and put a plus sign and a number in `.Chart.Version`."},
		{Path: spec + ".ignoreMissingValuesFiles", Treatment: declared.Modelled, Note: "A missing file is passed over."},
		{Path: spec + ".verify.secretRef.name", Treatment: declared.Modelled, Note: "The Secret must exist."},
		{Path: spec + ".verify.provider", Treatment: declared.NoBearing, Note: "Signatures are not checked."},
		{Path: spec + ".interval", Treatment: declared.NoBearing, Note: "It only sets a time."},
	}
}

var releaseFields = []declared.Field{
	{Path: "spec.releaseName", Treatment: declared.Modelled, Note: "Defaults and is shortened as in Flux, and must be a name that Helm takes."},
	{Path: "spec.targetNamespace", Treatment: declared.Modelled, Note: "The release's namespace, and a part of its default name."},
	{Path: "spec.storageNamespace", Treatment: declared.Modelled, Note: "It must exist, and hold no other HelmRelease's release of that name."},
	{Path: "spec.suspend", Treatment: declared.Modelled, Note: "Its references are not checked, and what the release would fail on is a warning."},
	{Path: "spec.dependsOn.name", Treatment: declared.Modelled, Note: "Orders the releases. It must exist, and make no loop."},
	{Path: "spec.dependsOn.namespace", Treatment: declared.Modelled, Note: "Defaults to the HelmRelease's own."},
	{Path: "spec.dependsOn.readyExpr", Treatment: declared.Doubted, Note: "It may hold before the dependency is installed, so a loop is a warning."},
	{Path: "spec.kubeConfig.*", Treatment: declared.Modelled, Note: "The release goes to another cluster. The Secret or ConfigMap must exist."},
	{Path: "spec.serviceAccountName", Treatment: declared.Modelled, Note: "Each object is checked against the RBAC of that account."},
	{Path: "spec.values", Treatment: declared.Modelled, Note: "Laid over those of `valuesFrom`."},
	{Path: "spec.valuesFrom.kind", Treatment: declared.Modelled, Note: "A ConfigMap is read. The values of a Secret are unknown; only their keys are read."},
	{Path: "spec.valuesFrom.name", Treatment: declared.Modelled, Note: "The object must exist. The values of one that is not in the input are unknown."},
	{Path: "spec.valuesFrom.valuesKey", Treatment: declared.Modelled, Note: "The key must exist, and hold YAML unless there is a `targetPath`."},
	{Path: "spec.valuesFrom.targetPath", Treatment: declared.Modelled, Note: "Sets one value as `--set` does, or as `--set-string` if it is in quotes."},
	{Path: "spec.valuesFrom.literal", Treatment: declared.Modelled, Note: "The value is taken as it stands."},
	{Path: "spec.valuesFrom.optional", Treatment: declared.Modelled, Note: "The object and its key need not exist."},
	{Path: "spec.postRenderers.kustomize.patches.*", Treatment: declared.Modelled, Note: "Applied by kustomize, one post-renderer after another. Findings point at the patch."},
	{Path: "spec.postRenderers.kustomize.images.*", Treatment: declared.Modelled, Note: "Applied by kustomize, after the patches."},
	{Path: "spec.postRenderStrategy", Treatment: declared.Modelled, Note: "Says whether hooks are post-rendered. The default follows Flux's version; where that is unknown, a finding on a patched hook is a warning."},
	{Path: "spec.commonMetadata.*", Treatment: declared.Modelled, Note: "Set on each post-rendered object."},
	{Path: "spec.chartRef.*", Treatment: declared.Modelled, Note: "Leads to the chart, and must exist. An OCIRepository or an ExternalArtifact puts a plus sign and twelve digits of its digest in `.Chart.Version`."},
	{Path: "spec.chart.metadata", Treatment: declared.NoBearing, Note: "It only labels the HelmChart."},
	{Path: "spec.driftDetection", Treatment: declared.NoBearing, Note: "It acts between applies, on what the cluster has changed."},
	{Path: "spec.healthCheckExprs", Treatment: declared.NoBearing, Note: "Its CEL is parsed, but the status of a custom resource is not modelled."},
	{Path: "spec.waitStrategy", Treatment: declared.NoBearing, Note: "Both strategies wait for workloads."},
	{Path: "spec.interval", Treatment: declared.NoBearing, Note: "It only sets a time."},
	{Path: "spec.timeout", Treatment: declared.NoBearing, Note: "It only sets a time."},
	{Path: "spec.maxHistory", Treatment: declared.NoBearing, Note: "Each revision has a Secret of its own."},
	{Path: "spec.persistentClient", Treatment: declared.NoBearing, Note: "It only sets how long the controller keeps its client."},
}

var actionFields = []declared.Field{
	{Path: "spec.install.createNamespace", Treatment: declared.Modelled, Note: "Creates `targetNamespace`, and nothing without one."},
	{Path: "spec.install.crds", Treatment: declared.Modelled, Note: "Skips, creates or replaces what is in `crds/`."},
	{Path: "spec.install.skipCRDs", Treatment: declared.Modelled, Note: "Skips `crds/` in `v2beta1`. Later controllers do not read it."},
	{Path: "spec.install.serverSideApply", Treatment: declared.Modelled, Note: "If false, the server drops an unknown field and does not refuse it."},
	{Path: "spec.install.disableSchemaValidation", Treatment: declared.Modelled, Note: "`values.schema.json` is not checked."},
	{Path: "spec.install.disableOpenAPIValidation", Treatment: declared.NoBearing, Note: "The server's answer is the same either way."},
	{Path: "spec.install.disableHooks", Treatment: declared.Modelled, Note: "Install hooks are not sent."},
	{Path: "spec.install.disableTakeOwnership", Treatment: declared.Modelled, Note: "An object that exists, or that another owner makes, fails the release."},
	{Path: "spec.install.disableWait", Treatment: declared.Modelled, Note: "The release counts as ready before its workloads are."},
	{Path: "spec.install.disableWaitForJobs", Treatment: declared.Modelled, Note: "The release counts as ready before its Jobs have run."},
	{Path: "spec.install.replace", Treatment: declared.NoBearing, Note: "It reuses the name of a release that was uninstalled."},
	{Path: "spec.install.remediation", Treatment: declared.NoBearing, Note: "It acts after the failure that is reported."},
	{Path: "spec.install.strategy", Treatment: declared.NoBearing, Note: "It acts after the failure that is reported."},
	{Path: "spec.install.timeout", Treatment: declared.NoBearing, Note: "It only sets a time."},
	{Path: "spec.upgrade.crds", Treatment: declared.Modelled, Note: "As for an install, where `--base` or `--cluster` has the release. The default is `Skip`."},
	{Path: "spec.upgrade.serverSideApply", Treatment: declared.Modelled, Note: "As for an install, where `--base` or `--cluster` has the release. `auto` follows the install."},
	{Path: "spec.upgrade.disableHooks", Treatment: declared.Modelled, Note: "Upgrade hooks are not sent."},
	{Path: "spec.upgrade.disableTakeOwnership", Treatment: declared.Modelled, Note: "As for an install, where `--base` or `--cluster` has the release."},
	{Path: "spec.upgrade.disableWait", Treatment: declared.Modelled, Note: "As for an install, where `--base` or `--cluster` has the release."},
	{Path: "spec.upgrade.disableWaitForJobs", Treatment: declared.Modelled, Note: "As for an install, where `--base` or `--cluster` has the release."},
	{Path: "spec.upgrade.disableSchemaValidation", Treatment: declared.Doubted, Note: "Values that the schema refuses then fail only a first install, which is a warning."},
	{Path: "spec.upgrade.disableOpenAPIValidation", Treatment: declared.NoBearing, Note: "The server's answer is the same either way."},
	{Path: "spec.upgrade.preserveValues", Treatment: declared.Doubted, Note: "The values of earlier revisions are unknown."},
	{Path: "spec.upgrade.force", Treatment: declared.NoBearing, Note: "A replace cannot change an immutable field either."},
	{Path: "spec.upgrade.chartNameChangeStrategy", Treatment: declared.NoBearing, Note: "The name of the chart that is installed is not known."},
	{Path: "spec.upgrade.cleanupOnFail", Treatment: declared.NoBearing, Note: "It acts after the failure that is reported."},
	{Path: "spec.upgrade.remediation", Treatment: declared.NoBearing, Note: "It acts after the failure that is reported."},
	{Path: "spec.upgrade.strategy", Treatment: declared.NoBearing, Note: "It acts after the failure that is reported."},
	{Path: "spec.upgrade.timeout", Treatment: declared.NoBearing, Note: "It only sets a time."},
	{Path: "spec.test.enable", Treatment: declared.Modelled, Note: "Without it, test hooks are left out."},
	{Path: "spec.test", Treatment: declared.NoBearing, Note: "The rest says which tests run, and what follows from their results."},
	{Path: "spec.rollback.disableHooks", Treatment: declared.Modelled, Note: "Rollback hooks are left out."},
	{Path: "spec.rollback", Treatment: declared.NoBearing, Note: "The rest acts after the failure that is reported."},
	{Path: "spec.uninstall.disableHooks", Treatment: declared.Modelled, Note: "Delete hooks are left out."},
	{Path: "spec.uninstall", Treatment: declared.NoBearing, Note: "The rest says how long Helm waits, and what it keeps of its history."},
}
