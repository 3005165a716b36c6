package argocd

import (
	"github.com/slipway-lint/slipway/internal/render/declared"
)

func modelled(path, note string) declared.Field {
	return declared.Field{Path: path, Treatment: declared.Modelled, Note: note}
}

func noBearing(path, note string) declared.Field {
	return declared.Field{Path: path, Treatment: declared.NoBearing, Note: note}
}

func doubted(path, note string) declared.Field {
	return declared.Field{Path: path, Treatment: declared.Doubted, Note: note}
}

// Tables say what becomes of each field, annotation and sync option of Argo CD.
func Tables() []declared.Table {
	return []declared.Table{applicationFields, sourceFields, setFields, projectFields, annotationFields, optionFields()}
}

var applicationFields = declared.Table{Title: "Argo CD Application", Fields: []declared.Field{
	modelled("spec.project", "The AppProject must exist, and allow the sources, the destination and each object."),
	modelled("spec.destination.server", "It tells clusters apart. A destination has a server or a name, and never both."),
	modelled("spec.destination.name", "As `server`. `in-cluster` is Argo CD's own."),
	modelled("spec.destination.namespace", "It takes the objects that name none. Without it, such an object stops the sync."),
	modelled("spec.source.*", "See the next table."),
	modelled("spec.sources.*", "It replaces `source`. Where two define one object, the later wins."),
	modelled("spec.sourceHydrator.drySource.*", "It replaces both, and is rendered in the place of the hydrated branch."),
	noBearing("spec.sourceHydrator.syncSource", "That branch holds what the dry source renders."),
	noBearing("spec.sourceHydrator.hydrateTo", "As `syncSource`."),
	modelled("spec.syncPolicy.syncOptions", "See the table of sync options."),
	modelled("spec.syncPolicy.managedNamespaceMetadata.*", "With `CreateNamespace=true` it is a Namespace, applied before all else and never pruned."),
	modelled("spec.syncPolicy.automated.prune", "What leaves the repository is deleted."),
	noBearing("spec.syncPolicy.automated.enabled", "A sync goes the same way whoever starts it."),
	noBearing("spec.syncPolicy.automated.selfHeal", "It only starts more syncs."),
	modelled("spec.syncPolicy.automated.allowEmpty", "Without it, the pruning of everything waits for a sync by hand."),
	noBearing("spec.syncPolicy.retry", "The first try is judged, and a finding says whether another would cure it."),
	doubted("spec.ignoreDifferences", "With `RespectIgnoreDifferences` or `ApplyOutOfSyncOnly`, `immutable-field` is a warning on the objects that it names."),
	noBearing("spec.info", "It is only shown."),
	noBearing("spec.revisionHistoryLimit", "It only bounds the history."),
	noBearing("operation", "It asks for one sync."),
	noBearing("status", "The controller writes it."),
}}

var sourceFields = declared.Table{Title: "A source of an Argo CD Application", Fields: []declared.Field{
	modelled("repoURL", "It says whether the source is this tree. An OCI artifact is not rendered, and gets a note."),
	modelled("path", "The folder to render. Its `.argocd-source*.yaml` files override the sections below."),
	modelled("chart", "It is rendered once it is vendored, and needs a `targetRevision`."),
	modelled("targetRevision", "A chart's version. In git, a file that is missing here may be there in another revision than the main one."),
	noBearing("tagPrefix", "It narrows the tags that `targetRevision` chooses among."),
	modelled("ref", "It lends the repository's files to other sources, as `$ref/`. It must be a plain name, and unique."),
	noBearing("name", "It is only shown."),
	modelled("directory.recurse", "Subfolders are read too, a kustomization file as any other."),
	modelled("directory.include", "Only these files are read."),
	modelled("directory.exclude", "These files are not read."),
	modelled("directory.disableExtensionFilter", "Files of any extension are read, from Argo CD 3.6."),
	doubted("directory.jsonnet", "Jsonnet is not run, and gets a note."),
	modelled("helm.releaseName", "By default, the Application's name."),
	modelled("helm.namespace", "By default, the destination's."),
	modelled("helm.valueFiles", "With `$ref/`, the build environment and, from Argo CD 3.4, globs. The values at a URL are unknown."),
	modelled("helm.ignoreMissingValueFiles", "A missing file, or a glob that matches none, is passed over."),
	modelled("helm.values", "It overrides the files."),
	modelled("helm.valuesObject", "It replaces `values`."),
	modelled("helm.parameters.*", "As `--set` or `--set-string`, with the build environment filled in."),
	modelled("helm.fileParameters.*", "As `--set-file`."),
	modelled("helm.skipCrds", "The `crds` folders are left out."),
	modelled("helm.skipSchemaValidation", "`values.schema.json` is not applied."),
	modelled("helm.kubeVersion", "The chart sees it in the place of the target, if it is a release that slipway knows."),
	modelled("helm.apiVersions", "The chart sees them beside those of the target."),
	modelled("helm.version", "Any but `v3` and `v4` is refused. The release of Argo CD decides which Helm renders."),
	noBearing("helm.skipTests", "Argo CD never applies a test."),
	noBearing("helm.passCredentials", "It only concerns the download of dependencies."),
	modelled("kustomize.namespace", "It replaces the kustomization's own."),
	modelled("kustomize.namePrefix", "It replaces the kustomization's own."),
	modelled("kustomize.nameSuffix", "It replaces the kustomization's own."),
	modelled("kustomize.images", "Each replaces the whole entry of that name, but for a part that is written `*`."),
	modelled("kustomize.replicas.*", "They are set after the kustomization's own."),
	modelled("kustomize.patches.*", "They are applied after the kustomization's own."),
	modelled("kustomize.components", "They are added to the kustomization's own."),
	modelled("kustomize.ignoreMissingComponents", "A component that is not there is passed over."),
	modelled("kustomize.commonLabels", "They are added, with the build environment filled in."),
	modelled("kustomize.labelWithoutSelector", "The labels stay out of selectors and templates."),
	modelled("kustomize.labelIncludeTemplates", "They go into templates all the same. It needs `labelWithoutSelector`."),
	modelled("kustomize.forceCommonLabels", "Without it, a label that the kustomization has already fails the build."),
	modelled("kustomize.commonAnnotations", "They are added."),
	modelled("kustomize.commonAnnotationsEnvsubst", "The build environment is filled into the annotations."),
	modelled("kustomize.forceCommonAnnotations", "Without it, an annotation that the kustomization has already fails the build."),
	doubted("kustomize.version", "slipway has one kustomize, so a build that fails is a warning."),
	doubted("kustomize.kubeVersion", "`helmCharts` see the target, so a build that fails is a warning."),
	doubted("kustomize.apiVersions", "As `kubeVersion`."),
	doubted("plugin", "Plugins are not run, and get a note."),
}}

var setFields = declared.Table{Title: "Argo CD ApplicationSet", Fields: []declared.Field{
	modelled("spec.template.spec.*", "As an Application's. A field that rests on an unknown parameter is unknown."),
	modelled("spec.template.metadata.name", "It names the Application, and so its release and its override file."),
	modelled("spec.template.metadata.annotations", "As an Application's."),
	noBearing("spec.template.metadata.namespace", "An Application goes into the namespace of its set."),
	modelled("spec.template.metadata.labels", "Their values must be valid. They do not reach the objects."),
	modelled("spec.template.metadata.finalizers", "The resources finalizer deletes the objects with the Application."),
	modelled("spec.templatePatch", "It is filled in and merged into each Application. Where a condition in it is unknown, so is the whole spec."),
	modelled("spec.generators.list", "Each of its `elements` and `elementsYaml` gives an Application."),
	modelled("spec.generators.git", "Each folder or file of this tree that it matches gives an Application."),
	modelled("spec.generators.matrix", "Each pair from its two generators gives an Application."),
	modelled("spec.generators.selector", "It filters the results. One whose parameter is unknown is kept as a guess."),
	modelled("spec.generators.merge", "Later generators override the first, by `mergeKeys`."),
	modelled("spec.generators.clusters", "Each cluster Secret in sight gives an Application. With none, and with `flatList`, the parameters are unknown."),
	doubted("spec.generators.clusterDecisionResource", "Its parameters are unknown."),
	doubted("spec.generators.pullRequest", "Its parameters are unknown."),
	doubted("spec.generators.scmProvider", "Its parameters are unknown."),
	doubted("spec.generators.plugin", "Its parameters are unknown."),
	noBearing("spec.applyNestedSelectors", "Argo CD 3 applies them always."),
	modelled("spec.goTemplate", "It chooses between Go templates and plain names."),
	modelled("spec.goTemplateOptions", "`missingkey` says what a missing parameter gives."),
	noBearing("spec.strategy", "Each Application is judged alone, in no known order with the others."),
	modelled("spec.syncPolicy.*", "It says whether an Application that is no longer generated is deleted, and its objects with it."),
	noBearing("spec.preservedFields", "It only concerns changes to Applications that exist."),
	noBearing("spec.ignoreApplicationDifferences", "As `preservedFields`."),
	noBearing("status", "The controller writes it."),
}}

var projectFields = declared.Table{Title: "Argo CD AppProject", Fields: []declared.Field{
	modelled("spec.sourceRepos", "Each source must match one, and none that starts with `!`."),
	modelled("spec.destinations.*", "They must allow the destination, and the namespace of each object."),
	modelled("spec.clusterResourceWhitelist.*", "It must list each cluster-scoped object, and the Namespace of `CreateNamespace=true`."),
	modelled("spec.clusterResourceBlacklist.*", "It must list none of them."),
	modelled("spec.namespaceResourceWhitelist.*", "If it is set, it must list the kind of each namespaced object."),
	modelled("spec.namespaceResourceBlacklist.*", "It must list none of them."),
	modelled("spec.sourceNamespaces", "It must list the namespace of an Application that is not in the project's own."),
	doubted("spec.permitOnlyProjectScopedClusters", "The clusters' Secrets decide, so a destination that is not listed is a warning."),
	noBearing("spec.destinationServiceAccounts", "Impersonation is off by default, and is taken to be."),
	noBearing("spec.syncWindows", "They say when a sync runs, and not how it goes."),
	noBearing("spec.signatureKeys", "They concern the commit, and not its files."),
	noBearing("spec.sourceIntegrity", "As `signatureKeys`."),
	noBearing("spec.roles", "They bind the users of Argo CD, and not its controller."),
	noBearing("spec.orphanedResources", "It only raises a warning in Argo CD."),
	noBearing("spec.description", "It is only shown."),
	noBearing("status", "The controller writes it."),
}}

var annotationFields = declared.Table{Title: "Argo CD's annotations", Fields: []declared.Field{
	modelled(hookAnnotation, "It gives the phase. An object with `Skip`, or with no name that Argo CD knows, is never applied."),
	modelled(deletePolicyAnnotation, "A name that Argo CD does not know is a warning. A hook is always taken to be made anew."),
	modelled(waveAnnotation, "It orders a phase. What is no whole number is a warning."),
	modelled(optionsAnnotation, "See the table of sync options."),
	modelled(helmHookAnnotation, "Install, upgrade and delete hooks become Argo CD's. The others are never applied."),
	modelled("helm.sh/hook-weight", "It stands in for the wave."),
	modelled("helm.sh/resource-policy", "`keep` is `Delete=false`."),
	doubted(skipReconcileAnnotation, "The Application is not rendered, and gets a note."),
	doubted("avp.kubernetes.io/path", "The object's `<placeholders>` are unknown, as `<path:…>` is anywhere."),
	noBearing("argocd.argoproj.io/compare-options", "It changes what counts as out of sync, and not what a sync sends."),
	noBearing("argocd.argoproj.io/ignore-healthcheck", "It changes the Application's health, and not what a wave waits for."),
	noBearing("argocd.argoproj.io/ignore-restart-policy", "It only concerns the health of a running Pod."),
	noBearing("argocd.argoproj.io/client-side-apply-migration-manager", "As the sync option `ClientSideApplyMigration`."),
	noBearing("argocd.argoproj.io/deletion-approved", "It is set on the live Application, for one sync."),
	noBearing("argocd.argoproj.io/manifest-generate-paths", "It only spares a rendering."),
	noBearing("argocd.argoproj.io/tracking-id", "Argo CD writes it."),
	noBearing("argocd.argoproj.io/installation-id", "Argo CD writes it."),
	noBearing("argocd.argoproj.io/refresh", "It asks for a new comparison."),
	noBearing("argocd.argoproj.io/refresh-timestamp", "As `refresh`."),
	noBearing("argocd.argoproj.io/application-set-refresh", "As `refresh`."),
	noBearing("argocd.argoproj.io/hydrate", "It asks for a new hydration."),
	noBearing("argocd.argoproj.io/hydrate-timestamp", "As `hydrate`."),
	noBearing("argocd.argoproj.io/managed-by-url", "It only changes links."),
	noBearing("argocd.argoproj.io/ignore-default-links", "It only changes links."),
}}

func optionFields() declared.Table {
	levels := map[level]string{onApplication: "Read on an Application. ", onObject: "Read on an object. ", onBoth: "Read on both. "}
	table := declared.Table{Title: "Argo CD's sync options"}
	for _, option := range syncOptions {
		table.Fields = append(table.Fields, declared.Field{Path: option.name, Treatment: option.treatment, Note: levels[option.level] + option.note})
	}
	return table
}
