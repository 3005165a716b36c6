Service:
  makes:
  - kind: Secret
    name:
    - <metadata.annotations[service.beta.openshift.io/serving-cert-secret-name]>
    - <metadata.annotations[service.alpha.openshift.io/serving-cert-secret-name]>

ConfigMap:
  makes:
  - {when: "metadata.annotations[service.beta.openshift.io/inject-cabundle]", kind: ConfigMap, name: <metadata.name>, keys: [{names: service-ca.crt}]}
  - {when: "metadata.labels[config.openshift.io/inject-trusted-cabundle]", kind: ConfigMap, name: <metadata.name>, keys: [{names: ca-bundle.crt}]}

Route.route.openshift.io:
  makes-more: never
  needs:
  - {each: [spec.to, spec.alternateBackends.*], when: .kind=|Service, kind: Service, name: <.name>, relation: routes to}
