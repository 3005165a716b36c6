"*.pkg.crossplane.io":
  installs-kinds: true

CompositeResourceDefinition.apiextensions.crossplane.io:
  cluster-scoped: true
  defines:
  - {group: <spec.group>, kind: <spec.names.kind>}
  - {group: <spec.group>, kind: <spec.claimNames.kind>}

"*ProviderConfig.*.crossplane.io": &provider-config
  makes-more: never
  needs:
  - each: spec.credentials.secretRef
    when: spec.credentials.source=Secret
    kind: Secret
    namespace: <.namespace>
    name: <.name>
    key: <.key>
    relation: authenticates with

"*ProviderConfig.*.upbound.io": *provider-config
