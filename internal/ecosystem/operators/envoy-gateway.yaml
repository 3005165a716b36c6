"*Policy.gateway.envoyproxy.io":
  makes-more: never
  needs:
  - {each: [spec.targetRef, spec.targetRefs.*], when: .group=gateway.networking.k8s.io, kind: <.kind>, group: <.group>, name: <.name>, relation: applies to}

SecurityPolicy.gateway.envoyproxy.io:
  needs:
  - {each: spec.oidc.clientSecret, kind: Secret, namespace: <.namespace>, name: <.name>, key: client-secret, relation: authenticates with}
  - {each: spec.basicAuth.users, kind: Secret, namespace: <.namespace>, name: <.name>, key: .htpasswd, relation: takes its users from}
