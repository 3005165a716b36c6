package flux

import (
	"slices"

	"github.com/slipway-lint/slipway/internal/render/declared"
)

// fieldRows returns a row for each path, all with one treatment and note.
func fieldRows(treatment declared.Treatment, note string, paths ...string) []declared.Field {
	fields := make([]declared.Field, len(paths))
	for i, path := range paths {
		fields[i] = declared.Field{Path: path, Treatment: treatment, Note: note}
	}
	return fields
}

func fieldTable(title string, rows ...[]declared.Field) declared.Table {
	return declared.Table{Title: "Flux " + title, Fields: slices.Concat(rows...)}
}

// KustomizationTables say what becomes of each field of a Kustomization and of the sources, and of
// each annotation that kustomize-controller reads.
func KustomizationTables() []declared.Table {
	return slices.Concat([]declared.Table{kustomizationTable(), annotationTable()}, sourceTables())
}

func kustomizationTable() declared.Table {
	const modelled, noBearing = declared.Modelled, declared.NoBearing
	return fieldTable("Kustomization",
		fieldRows(modelled, "The source must exist, and says which repository the path is in.", "spec.sourceRef.kind", "spec.sourceRef.name", "spec.sourceRef.namespace"),
		fieldRows(noBearing, "The controller goes by the kind.", "spec.sourceRef.apiVersion"),
		fieldRows(modelled, "Built from the source's artifact, with a generated kustomization where it has none.", "spec.path"),
		fieldRows(modelled, "Laid over the kustomization. Without it, each object needs a namespace of its own.", "spec.targetNamespace"),
		fieldRows(modelled, "Laid over the kustomization.", "spec.namePrefix", "spec.nameSuffix", "spec.patches.*", "spec.images.*"),
		fieldRows(modelled, "Laid over the kustomization. Each must be a relative path.", "spec.components"),
		fieldRows(modelled, "Components that are not there are left out.", "spec.ignoreMissingComponents"),
		fieldRows(noBearing, "It adds annotations that say where each object came from.", "spec.buildMetadata"),
		fieldRows(modelled, "Set on each object, and on no selector or template.", "spec.commonMetadata.*"),
		fieldRows(modelled, "Filled in after the build. Each name must be valid.", "spec.postBuild.substitute"),
		fieldRows(modelled, "Each must exist unless it is optional. The values of a Secret, or of an object outside the input, are unknown.", "spec.postBuild.substituteFrom.*"),
		fieldRows(modelled, "`Always` substitutes even where no variable is set.", "spec.postBuild.substituteStrategy"),
		fieldRows(declared.Doubted, "Encrypted values go unchecked. With no decryption, an encrypted object is reported.", "spec.decryption.provider"),
		fieldRows(modelled, "The Secret must exist.", "spec.decryption.secretRef.name"),
		fieldRows(noBearing, "It is the identity for a cloud's key service.", "spec.decryption.serviceAccountName"),
		fieldRows(modelled, "Each must be declared, and is applied first. A loop is an error.", "spec.dependsOn.name", "spec.dependsOn.namespace"),
		fieldRows(declared.Doubted, "It is not evaluated, so a loop through it is a warning.", "spec.dependsOn.readyExpr"),
		fieldRows(modelled, "Those that depend on it wait for all of its workloads.", "spec.wait"),
		fieldRows(modelled, "Those that depend on it wait for these objects alone. A workload or a release that is named must exist.", "spec.healthChecks.*"),
		fieldRows(noBearing, "Its CEL is parsed, but the health of a custom resource is not judged.", "spec.healthCheckExprs"),
		fieldRows(modelled, "The bundle goes to another cluster, known by this name. The Secret, its key or the ConfigMap must exist.", "spec.kubeConfig.*"),
		fieldRows(modelled, "Each object is checked against the RBAC of that account.", "spec.serviceAccountName"),
		fieldRows(modelled, "An object whose immutable field changes is made anew.", "spec.force"),
		fieldRows(modelled, "What leaves the bundle is deleted.", "spec.prune"),
		fieldRows(modelled, "It says whether the objects are deleted with the Kustomization.", "spec.deletionPolicy"),
		fieldRows(noBearing, "The dry run takes the whole object all the same.", "spec.ignore"),
		fieldRows(modelled, "What would fail once it is resumed is a warning, and its references are not checked.", "spec.suspend"),
		fieldRows(noBearing, "Time is not modelled.", "spec.interval", "spec.retryInterval", "spec.timeout"),
	)
}

func annotationTable() declared.Table {
	row := func(name, note string) []declared.Field {
		return fieldRows(declared.Modelled, note, annotationPrefix+name)
	}
	return fieldTable("annotations",
		row("substitute", "`disabled` keeps the object's variables as they are."),
		row("decrypt", "`disabled` lets an encrypted object pass."),
		row("reconcile", "`disabled` keeps the object from being sent or pruned."),
		row("ssa", "`Ignore` does the same. `IfNotPresent` sends it only where it is new."),
		row("force", "`enabled` makes the object anew when an immutable field changes."),
		row("prune", "`disabled` keeps the object from being deleted."),
	)
}

func sourceTables() []declared.Table {
	const modelled, noBearing, doubted = declared.Modelled, declared.NoBearing, declared.Doubted
	secrets := func(paths ...string) []declared.Field { return fieldRows(modelled, "The Secret must exist.", paths...) }
	access := func(paths ...string) []declared.Field {
		return fieldRows(noBearing, "It says how the source is reached or verified.", paths...)
	}
	times := fieldRows(noBearing, "Time is not modelled.", "spec.interval", "spec.timeout")
	fetched := slices.Concat(
		fieldRows(modelled, "With the `.sourceignore` files, it says what the artifact lacks.", "spec.ignore"),
		fieldRows(doubted, "The artifact may be older than the checkout. Its references are not checked.", "spec.suspend"),
		fieldRows(modelled, "The ServiceAccount must exist.", "spec.serviceAccountName"),
		secrets("spec.secretRef.name", "spec.proxySecretRef.name"), access("spec.provider"), times,
	)
	suspended := fieldRows(modelled, "Its references are not checked.", "spec.suspend")
	return []declared.Table{
		fieldTable("GitRepository",
			fieldRows(modelled, "It tells this repository from others.", "spec.url"),
			fieldRows(doubted, "Off the main branch, the artifact may hold what the checkout lacks.", "spec.ref"),
			fieldRows(doubted, "The artifact may hold what the checkout lacks.", "spec.recurseSubmodules", "spec.include.fromPath", "spec.include.toPath"),
			fieldRows(modelled, "The GitRepository must exist.", "spec.include.repository.name"),
			fieldRows(modelled, "The artifact lacks all else.", "spec.sparseCheckout"),
			fetched, secrets("spec.verify.secretRef.name"), access("spec.verify.mode")),
		fieldTable("OCIRepository",
			fieldRows(modelled, "It names a chart to vendor, or pins Flux. A Kustomization's path is built where the tree has it.", "spec.url", "spec.ref.*"),
			fieldRows(doubted, "What the artifact holds is not known, so a file that it may lack is a warning.", "spec.layerSelector"),
			fetched, secrets("spec.certSecretRef.name", "spec.verify.secretRef.name", "spec.verify.trustedRootSecretRef.name"),
			access("spec.insecure", "spec.verify.provider", "spec.verify.matchOIDCIdentity")),
		fieldTable("Bucket",
			fieldRows(doubted, "A Kustomization's path is built where the tree has it, and missed where the bucket holds Flux's own declarations.", "spec.bucketName", "spec.prefix"),
			fetched, secrets("spec.certSecretRef.name", "spec.sts.secretRef.name", "spec.sts.certSecretRef.name"),
			access("spec.endpoint", "spec.region", "spec.insecure", "spec.sts.endpoint", "spec.sts.provider")),
		fieldTable("HelmRepository",
			fieldRows(modelled, "It says where a chart is vendored from.", "spec.url"),
			fieldRows(noBearing, "The URL's scheme says the same.", "spec.type"),
			suspended, secrets("spec.secretRef.name", "spec.certSecretRef.name"),
			access("spec.provider", "spec.insecure", "spec.passCredentials"), times,
			fieldRows(noBearing, "The controller does not read it.", "spec.accessFrom")),
		fieldTable("HelmChart",
			fieldRows(modelled, "As in a HelmRelease's own chart, for one whose `chartRef` names it.",
				"spec.chart", "spec.version", "spec.valuesFiles", "spec.ignoreMissingValuesFiles", "spec.reconcileStrategy"),
			fieldRows(modelled, "The source must exist.", "spec.sourceRef.*"),
			suspended, secrets("spec.verify.secretRef.name"), access("spec.verify.provider", "spec.verify.matchOIDCIdentity"), times[:1]),
		fieldTable("ExternalArtifact",
			fieldRows(doubted, "The artifact is traced through its ArtifactGenerator where the copies keep their layout or move one folder, and else is not rendered.", "spec.sourceRef")),
	}
}
