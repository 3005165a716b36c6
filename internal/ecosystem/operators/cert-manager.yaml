"*.cert-manager.io":
  makes-more: never

Certificate.cert-manager.io:
  needs:
  - each: spec.issuerRef
    when: [.group=|cert-manager.io, .kind=|Issuer|ClusterIssuer]
    kind: [<.kind>, Issuer]
    group: cert-manager.io
    name: <.name>
    relation: is signed by
  - {each: spec.keystores.*.passwordSecretRef, kind: Secret, name: <.name>, key: <.key>, relation: takes a password from}
  makes:
  - kind: Secret
    name: <spec.secretName>
    labels: spec.secretTemplate.labels
    keys:
    - names: [tls.crt, tls.key, ca.crt]
    - {when: spec.keystores, names: [keystore.jks, truststore.jks, keystore.p12, truststore.p12]}
    - {when: spec.additionalOutputFormats, names: [tls-combined.pem, key.der]}

Certificate.certmanager.k8s.io:
  makes:
  - {kind: Secret, name: <spec.secretName>}

# A ClusterIssuer reads its Secrets in a namespace that a flag of the controller names.
Issuer.cert-manager.io:
  needs:
  - {kind: Secret, name: <spec.ca.secretName>, relation: signs with}
  - each: [spec.acme.solvers.*.dns01.*.*, spec.acme.externalAccountBinding.keySecretRef, spec.vault.auth.tokenSecretRef, spec.vault.auth.*.secretRef]
    when: .key
    kind: Secret
    name: <.name>
    key: <.key>
    relation: authenticates with
  makes:
  - {kind: Secret, name: <spec.acme.privateKeySecretRef.name>}

Bundle.trust.cert-manager.io:
  cluster-scoped: true
  makes-more: never
  makes:
  - {kind: ConfigMap, namespace: "*", name: <metadata.name>}
  - {kind: Secret, namespace: "*", name: <metadata.name>}

Ingress.networking.k8s.io:
  needs: &annotated-issuer
  - kind: ClusterIssuer
    group: cert-manager.io
    name: <metadata.annotations[cert-manager.io/cluster-issuer]>
    relation: has its certificate signed by
  - when:
    - metadata.annotations[cert-manager.io/issuer-group]=|cert-manager.io
    - metadata.annotations[cert-manager.io/issuer-kind]=|Issuer|ClusterIssuer
    kind: ["<metadata.annotations[cert-manager.io/issuer-kind]>", Issuer]
    group: cert-manager.io
    name: <metadata.annotations[cert-manager.io/issuer]>
    relation: has its certificate signed by
  makes:
  - {when: "metadata.annotations[cert-manager.io/issuer]", each: spec.tls.*, kind: Secret, name: <.secretName>}
  - {when: "metadata.annotations[cert-manager.io/cluster-issuer]", each: spec.tls.*, kind: Secret, name: <.secretName>}
  - {when: "metadata.annotations[kubernetes.io/tls-acme]", each: spec.tls.*, kind: Secret, name: <.secretName>}
  - {when: "metadata.annotations[certmanager.k8s.io/issuer]", each: spec.tls.*, kind: Secret, name: <.secretName>}
  - {when: "metadata.annotations[certmanager.k8s.io/cluster-issuer]", each: spec.tls.*, kind: Secret, name: <.secretName>}

Gateway.gateway.networking.k8s.io:
  needs: *annotated-issuer
  makes:
  - {when: "metadata.annotations[cert-manager.io/issuer]", each: spec.listeners.*.tls.certificateRefs.*, kind: Secret, name: <.name>}
  - {when: "metadata.annotations[cert-manager.io/cluster-issuer]", each: spec.listeners.*.tls.certificateRefs.*, kind: Secret, name: <.name>}
