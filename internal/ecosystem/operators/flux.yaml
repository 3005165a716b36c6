# What Flux's objects need is in internal/cluster, since it stalls the applier itself.
"*.source.toolkit.fluxcd.io":
  makes-more: never

"*.kustomize.toolkit.fluxcd.io":
  makes-more: never

"*.notification.toolkit.fluxcd.io":
  makes-more: never

"*.image.toolkit.fluxcd.io":
  makes-more: never

Kustomization.kustomize.toolkit.fluxcd.io: &health-checks
  texts:
  - unless: spec.suspend
    at: [spec.healthCheckExprs.*.current, spec.healthCheckExprs.*.inProgress, spec.healthCheckExprs.*.failed, spec.dependsOn.*.readyExpr]
    language: cel

HelmRelease.helm.toolkit.fluxcd.io: *health-checks

Receiver.notification.toolkit.fluxcd.io:
  texts:
  - {unless: spec.suspend, at: spec.resourceFilter, language: cel}

Provider.notification.toolkit.fluxcd.io:
  texts:
  - {unless: spec.suspend, at: spec.commitStatusExpr, language: cel}

ArtifactGenerator.source.extensions.fluxcd.io:
  makes:
  - {each: spec.artifacts.*, kind: ExternalArtifact, group: source.toolkit.fluxcd.io, name: <.name>}

FluxInstance.fluxcd.controlplane.io:
  makes:
  - {each: spec.sync, kind: <.kind>, group: source.toolkit.fluxcd.io, name: [<.name>, <metadata.namespace>, flux-system]}

ResourceSet.fluxcd.controlplane.io:
  texts:
  - {at: spec.dependsOn.*.readyExpr, language: cel}
