"*.external-secrets.io":
  makes-more: never

"*.generators.external-secrets.io":
  makes-more: never

ExternalSecret.external-secrets.io:
  needs:
  - each: [spec.secretStoreRef, spec.data.*.sourceRef.storeRef, spec.dataFrom.*.sourceRef.storeRef]
    kind: [<.kind>, SecretStore]
    group: external-secrets.io
    name: <.name>
    relation: reads from
  - {each: spec.dataFrom.*.sourceRef.generatorRef, kind: <.kind>, group: generators.external-secrets.io, name: <.name>, relation: takes values from}
  - {each: spec.target.template.templateFrom.*, kind: ConfigMap, name: <.configMap.name>, relation: takes a template from}
  - {each: spec.target.template.templateFrom.*, kind: Secret, name: <.secret.name>, relation: takes a template from}
  makes:
  - each: spec
    kind: [<.target.manifest.kind>, Secret]
    group: <.target.manifest.apiVersion>
    name: [<.target.name>, <metadata.name>]
    keys: &keys
    - names: <.target.template.data>
    - {unless: .target.template.data, names: <.data.*.secretKey>}
    - {when: .target.template.mergePolicy=Merge, names: <.data.*.secretKey>}
    - {when: .dataFrom, unless: .target.template.data, names: "*"}
    - {when: [.dataFrom, .target.template.mergePolicy=Merge], names: "*"}
    - {when: .target.template.templateFrom, names: "*"}
    - {when: .target.creationPolicy=Merge|CreateOrMerge|None, names: "*"}
  texts:
  - each: spec
    unless: .target.template.engineVersion=v1
    at: &templates [.target.template.data.*, .target.template.metadata.*.*, .target.template.templateFrom.*.literal]
    language: external-secret-template
    inputs: &inputs
    - names: <.data.*.secretKey>
    - {when: .dataFrom, names: "*"}

ClusterExternalSecret.external-secrets.io:
  needs:
  - {each: spec.externalSecretSpec.secretStoreRef, when: .kind=ClusterSecretStore, kind: <.kind>, group: external-secrets.io, name: <.name>, relation: reads from}
  makes:
  - each: spec.externalSecretSpec
    kind: Secret
    namespace: "*"
    name: [<.target.name>, <spec.externalSecretName>, <metadata.name>]
    keys: *keys
  texts:
  - {each: spec.externalSecretSpec, unless: .target.template.engineVersion=v1, at: *templates, language: external-secret-template, inputs: *inputs}

PushSecret.external-secrets.io:
  needs:
  - {each: spec.secretStoreRefs.*, kind: [<.kind>, SecretStore], group: external-secrets.io, name: <.name>, relation: writes to}
  - {kind: Secret, name: <spec.selector.secret.name>, relation: pushes}
  texts:
  - {unless: spec.template.engineVersion=v1, at: spec.template.data.*, language: external-secret-template}

# Every provider names its credentials by a name and a key. Only a caProvider has a type beside them.
SecretStore.external-secrets.io:
  needs:
  - {each: spec.provider.**, when: .key, unless: .type, kind: Secret, name: <.name>, key: <.key>, relation: authenticates with}

ClusterSecretStore.external-secrets.io:
  needs:
  - {each: spec.provider.**, when: .key, unless: .type, kind: Secret, namespace: <.namespace>, name: <.name>, key: <.key>, relation: authenticates with}

ExternalSecret.kubernetes-client.io:
  makes:
  - {kind: Secret, name: <metadata.name>}
