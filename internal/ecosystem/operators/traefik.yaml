"*.traefik.io":
  makes-more: never

IngressRoute.traefik.*:
  needs:
  - {each: spec.routes.*.services.*, when: .kind=|Service, kind: Service, namespace: <.namespace>, name: <.name>, port: .port, relation: routes to}
  - {kind: Secret, name: <spec.tls.secretName>, relation: takes its certificate from}

IngressRoute.traefik.io:
  needs:
  - {each: spec.routes.*.middlewares.*, kind: Middleware, group: traefik.io, namespace: <.namespace>, name: <.name>, relation: passes requests through}
