ReferenceGrant.gateway.networking.k8s.io:
  makes-more: never

"*Route.gateway.networking.k8s.io":
  makes-more: never
  needs:
  - each: spec.parentRefs.*
    when: [.kind=|Gateway, .group=|gateway.networking.k8s.io]
    kind: Gateway
    group: gateway.networking.k8s.io
    namespace: <.namespace>
    name: <.name>
    relation: attaches to

Gateway.gateway.networking.k8s.io:
  needs:
  - {kind: GatewayClass, group: gateway.networking.k8s.io, name: <spec.gatewayClassName>, relation: is served by}
  - each: spec.listeners.*.tls.certificateRefs.*
    when: [.kind=|Secret, .group=]
    kind: Secret
    namespace: <.namespace>
    name: <.name>
    relation: takes its certificate from
